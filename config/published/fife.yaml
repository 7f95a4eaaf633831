# Joins fife.csv to our experiments. README.md explains the rules.
title: "FIFE: A Framework for Investigating Functional Encryption"
short_title: FIFE
credit: Gaurav Singh, MEng thesis, MIT, 2016

text: {text-5.1.1: table-5.1, text-5.1.3: figure-5-4, text-5.1.5: table-5.6, text-5.2.2: table-5.12}

joins:
  - when: {}
    drop: [modulus_bits]

  # Gate counts. The thesis gives formulas, which are taken at the sizes of its other tables.
  - when: {item: table-4.2}
    experiment: circuit-block
    variables: {n: 13, c: 4}
  - when: {item: table-4.3}
    experiment: circuit-size
    set: {length: 10000}
    variables: {n: 10000}
  - when: {item: table-4.3, circuit: inner-product}
    set: {length: 10}
    variables: {n: 13, e: 10}

  # The tables that are about the thesis's own circuits.
  - when: {item: [table-4.3, table-5.3, table-5.8, table-5.13, table-5.14]}
    set: {encoding: garbled-thesis}

  - when: {cipher: "rsa*"}
    set: {repeats: 1}
    budget: {seconds: 3600}
  - when: {metric: [singleton_ciphertext, singleton_ratio]}
    metric: ciphertext
    set: {singleton: true}
  - when: {metric: singleton_ratio}
    over: {set: {singleton: false}}

  # GVW runs at the thesis's N and t, and not at those of our search.
  - when: {scheme: gvw, implementation: fife}
    drop: [security, modulus]
  - when: {metric: simulation_ciphertext_ratio}
    experiment: gvw-instance
    metric: instance_ciphertext
    drop: [q]
    lookup: table-5.10
    over: {drop: [S, v]}

  - when: {item: [table-5.9, "table-A.*"]}
    experiment: gvw-intersection
  - when: {item: [table-5.10, "table-B.*"]}
    experiment: gvw-cover
  # The appendices are recomputed by the thesis's method, from N or S alone.
  - when: {item: ["table-A.*", "table-B.*"]}
    drop: [t, v]
    set: {search_by: thesis}
  - when: {metric: security_bits}
    metric: thesis_bits

  # The thesis quotes these from Naveed et al., 2014. docs/controlled-fe.md says why each is joined as it is.
  - when: {scheme: cfe, metric: [encrypt_offline, decrypt_offline]}
    metric: precompute
    unlike: true
    note: >-
      Our only offline work in controlled FE is to build the plain circuit, from copies of a few small parts.
      The published offline phase may do more, so the two have no ratio.
  - when: {scheme: cfe, metric: encrypt_online}
    metric: encrypt_and_keygen
    note: >-
      Our online encryption is the owner's step and the authority's, which is an RSA-2048 decryption and the garbling.
      The thesis does not say which of these the published time holds.
  - when: {scheme: cfe, metric: decrypt_online}
    metric: decrypt
  - when: {scheme: cfe, metric: ciphertext}
    metric: ciphertext_and_key
    note: Our size of controlled FE's ciphertext includes the function key, which holds the garbled circuit.

  - when: {item: text-5.1.1}
    experiment: ss
    metric: setup
    drop: [key_pairs]
    set: {length: 2}
    times: 80000
    per: 52  # the key pairs of that point
    extrapolated: true
  - when: {metric: ciphertext_per_element}
    metric: ciphertext
    per: 10000
