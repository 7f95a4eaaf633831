"""Experiments, points, records and units: typed, and free of I/O."""
