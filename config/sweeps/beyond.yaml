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

  # FENTEC's schemes on today's curve, as far as each allows, cold and with tables.
  - experiment: ipfe-ddh
    grid: &to_10000 {length: {from: 10, to: 10000, times: 10}, tables: [true, false], repeats: 3}
  - {experiment: ipfe-ddh-ec, grid: *to_10000}
  - {experiment: ipfe-paillier, grid: *to_10000, budget: {seconds: 3600}}
  - {experiment: pk-fhipe, grid: *to_10000}
  - {experiment: fh-multi-ipe, grid: *to_10000, budget: {seconds: 3600}}
  - experiment: ipfe-ring-lwe
    grid: {length: {from: 10, to: 10000, times: 10}, bound: 10, repeats: 1}
    budget: {memory: 12G}
  # These grow with the square of the length.
  - experiment: fhipe
    grid: &to_1000 {length: [10, 100, 1000], tables: [true, false], repeats: 3}
  - {experiment: sgp, grid: *to_1000}
  - {experiment: quad, grid: *to_1000}
  - experiment: dmcfe
    points: [{length: 10}, {length: 100}, {length: 1000, repeats: 1}]
    grid: {tables: [true, false]}
  - experiment: decentralized-ddh
    grid: {length: {from: 10, to: 10000, times: 10}, clients: 10, tables: [true, false], repeats: 3}
  - experiment: ipfe-lwe
    points: [{length: 500}, {variant: adaptive, length: 1}, {variant: adaptive}, {variant: adaptive, length: 100}]
    grid: {repeats: 1}
  - experiment: fame
    grid: &to_1000_attributes {attributes: [10, 100, 1000], tables: [true, false], repeats: 3}
  - {experiment: gpsw, grid: *to_1000_attributes}
  - experiment: ipfe-ddh
    points: [{variant: selective}, {modulus_bits: 3072}]
  - experiment: ipfe-paillier
    grid: {modulus_bits: 3072, repeats: 3}
  - experiment: mnist
