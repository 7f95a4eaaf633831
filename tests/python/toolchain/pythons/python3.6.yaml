# The oldest Python that the launcher supports.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.6
