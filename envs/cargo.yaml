# Made only where the machine has no cargo, which fetches mcl's sources. No Rust is compiled.
channels: [conda-forge, nodefaults]
dependencies:
  - rust=1.95.0
