# Joins fivegen.csv to our experiments. README.md explains the rules.
title: "5Gen: A Framework for Prototyping Applications Using Multilinear Maps and Matrix Branching Programs"
short_title: 5Gen
credit: Lewi, Malozemoff, Apon, Carmer, Foltzer, Wagner, Archer, Boneh, Katz and Raykova, 2016
warning: >-
  Nothing here is fit to protect data. GGHLite is broken, and so is CLT obfuscation of a function whose zeros are easy
  to find; CLT's other uses are experimental. lambda reproduces the estimates of 2016 and is no claim of security.

text:
  text-4: figure-6.1
  text-5.2: figure-5.1
  text-6.1: figure-6.1
  text-6.2: figure-6.2
  text-6.3: table-8.2
  text-7: figure-7.1
  text-8.1: table-8.1
  text-8.2: table-8.3

unprinted:
  table-8.2:
    scheme: 3dnf
    implementations: [5gen]
    metrics: {encrypt: min, eval: s, ram: GB}
    grid: {lambda: [80], mmap: [clt], input_bits: [16], base: [4], length: [17]}
  figure-5.1:
    scheme: mmap-parameters
    metrics: {encoding: MB}
    grid:
      lambda: [40, 80]
      mmap: [gghlite, clt]
      kappa: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]
  figure-6.1:
    scheme: ore
    metrics: {ciphertext: GB}
    grid:
      lambda: [80]
      domain: [1000000000000]
      mmap: [gghlite, clt]
      variant: [dc, mc]
      base: &bases [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25]
  figure-6.2:
    scheme: ore
    metrics: {ciphertext: GB}
    grid:
      lambda: [80]
      domain: [1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13]
    points: [{mmap: gghlite, base: 5}, {mmap: clt, base: 4}, {application: ore-basic}]
  figure-7.1:
    scheme: point-obfuscation
    metrics: {obfuscation_size: GB}
    grid: {mmap: [gghlite, clt], base: *bases}
    points: [{lambda: 40, input_bits: 40}, {lambda: 80, input_bits: 80}]

joins:
  - when: {unit: MB}
    unit: MiB
  - when: {unit: GB}
    unit: GiB
  - when: {item: text-6.3, unit: MB}
    unit: MB
  - when: {item: text-6.3, unit: GB}
    unit: GB

  # The estimates.
  - when: {item: [figure-6.*, figure-7.1, text-4, text-6.1, text-6.2, text-7]}
    experiment: program-sizes
    drop: [kappa]
  - when: {item: [figure-6.*, figure-7.1, text-6.2], metric: [ciphertext, obfuscation_size]}
    metric: size
  - when: {item: [text-4, text-7], metric: length}
    metric: kappa
  - when: {scheme: ore-basic}
    set: {application: ore-basic}
  - when: {item: [figure-7.1, text-7]}
    set: {application: point}
  - when: {item: text-6.1, variant: dc, metric: encodings}
    variables: {d: 5, kappa: 19}
    set: {base: 5}
  - when: {item: text-6.1, variant: mc, metric: encodings}
    variables: {d: 10, kappa: 24}
    set: {base: 10}
  - when: {item: text-7, metric: encodings}
    variables: {base: 6, length: 16}
    set: {base: 6}
    note: At base 6 and length 16. The first and last matrices are vectors, so there are 4 base (length - 1).
  - when: {item: text-6.3, metric: kappa}
    experiment: program-sizes
    set: {application: 3dnf}

  # The runs.
  - when: {item: [table-8.*, text-5.2]}
    set: {threads: 2}
  - when: {item: text-6.3, metric: ciphertext_*}
    set: {threads: 2}
    drop: [kappa]
  - when: {item: [table-8.2, table-8.3]}
    drop: [length]
  - when: {item: table-8.*, mmap: gghlite}
    set: {repeats: 3}
  - when: {metric: ram}
    metric: peak_memory
    note: Ours is the most of the whole point, evaluation included.
  - when: {item: text-5.2}
    set: {repeats: 1}
  - when: {crt: recursive}
    set: {crt: tree}
  - when: {crt: flat}
    note: The flat CRT's cofactors would take 148 GiB, so ours divides each one out again.

  - when: {item: text-8.1}
    quoted: the paper does not say for which program
  - when: {metric: eval_ram}
    quoted: ours is within the memory of the table
  - when: {implementation: apon-2014}
    quoted: other people's program
