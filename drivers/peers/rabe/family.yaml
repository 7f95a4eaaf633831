cmake: .
packages: [conda-forge::rust=1.95.0]
candidates: candidates.py
