# Joins bfe.csv to our experiments. README.md explains the rules.
title: Implementation and Evaluation of Low-Latency Key-Exchange Protocols
short_title: Bloom filter encryption
credit: Marin Krmpotic, master's thesis, TU Graz, 2019
warning: >-
  Ours stand beside the thesis's C program, with its own construction and tree; its Java columns are only quoted.
  Our bn-638 runs on a field of our own, and the other curves on mcl. The last sections show the faster constructions.

text: {text-4.1.3: table-4.7, text-4.2.3: table-4.12, text-5.1.1: table-5.2}

unprinted:
  figure-4.1:
    scheme: bfe
    implementations: [c, estimate-c]
    metrics: {keygen: min, encrypt: ms, decrypt: ms, puncture: ms}
    grid: {curve: [bn-382], punctures: &capacities [5000, 10000, 20000, 30000, 40000]}
  figure-4.2:
    scheme: bfe
    metrics: {keygen: min, encrypt: ms, decrypt: ms, puncture: ms}
    grid: {curve: &curves [bn-382, bn-446, bn-638, bls-381, bls-446], punctures: *capacities}
  # The thesis's measured cells are lost, and so are their sizes.
  table-4.7: &small_keys
    scheme: bfe
    metrics: {secret_key_heap: MB}
    grid: {curve: *curves, punctures: [50, 100, 200, 300]}
  figure-4.4: {<<: *small_keys, grid: {curve: *curves, punctures: [1000, 5000, 10000]}}
  table-4.12: &small_intervals
    scheme: tbbfe
    metrics: {secret_key_heap: MB}
    grid: {curve: *curves, punctures: [71, 142, 285, 570]}
  figure-4.7: {<<: *small_intervals, grid: {curve: *curves, punctures: [1000, 5000, 10000]}}
  # Each time the intervals share 2^22 bits.
  figure-4.5: &splits
    scheme: tbbfe
    implementations: [c]
    metrics: {puncture_interval_bloom: min, puncture_interval_time: ms, encrypt: ms, decrypt: ms, puncture: ms}
    grid: {curve: [bn-382]}
    points:
      - {intervals: 4, filter_bits: 1048576, punctures: 72932}
      - {intervals: 8, filter_bits: 524288, punctures: 36466}
      - {intervals: 32, filter_bits: 131072, punctures: 9117}
      - {intervals: 64, filter_bits: 65536, punctures: 4559}
      - {intervals: 128, filter_bits: 32768, punctures: 2280}
      - {intervals: 256, filter_bits: 16384, punctures: 1140}
      - {intervals: 512, filter_bits: 8192, punctures: 570}
      - {intervals: 1024, filter_bits: 4096, punctures: 285}
      - {intervals: 2048, filter_bits: 2048, punctures: 143}
      - {intervals: 4096, filter_bits: 1024, punctures: 72}
      - {intervals: 8192, filter_bits: 512, punctures: 36}
      - {intervals: 16384, filter_bits: 256, punctures: 18}
      - {intervals: 32768, filter_bits: 128, punctures: 9}
  figure-4.6: {<<: *splits, grid: {curve: *curves}}

joins:
  - when: {}
    drop: [lambda]
  - when: {scheme: bfe}
    drop: [filter_bits]
    set: {repeats: 1, trials: 0}
  - when: {scheme: bfe, metric: keygen}
    metric: setup
  - when: {threads: [2, 3, 4, 5, 6, 7, 8]}
    set: {oversubscribe: true}
  - when: {curve: bn-638}
    budget: {seconds: 3600}
  - when: {scheme: tbbfe}
    set: {repeats: 1}
  - when: {scheme: tbbfe, filter_bits: "*"}
    drop: [punctures]
  - when: {scheme: tbbfe, metric: decrypt}
    note: Ours also encrypts again to check the ciphertext, which the thesis's time-based scheme does not.
  - when: {scheme: pairing-group}
    set: {repeats: 51}

  # The lower bounds, from our own times for table 4.1.
  - when: {implementation: estimate-c, item: [table-4.3, table-4.9, figure-4.1]}
    experiment: pairing-group
    plain: true
    set: {repeats: 51}
    prefix: estimate_tbbfe_
    note: The thesis's count of operations, at our times for lone ones. Ours makes fewer or batches them, so this is no bound on it.
  - when: {implementation: estimate-c, item: [table-4.3, figure-4.1]}
    prefix: estimate_bfe_
  - when: {implementation: estimate-c, item: [table-4.3, figure-4.1], metric: keygen}
    metric: keygen
  - when: {implementation: estimate-c, metric: puncture}
    quoted: a puncture has no group operation to count

  # The extrapolations. Time and size are both linear.
  - when: {implementation: estimate-c, punctures: 1048576}
    set: {punctures: 1000}
    times: 1048576
    per: 1000
    extrapolated: true
    note: From 1,000 punctures.
  - when: {metric: secret_key_heap_per_1000_punctures}
    metric: secret_key_heap
  - when: {implementation: derler-2018}
    set: {construction: broadcast, key_store: file, trials: 1000000}
    note: Really generated, with the broadcast construction.

  - when: {implementation: formula}
    experiment: bfe-parameters
    plain: true
    drop: [operation, language]
  - when: {item: table-4.2}
    set: {punctures: 50000}
    variables: {h: 10, m: 718882}
  - when: {item: table-4.8}
    set: {filter_bits: 262144}
    variables: {h: 10, l: 22, n: 8388607}
  - {when: {item: table-4.2, operation: keygen}, prefix: bfe_keygen_}
  - {when: {item: table-4.2, operation: encrypt}, prefix: bfe_encrypt_}
  - {when: {item: table-4.2, operation: decrypt}, prefix: bfe_decrypt_}
  - {when: {item: table-4.2, operation: puncture}, prefix: bfe_puncture_}
  - {when: {item: table-4.8, operation: puncture-all-intervals}, prefix: tbbfe_puncture_all_intervals_}
  - {when: {item: table-4.8, operation: encrypt}, prefix: tbbfe_encrypt_}
  - {when: {item: table-4.8, operation: decrypt}, prefix: tbbfe_decrypt_}
  - {when: {item: table-4.8, operation: encrypt, metric: g1_double}, metric: g2_double}

  # The traces. What each encrypted packet holds follows from its length and its place.
  - when: {scheme: [tls13, tls13-bfe]}
    drop: [packet, direction, message]
    set: {repeats: 21}
  - when: {metric: key_file_read}
    note: Ours only maps the file, once for a server, and reads a slot when it needs it.
  - {when: {packet: 1}, prefix: client_hello_}
  - {when: {packet: 2}, prefix: server_hello_}
  - {when: {packet: 3}, prefix: change_cipher_spec_}
  - {when: {item: table-5.1, packet: 4}, prefix: server_flight_}
  - {when: {item: table-5.1, packet: 5}, prefix: client_finished_}
  - {when: {item: table-5.1, packet: 6}, prefix: request_}
  - {when: {item: table-5.1, packet: 7}, prefix: response_}
  - {when: {item: table-5.2, packet: 4}, prefix: request_}
  - {when: {item: table-5.2, packet: 5}, prefix: server_flight_}
  - {when: {item: table-5.2, packet: 6}, prefix: end_of_early_data_}
  - {when: {item: table-5.2, packet: 7}, prefix: client_finished_}
  - {when: {item: table-5.2, packet: 8}, prefix: response_}

  - when: {implementation: [java, estimate-java, java-over-c]}
    quoted: we have no Java program
  - when: {language: java}
    quoted: we have no Java program
