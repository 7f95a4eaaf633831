# A small taste of every family: seconds, not minutes.
experiments:
  - experiment: ss
    grid: {length: [1, 10, 100, 1000], encoding: [garbled, affine]}
  - experiment: ss
    points:
      - {circuit: parity, length: 1000}
      - {circuit: hamming, length: 10000}
      - {cipher: aes256}
      - {cipher: x25519, repeats: 1}
      - {cipher: ml-kem, repeats: 1}
  - experiment: stateful
    grid: {q: [2, 210]}
  - experiment: gvw
    points: [{N: 210, t: 14}, {N: 430, t: 29}, {N: 850, t: 59}]
    grid: {length: 1, encoding: [garbled, affine]}
  - experiment: gvw
    grid: {circuit: polynomial, length: 3, security: 20}
  - experiment: gvw-intersection
    grid: {q: [2, 3], security: [20, 40, 80]}
  - experiment: gvw-cover
    grid: {q: [2, 3], security: [20, 40, 80]}

  - experiment: kpabe
    grid: {attributes: [2, 4, 8, 16], gadget_base: auto, repeats: 3}
  - experiment: kpabe
    grid:
      policy: (developer and project) or (employee and not intern)
      have: ["developer,project", "employee,intern"]
      gadget_base: auto
      repeats: 1
  - experiment: ring-multiplication

  - experiment: ipfe-ddh
    grid: {length: [1, 10, 50]}
  - experiment: ipfe-ddh-ec
  - experiment: ipfe-lwe
    grid: {repeats: 1}
  - experiment: ipfe-ring-lwe
  - experiment: dmcfe
    grid: {curve: bn-254}
  - experiment: fhipe
    grid: {curve: bn-254}
  - experiment: sgp
    grid: {curve: bn-254}
  - experiment: fame
    grid: {attributes: [5, 10], curve: bn-254}
  - experiment: gpsw
    grid: {attributes: [5, 10], curve: bn-254}
  - experiment: framingham
    grid: {repeats: 1}

  - experiment: bfe
    grid: {construction: [thesis, compact, broadcast], punctures: 100, operations: 5, repeats: 1}
  - experiment: tbbfe
    grid: {leaves: [tree, flat], punctures: 100, operations: 5, repeats: 1}
  - experiment: tls13
    grid: {ping: [0, 20]}
  - experiment: tls13-bfe
    grid: {construction: broadcast, ping: [0, 20]}

  - experiment: mmap
    grid: {mmap: [clt, gghlite]}
  - experiment: ore
    grid: {domain: [100, 1e6], repeats: 3}
  - experiment: ore-basic
  - experiment: mife
    grid: {program: ../programs/3dnf.cry, lambda: 20}
  - experiment: point-obfuscation
    grid: {input_bits: 16}
