# docs/report.md explains the keys.
- says: Homomorphic evaluation is the dearest step, and takes longer than encryption.
  section: X
  quantity: time to evaluate ÷ to encrypt
  rows: {item: table-II, metric: eval_ct_pk}
  over: {metric: encrypt}
  at_least: 1

- says: Signed digits (the NAF) nearly halve the bits of the modulus.
  section: II
  quantity: bits of the modulus with signed digits ÷ with binary ones
  rows: {item: table-IX, implementation: formula, metric: k, decomposition: naf, attributes: {from: 128}}
  over: {decomposition: binary}
  at_least: 0.35
  at_most: 0.65
  note: The saving grows with the depth, so this is judged from 128 attributes up.

- says: Evaluating the public key costs as much as the ciphertext, so a changing policy doubles the time.
  section: IX-B
  quantity: evaluation time with a changing policy ÷ with a fixed one
  rows: {item: table-VII, implementation: titan-xp, modulus: prime, metric: eval_ct_pk}
  over: {metric: eval_ct}
  at_least: 1.6
  at_most: 2.4
  if_ours_is_lower: Ours transforms a gate's digits once, for both the public key and the ciphertext.

- says: A composite modulus needs fewer CRT primes than a prime one, which makes encryption faster.
  section: IX-B
  quantity: encryption time with a prime modulus ÷ with a composite one
  rows: {item: table-VII, implementation: titan-xp, metric: encrypt, modulus: prime}
  over: {modulus: composite}
  at_least: 1.2
  if_ours_is_lower: Our products need no CRT, so the kind of modulus saves nothing.

- says: At 8 attributes the GPU encrypts at least 27.8 times as fast as the CPU.
  section: IX-B
  quantity: encryption time on the CPU ÷ on the GPU
  rows: {item: table-II, metric: encrypt, attributes: 8}
  over: {item: table-VII, implementation: titan-x, modulus: prime}
  at_least: 27.5

- says: At 8 attributes the GPU evaluates up to 685 times as fast as the CPU.
  section: IX-B
  quantity: time of both evaluations on the CPU ÷ on the GPU
  rows: {item: table-II, metric: eval_ct_pk, attributes: 8}
  over: {item: table-VII, implementation: titan-xp, modulus: composite}
  at_least: 650
  note: Judged like for like, with both evaluations on both sides.
  if_published_is_lower: >-
    685 is the CPU's time for both evaluations (3,365 ms) over the GPU's for the ciphertext alone (4.91 ms). Both take
    the GPU 12.0 ms.

- says: A ring product by cuFFT takes 68 times as long as by the paper's NTT.
  section: IX-A
  quantity: time of a product by cuFFT ÷ by the NTT
  rows: {item: text-IX-A, metric: multiply, implementation: titan-x-cufft}
  over: {implementation: titan-x}
  at_least: 60
  at_most: 76
  if_published_is_lower: The paper's own times are 7.62 and 0.94 microseconds. It does not say how it came to 68.
