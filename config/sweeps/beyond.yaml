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

  # Lattice ABE at 128 bits: against the gadget base, and on two cores against the paper's GPUs.
  - experiment: kpabe
    grid:
      attributes: [4, 16, 64]
      security: 128
      gadget_base: [2, 4, 16, 32, 64, 256, 2^11, 2^14, 2^17, 2^20]
      assignment: costliest
      repeats: 3
  - experiment: kpabe
    grid: {attributes: [16, 32, 64, 128], security: 128, gadget_base: auto, assignment: costliest, threads: 2}
  - experiment: ring-multiplication
    grid: {n: [1024, 2048, 4096, 8192], coefficient_bits: 60}
