"""`cryptosweep compare`: two stores side by side. docs/compare.md gives the method."""
