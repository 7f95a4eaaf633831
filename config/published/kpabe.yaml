# Joins kpabe.csv to our experiments. README.md explains the rules.
title: Implementation and Evaluation of a Lattice-Based Key-Policy ABE Scheme
short_title: Lattice ABE
credit: Dai, Doröz, Polyakov, Rohloff, Sajjadpour, Savaş and Sunar, 2017
warning: >-
  The paper's encryption, as printed, gives the message away without a key at its sizes for 2, 4, 8 and 32
  attributes, as kpabe-attack shows. Every other number of ours is of the repaired scheme, in which each entry of a
  ciphertext has noise of its own.

text:
  text-VII-A: table-IX
  text-VII-B: table-IX
  text-VII-C: table-IX
  text-VII-D: table-IX
  text-IX-A: table-IV
  text-IX-B: table-VII
  text-XI-C: table-VIII
  table-VI: table-VII

unprinted:
  figure-3:
    scheme: kpabe
    metrics: {log2_noise_mean: bits, log2_noise_stddev: bits}
    grid: {decomposition: [binary], log2_error_mean: [-4, -8, -12, -20, -32], depth: [0, 1, 2, 3, 4, 5, 6]}

joins:
  - when: {}
    experiment: kpabe-parameters
    rename: {k: modulus_bits, modulus: modulus_kind}
    drop: [attributes, operation, sigma, delta, epsilon, log2_digit_mean, log2_statistical_error]

  - when: {metric: crt_prime, operation: encrypt}
    metric: crt_prime_encrypt
  - when: {metric: crt_prime, operation: eval}
    metric: crt_prime_eval
  - when: {metric: crt_prime_product_floor, operation: encrypt}
    metric: crt_product_encrypt
  - when: {metric: crt_prime_product_floor, operation: eval}
    metric: crt_product_eval
  - when: {metric: "crt_primes_*", modulus: composite, k: [92, 112]}
    note: The paper's count needs primes of 23 bits, which pass its own limit of table IV.
  - when: {item: table-VIII}
    set: {measure_noise: true}
  - when: {item: table-IX, implementation: formula, metric: k}
    metric: paper_modulus_bits
  - when: {item: table-IX, implementation: formula, metric: n}
    metric: paper_n
  - when: {item: table-IX, implementation: experimental, metric: k}
    metric: experimental_modulus_bits
  - when: {item: table-IX, implementation: experimental, metric: n}
    metric: experimental_n

  # The timed rows. At the costliest attributes evaluation leaves no gate out.
  - when: &timed {implementation: ["titan-x", titan-xp, palisade-cpu], scheme: kpabe, attributes: "*"}
    experiment: kpabe
    keep: [attributes]
    set: {assignment: costliest, fold: false}
  - when: {<<: *timed, attributes: [128, 256, 512, 1024]}
    set: {repeats: 1}
    budget: {seconds: 14400}
  - when: {<<: *timed, attributes: 2}
    set: {n: 1024, modulus_bits: 38}
    note: The paper's 36 bits are too few for the noise, so ours has 38, the least that decrypt.
  # The paper times the policy's evaluation apart from these two.
  - when: {item: table-II, metric: keygen}
    metric: keygen_evaluated
  - when: {item: table-II, metric: decrypt}
    metric: decrypt_evaluated
  - when: {item: table-II, attributes: 4}
    set: {n: 2048, modulus_bits: 51}
  - when: {item: table-II, attributes: 8}
    set: {n: 2048, modulus_bits: 60}
  - when: {metric: multiply_accumulate, attributes: 16}
    metric: eval_ct_pk
    per: 75615  # (attributes - 1)(k + 2)^2
  - when: {metric: multiply_accumulate, attributes: 1024}
    metric: eval_ct_pk
    per: 18368988

  - when: {scheme: ring-multiplication}
    experiment: ring-multiplication

  - when: {item: table-VI}
    quoted: the paper's hardware
  - when: {metric: [spectral_norm_constant, modulus_constant]}
    quoted: a constant that the paper chose, and that we take over
  - when: {item: text-VII-D}
    quoted: an obsolete rule; table VII has today's estimates
  - when: {metric: noise_margin}
    quoted: table VII has our margins, which count up to q/4 and so are two bits less
  - when: {metric: [slowdown, "*speedup*"]}
    quoted: a ratio between other people's programs or machines
  - when: {implementation: estimate}
    quoted: the paper's own estimate
