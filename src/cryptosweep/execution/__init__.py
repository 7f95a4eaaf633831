"""Batches, resources, and running one point."""
