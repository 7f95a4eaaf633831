cmake: .
labels: labels.py
