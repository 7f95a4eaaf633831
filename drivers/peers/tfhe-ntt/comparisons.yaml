- peer: tfhe-ntt
  experiment: tfhe-ntt
  ours: our-ntt
  times:
    - {metric: forward, work: "{modulus_bits}-bit forward NTT, n={n}"}
- peer: tfhe-ntt
  experiment: tfhe-ntt
  when: {modulus_bits: 50}
  ours: our-ntt
  times:
    - {metric: product, work: "50-bit negacyclic product, n={n}"}
