- peer: gnark-crypto
  experiment: gnark-bls12-381
  ours: our-bls12-381
  times:
    - {metric: g1_multiple, work: a multiple in G1}
    - {metric: g2_multiple, work: a multiple in G2}
    - {metric: g1_sum, work: "a sum of {terms} multiples in G1"}
    - {metric: hash_to_g1, work: hash to G1}
    - {metric: hash_to_g2, work: hash to G2}
    - {metric: g1_decode, work: decode and check in G1}
    - {metric: g2_decode, work: decode and check in G2}
    - {metric: gt_decode, work: decode and check in GT}
    - {metric: final_exponentiation, work: final exponentiation}
    - {metric: pairing, work: a pairing}
    - {metric: pairing_product, work: "a product of {pairings} pairings"}
    - {metric: pairing_product_fixed, work: "a product of {pairings} pairings with G2 fixed"}
