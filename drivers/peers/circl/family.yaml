cmake: .
packages: [conda-forge::go-nocgo=1.26.3]
candidates: candidates.py
