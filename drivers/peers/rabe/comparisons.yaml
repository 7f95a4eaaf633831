- peer: rabe
  experiment: rabe-fame
  ours: fame
  at: {curve: bn-254, tables: false}
  unlike: rabe has another BN curve of 254 bits, and hashes to it in a way that is not secure.
  times:
    - {metric: keygen_total, work: FAME keygen}
    - {metric: encrypt_total, work: FAME encrypt}
    - {metric: decrypt, work: FAME decrypt}
    - metric: decrypt_total
      work: FAME load and decrypt
      unlike: rabe stores its points uncompressed and checks none of them, where we check them all.
