"""From sweep files, CSV files and the papers' mappings to points."""
