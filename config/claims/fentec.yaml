# docs/report.md explains the keys.
- says: DDH decryption grows with the bound, since it ends in a discrete logarithm.
  section: "2.1"
  quantity: the exponent of decryption time in the bound
  rows: {item: table-8, scheme: ipfe-ddh, implementation: gofe, bound: {from: 10000}}
  exponent_in: bound
  at_least: 0.5

- says: Paillier decryption hardly changes with the bound.
  section: "2.1"
  quantity: the exponent of decryption time in the bound
  rows: {item: table-8, scheme: ipfe-paillier, implementation: gofe}
  exponent_in: bound
  at_least: -0.1
  at_most: 0.1

- says: Inner-product encryption is linear in the length, here for DDH.
  section: "2.1"
  quantity: the exponent of encryption time in the length
  rows: {item: table-3, scheme: ipfe-ddh, implementation: gofe, length: {from: 10}}
  exponent_in: length
  at_least: 0.8
  at_most: 1.2

- says: LWE decrypts fastest, so that even DDH at a small bound takes longer.
  section: "2.1"
  quantity: decryption time of DDH ÷ of LWE
  rows: {item: table-8, scheme: ipfe-ddh, implementation: gofe, bound: [100, 1000]}
  over: {scheme: ipfe-lwe}
  at_least: 1
  note: >-
    These are GoFE's times. In CiFEr, DDH is the faster at these bounds. The report gives no LWE dimension; our verdict
    rests on a guess of n = 256, which is a toy, and decryption is linear in n.

- says: Public-key quadratic encryption (quad) is slower than secret-key (sgp).
  section: 2.4.1
  quantity: encryption time of quad ÷ of sgp
  rows: {item: table-20, scheme: quad, metric: encrypt}
  over: {scheme: sgp}
  at_least: 1

- says: FAME encryption is quadratic in the attributes.
  section: "2.5"
  quantity: the exponent of encryption time in the attributes
  rows: {item: table-26, scheme: fame, implementation: gofe}
  exponent_in: attributes
  at_least: 1.6
  at_most: 2.4
  note: The report shows this in its table and plot, and names no exponent.
  if_ours_is_lower: >-
    Ours hashes each column of the policy only once, and keeps the hashed rows in a table that is timed apart.

- says: DDH encryption takes longer modulo a prime than on P-256.
  section: "3.2"
  quantity: encryption time modulo a prime ÷ on P-256
  rows: {item: table-29, scheme: ipfe-ddh, metric: encrypt}
  over: {scheme: ipfe-ddh-ec}
  at_least: 1

- says: DDH decryption takes longer on P-256 than modulo a prime.
  section: "3.2"
  quantity: decryption time on P-256 ÷ modulo a prime
  rows: {item: table-29, scheme: ipfe-ddh-ec, metric: decrypt}
  over: {scheme: ipfe-ddh}
  at_least: 1
  if_ours_is_lower: >-
    Ours builds the logarithm's baby steps beforehand, so at this bound little is left but exponentiations, which are
    cheaper on the curve.

- says: Wider Gaussians take only a little longer to sample.
  section: "3.3"
  quantity: the exponent of sampling time in the bits of the width
  rows: {item: table-32}
  exponent_in: log2_k
  at_most: 0.25

- says: A quadratic network classifies 97% of the encrypted digits rightly.
  section: "4.2"
  quantity: the share of digits that are classified rightly
  rows: {item: text-4.2, scheme: sgp, metric: accuracy}
  at_least: 0.965
  note: >-
    The report rounds to whole percents. Ours is trained on 4,000 images, and its accuracy over 1,000 others has a
    standard error of half a percentage point.
