"""cryptosweep's Python side: the launcher, the sweep pipeline and the report."""
