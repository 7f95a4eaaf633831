- peer: curve25519-dalek
  experiment: dalek-ristretto255
  ours: our-p256
  unlike: its curve is ristretto255, and ours is P-256.
  times:
    - {metric: encrypt, work: "DDH encrypt with no tables, an element"}
    - {metric: encrypt_with_tables, work: "DDH encrypt with tables, an element"}
    - {metric: key_tables, work: "making those tables, an element"}
    - {metric: sum, work: "a sum of {length} multiples, an element"}
    - {metric: decode, work: decode a point}
