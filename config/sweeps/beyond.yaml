# What the papers did not run.
experiments:
  # The garbled and the affine encoding, side by side.
  - experiment: ss
    grid:
      circuit: [inner-product, parity, hamming]
      length: {from: 1, to: 10000, times: 10}
      encoding: [garbled, affine]
  - experiment: gvw
    points: [{N: 210, t: 14}, {N: 430, t: 29}, {N: 850, t: 59}]
    grid: {length: 1, encoding: [garbled, affine]}
  - experiment: gvw
    grid: {q: [2, 3, 4, 6, 8], security: 128, length: 1, encoding: [garbled, affine]}

  # Real polynomials, and simulation security.
  - experiment: gvw
    grid: {circuit: polynomial, D: [2, 3, 4], length: 4, security: 40, encoding: [garbled, affine]}
  - experiment: gvw
    grid: {simulation: true, security: [20, 40, 80, 128], encoding: [garbled, affine]}

  # The base ciphers that the thesis wished for.
  - experiment: ss
    grid: {cipher: [x25519, ml-kem], encoding: [garbled, affine]}

  - experiment: gvw-intersection
    grid: {q: [2, 4, 8, 16], security: 128}
  - experiment: gvw-cover
    grid: {q: [2, 4, 8, 16], security: 128}
