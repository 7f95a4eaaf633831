# Other people's libraries beside ours; docs/peers.md describes them. The points of one entry take turns.
defaults: {repeats: 15}
experiments:
  - experiment: [our-bls12-381, blst-bls12-381, gnark-bls12-381]
    grid: {batch: [64, 1]}  # in vector lanes, and alone
  - experiment: [our-p256, dalek-ristretto255]
  - experiment: [our-ntt, tfhe-ntt]
    points: [{n: 2048, modulus_bits: 30}, {n: 4096, modulus_bits: 30}, {n: 4096, modulus_bits: 50}]
  # The peers' schemes build no tables, so ours are cold.
  - experiment: [fame, circl-tkn20]
    grid: {attributes: 100, tables: false, repeats: 7}
  - experiment: [fame, rabe-fame]
    grid: {attributes: 100, curve: bn-254, tables: false, repeats: 7}
  - experiment: [fame, covercrypt]
    grid: {attributes: 5, tables: false}
  - experiment: [ipfe-ddh-ec, pymife-ddh]
    grid: {length: 100, bound: 100, variant: selective, tables: false, repeats: 7}
  - experiment: [ipfe-ddh, pymife-ddh]
    grid: {length: 100, bound: 100, variant: selective, arithmetic: modp-2048, tables: false, repeats: 7}
