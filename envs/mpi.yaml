# Kept out of toolchain.yaml so that its libmpi can never shadow a site's own.
channels: [conda-forge, nodefaults]
dependencies:
  - openmpi=5.0.11
