# The points of the figure choose-inner-product: entries up to 1000 in size, at about 128 bits.
experiments:
  # 2^31-1 holds every signed result up to length 1000.
  - experiment: ss
    grid: {length: &lengths [10, 100, 1000], modulus: 2^31-1, encoding: [garbled, affine]}
  - experiment: ipfe-ddh
    grid: {length: *lengths, modulus_bits: 3072, repeats: 3}
  - experiment: ipfe-ddh-ec
    grid: {length: *lengths, repeats: 3}
  - experiment: fhipe
    grid: {length: *lengths, repeats: 3}
  - experiment: ipfe-paillier
    points: &dear [{length: 10, repeats: 3}, {length: 100, repeats: 3}, {length: 1000, repeats: 1}]
    grid: {modulus_bits: 3072}
  - {experiment: ipfe-ring-lwe, points: *dear}
  - experiment: ipfe-lwe
    points: [{length: 10, repeats: 3}, {length: 100, repeats: 1}]
    grid: {n: 2048}
