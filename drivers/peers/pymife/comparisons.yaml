# PyMIFE builds no tables and cannot read its objects back, so ours is cold and neither side has its bytes on the clock.
- peer: PyMIFE
  library: pymife
  experiment: pymife-ddh
  when: {arithmetic: p-256}
  ours: ipfe-ddh-ec
  at: {tables: false}
  times:
    - {metric: setup, work: DDH setup on P-256}
    - {metric: keygen, work: DDH keygen on P-256}
    - {metric: encrypt, work: DDH encrypt on P-256}
    - metric: decrypt
      work: DDH decrypt on P-256
      unlike: &logarithm PyMIFE finds the logarithm by kangaroos, and we by baby and giant steps.
- peer: PyMIFE
  library: pymife
  experiment: pymife-ddh
  when: {arithmetic: modp-2048}
  ours: ipfe-ddh
  at: {modulus_bits: 2048, group: standard, tables: false}
  times:
    - {metric: setup, work: DDH setup on 2048 bits}
    - {metric: keygen, work: DDH keygen on 2048 bits}
    - {metric: encrypt, work: DDH encrypt on 2048 bits}
    - {metric: decrypt, work: DDH decrypt on 2048 bits, unlike: *logarithm}
- peer: PyMIFE
  library: pymife
  experiment: pymife-ddh
  when: {arithmetic: modp-3072}
  ours: ipfe-ddh
  at: {modulus_bits: 3072, group: standard, tables: false}
  times:
    - {metric: setup, work: DDH setup on 3072 bits}
    - {metric: keygen, work: DDH keygen on 3072 bits}
    - {metric: encrypt, work: DDH encrypt on 3072 bits}
    - {metric: decrypt, work: DDH decrypt on 3072 bits, unlike: *logarithm}
