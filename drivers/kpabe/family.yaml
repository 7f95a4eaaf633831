cmake: .
labels: labels.py
candidates: candidates.py
renamed_times:
  kpabe: {keygen: keygen_evaluated, decrypt: decrypt_evaluated}
