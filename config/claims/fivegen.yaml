# docs/report.md explains the keys.
- says: CLT's ciphertexts are far smaller than GGHLite's.
  section: "8.1"
  quantity: ciphertext size on GGHLite ÷ on CLT
  rows: {item: table-8.1, metric: ciphertext, lambda: 40, mmap: gghlite}
  over: {mmap: clt}
  at_least: 10

- says: CLT encrypts much faster than GGHLite.
  section: "8.1"
  quantity: encryption time on GGHLite ÷ on CLT
  rows: {item: table-8.1, metric: encrypt, lambda: 40, mmap: gghlite}
  over: {mmap: clt}
  at_least: 10

- says: CLT evaluates much faster than GGHLite.
  section: "8.1"
  quantity: evaluation time on GGHLite ÷ on CLT
  rows: {item: table-8.1, metric: eval, lambda: 40, mmap: gghlite}
  over: {mmap: clt}
  at_least: 10

- says: Evaluating an obfuscation costs much less than making it.
  section: "8.2"
  quantity: time to obfuscate ÷ to evaluate
  rows: {item: table-8.3, metric: obfuscate, lambda: 40}
  over: {metric: eval}
  at_least: 5

- says: A recursive CRT makes a CLT encoding several times faster than a flat one.
  section: "5.2"
  quantity: encoding time with a flat CRT ÷ with a recursive one
  rows: {item: text-5.2, crt: flat}
  over: {crt: recursive}
  at_least: 2

- says: At a domain of 10^12, ORE from CLT has smaller ciphertexts than Lewi and Wu's basic scheme.
  section: "6.2"
  quantity: ciphertext size of the basic scheme ÷ of ORE from CLT
  rows: {item: text-6.2, metric: ciphertext, scheme: ore-basic}
  over: {scheme: ore, mmap: clt}
  at_least: 1
