title: A note on three inner-product schemes
credit: The example in examples/toy
unprinted:
  table-1: &cells
    scheme: [toy, toy-compiled, ipfe-ddh-ec]
    grid: {length: [10, 30, 100, 300], bound: [100]}
    metrics: {keygen: us, encrypt: ms, decrypt: ms, ciphertext: B}
  figure-1: {<<: *cells, metrics: {encrypt: ms, ciphertext: B}}
joins:
  - {when: {scheme: ipfe-ddh-ec}, set: {variant: selective, tables: false}}
