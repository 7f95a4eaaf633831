# The oldest Python that the package supports.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.10
