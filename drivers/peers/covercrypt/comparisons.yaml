- peer: Covercrypt
  library: cosmian_cover_crypt
  experiment: covercrypt
  ours: fame
  at: {tables: false}
  unlike: >-
    Covercrypt is another scheme than our FAME. It needs no pairing, but fixes its attributes at setup, and its master
    keys grow as 3^n for an AND of n.
  times:
    - {metric: setup_total, work: ABE setup}
    - {metric: keygen_total, work: ABE keygen}
    - {metric: encrypt_total, work: ABE encrypt}
    - {metric: decrypt_total, work: ABE load and decrypt}
