cmake: .
labels: labels.py
renamed_times:
  kpabe: {keygen: keygen_evaluated, decrypt: decrypt_evaluated}
