cmake: .
labels: labels.py
candidates: candidates.py
