- peer: CIRCL
  library: circl
  experiment: circl-tkn20
  ours: fame
  at: {tables: false}
  unlike: TKN20 is a richer scheme than our FAME, with negation and security against chosen ciphertexts.
  times:
    - {metric: keygen_total, work: ABE keygen}
    - {metric: encrypt_total, work: ABE encrypt}
    - {metric: decrypt_total, work: ABE load and decrypt}
