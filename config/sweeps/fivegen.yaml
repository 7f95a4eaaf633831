# Every measured and computed item of 5Gen, through config/published/fivegen.yaml.
# The rows at lambda=80 are over the default budget; docs/fivegen.md says how to run them.
include: ["fivegen:*"]
experiments:
  # The maps' operations, and the two ways to join CLT's residues.
  - experiment: mmap
    grid: {mmap: [clt, gghlite], kappa: [2, 4, 8, 12, 16, 19], repeats: 3}
  - experiment: mmap
    grid: {crt: [tree, flat], lambda: [32, 40, 48, 56, 64], kappa: 19, repeats: 3}
  # Why the paper dropped Zimmerman's obfuscator.
  - experiment: zimmerman
    grid: &points {input_bits: [4, 8, 16, 24, 32, 40], repeats: 3}
  - experiment: point-obfuscation
    grid: *points
  # The baseline, at the sizes that it can really reach.
  - experiment: ore-basic
    grid: {domain: [1e4, 1e5, 1e6, 1e7, 1e8], repeats: 3}
