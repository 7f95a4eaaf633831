# docs/report.md explains the keys.
- says: GVW's ciphertext grows with the fourth power of the collusion bound q.
  section: 5.2.1
  quantity: the exponent of ciphertext size in q
  rows: {item: table-5.12, scheme: gvw, metric: ciphertext, D: 2, security: 20}
  exponent_in: q
  at_least: 3.5
  at_most: 4.5
  note: The thesis takes this asymptotic law from GVW. Both sides are judged on the thesis's own choices of N.
  if_published_is_lower: >-
    GVW's asymptotic law has the threshold t grow as q². The thesis's search keeps t at 11 to 14, so far fewer instances
    suffice. Ours runs as many.

- says: GVW's ciphertext grows with the square of the degree D.
  section: 5.2.1
  quantity: the exponent of ciphertext size in D
  rows: {item: table-5.12, scheme: gvw, metric: ciphertext, q: 2, security: 20}
  exponent_in: D
  at_least: 1.5
  at_most: 2.5

- says: The one-key ciphertext for an inner product is linear in the length.
  section: 5.1.3
  quantity: the exponent of ciphertext size in the length
  rows: {item: table-C.4, metric: ciphertext}
  exponent_in: length
  at_least: 0.8
  at_most: 1.2

- says: That ciphertext follows the gate count, which is quadratic in the bits of the modulus.
  section: 5.1.3
  quantity: the exponent of ciphertext size in the bits of the modulus
  rows: {item: table-C.2, metric: ciphertext}
  exponent_in: modulus_bits
  at_least: 1.5
  at_most: 2.5

- says: Encryption for parity takes time linear in the length.
  section: 5.1.2
  quantity: the exponent of encryption time in the length
  rows: {item: table-5.4, metric: encrypt, length: {from: 1000}}
  exponent_in: length
  at_least: 0.8
  at_most: 1.2

- says: Setup under RSA is orders of magnitude slower than under AES.
  section: 5.1.1
  quantity: setup time with RSA-2048 ÷ with AES-128
  rows: {item: table-5.1, metric: setup, cipher: rsa2048}
  over: {cipher: aes128}
  at_least: 100

- says: With as many instances, GVW takes twice as long to decrypt as the stateful scheme.
  section: 5.3.1
  quantity: decryption time of GVW ÷ of the stateful scheme
  rows: {item: table-5.15, metric: decrypt, scheme: gvw, security: [20, 40]}
  over: {scheme: stateful, security: null, q: [210, 430]}
  at_least: 1.5
  at_most: 2.5
  note: The thesis's doubtful times at 850 instances are left out.
  if_ours_is_higher: Ours reads only the instances that a key opens, which is one for a stateful key and tD+1 for GVW's.

- says: Simulation security adds little to the ciphertext once the vectors are moderately long.
  section: 5.2.3
  quantity: ciphertext size with simulation security ÷ without
  rows: {item: table-5.14, length: 100}
  at_most: 1.5

- says: For Hamming distance, controlled FE's online encryption takes about twice as long as the one-key scheme's.
  section: "5.4"
  quantity: encryption time of controlled FE ÷ of the one-key scheme
  rows: {item: table-5.17, scheme: cfe, metric: encrypt_online}
  over: {scheme: ss, metric: encrypt}
  at_least: 1.5
  at_most: 2.5
  note: Controlled FE's times are those of Naveed et al., in Java and on another machine.

- says: For Hamming distance, controlled FE's online decryption takes about ten times as long as the one-key scheme's.
  section: "5.4"
  quantity: decryption time of controlled FE ÷ of the one-key scheme
  rows: {item: table-5.17, scheme: cfe, metric: decrypt_online, length: [10000, 16000, 20000, 1500000]}
  over: {scheme: ss, metric: decrypt}
  at_least: 7
  at_most: 13
  note: Controlled FE's times are those of Naveed et al., and the doubtful one at 60,000 bits is left out.
  if_ours_is_lower: >-
    The thesis compares its C++ program with a Java one. Both of ours evaluate the same garbled circuit with the same
    code.

- says: For Hamming distance, the one-key scheme's ciphertext is about three times as large as controlled FE's.
  section: "5.4"
  quantity: ciphertext size of the one-key scheme ÷ of controlled FE
  rows: {item: table-5.17, scheme: ss, metric: ciphertext}
  over: {scheme: cfe}
  at_least: 2.5
  at_most: 3.5
  if_ours_is_lower: >-
    Unlike the thesis's, our one-key ciphertext omits its circuit's description. Controlled FE's adds a key for each
    bit of x to the same garbled circuit.
