# What the papers did not run.
include: [inner-products, curves]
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

  # Which scheme should I use? The inner products that are in the table and not in the figure.
  - experiment: ss
    grid: {length: [10, 100, 1000], modulus: 2^31-1, encoding: [garbled, affine], rekey: true}
  - experiment: ss
    points: [{length: 10, repeats: 3}, {length: 100, repeats: 3}, {length: 1000, repeats: 1}]
    grid: {modulus: 2^31-1, encoding: [garbled, affine], cipher: x25519}

  # Attribute-based encryption under one policy, the AND of all attributes, and the lattice paper's tree.
  - experiment: fame
    grid: &few_attributes {attributes: [4, 16, 64]}
  - {experiment: gpsw, grid: *few_attributes}
  - {experiment: [fabeo-cp, fabeo-kp], grid: *few_attributes}
  - experiment: kpabe
    grid: {<<: *few_attributes, security: 128, gadget_base: auto, assignment: costliest, repeats: 3}
  - experiment: kpabe
    grid: {security: 128, gadget_base: auto, repeats: 3}
    points:
      - {policy: x1 and x2 and x3 and x4, have: "x1,x2,x3,x4"}
      - policy: >-
          x1 and x2 and x3 and x4 and x5 and x6 and x7 and x8 and x9 and x10 and x11 and x12 and x13 and x14 and x15
          and x16
        have: >-
          x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16
      - policy: >-
          x1 and x2 and x3 and x4 and x5 and x6 and x7 and x8 and x9 and x10 and x11 and x12 and x13 and x14 and x15
          and x16 and x17 and x18 and x19 and x20 and x21 and x22 and x23 and x24 and x25 and x26 and x27 and x28
          and x29 and x30 and x31 and x32 and x33 and x34 and x35 and x36 and x37 and x38 and x39 and x40 and x41
          and x42 and x43 and x44 and x45 and x46 and x47 and x48 and x49 and x50 and x51 and x52 and x53 and x54
          and x55 and x56 and x57 and x58 and x59 and x60 and x61 and x62 and x63 and x64
        have: >-
          x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20, x21, x22, x23,
          x24, x25, x26, x27, x28, x29, x30, x31, x32, x33, x34, x35, x36, x37, x38, x39, x40, x41, x42, x43, x44,
          x45, x46, x47, x48, x49, x50, x51, x52, x53, x54, x55, x56, x57, x58, x59, x60, x61, x62, x63, x64

  # Strong scaling. A machine skips what it has no cores for.
  - experiment: gvw
    points: &workers
      [{}, {threads: 2}, {threads: 4}, {threads: 8}, {threads: 16}, {ranks: 2}, {ranks: 4}, {ranks: 8}, {ranks: 16}]
    grid: {N: 850, t: 59}
  - experiment: kpabe
    points: *workers
    grid: {attributes: 64, security: 128, gadget_base: auto, assignment: costliest, repeats: 3}
  - experiment: ipfe-lwe
    points: *workers
    grid: {length: 50, repeats: 3}
  - experiment: bfe
    points: *workers
    grid: {construction: compact, punctures: 10000, trials: 0, operations: 5, repeats: 3}
