# docs/report.md explains the keys.
- says: Key generation scales with the cores, so one thread takes nearly twice as long as two.
  section: 4.1.3
  quantity: key generation's time on one thread ÷ on two
  rows: {item: table-4.6, curve: [bn-382, bn-446, bls-381, bls-446], threads: 1}
  over: {threads: 2}
  at_least: 1.6
  note: Judged at two threads, which needs two cores. The later rows depend on how many more a machine has.

- says: Key generation is linear in the number of punctures.
  section: 4.1.3
  quantity: the exponent of key generation's time in the punctures
  rows: {item: figure-4.2, curve: bls-381, metric: keygen}
  exponent_in: punctures
  at_least: 0.8
  at_most: 1.2

- says: Encryption does not depend on the number of punctures.
  section: 4.1.3
  quantity: the exponent of encryption time in the punctures
  rows: {item: figure-4.2, curve: bls-381, metric: encrypt}
  exponent_in: punctures
  at_least: -0.2
  at_most: 0.2

- says: Counting group operations gives a lower bound on the time of key generation.
  section: 4.1.3
  quantity: key generation's time ÷ the time of its counted operations
  rows: {item: table-4.3, implementation: c, metric: keygen}
  over: {implementation: estimate-c}
  at_least: 1
  if_ours_is_lower: >-
    The count prices each multiplication in G2 as a lone one. Ours makes as many, but several at once in vector lanes.

- says: The Java program takes longer than the C program.
  section: 4.1.3
  quantity: time in Java ÷ in C
  rows: {item: table-4.3, implementation: java}
  over: {implementation: c}
  at_least: 1

- says: Time-based encryption does not depend on how the tree is split between intervals and filter.
  section: 4.2.3
  quantity: the exponent of encryption time in the number of intervals
  rows: {item: figure-4.6, curve: bls-381, metric: encrypt}
  exponent_in: intervals
  at_least: -0.1
  at_most: 0.1

- says: With no ping, the response comes later with BFE's early data than with a full handshake.
  section: 5.1.1
  quantity: time to the response with early data ÷ with a full handshake
  rows: {item: table-5.2, metric: elapsed, packet: 8}
  over: {item: table-5.1, packet: 7}
  at_least: 1
