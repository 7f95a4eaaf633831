# The Python in which a family's own packages are installed. It is apart from main.yaml, which is in no build id.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12.15
  - pip=26.2.1
