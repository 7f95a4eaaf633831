# Only the tests of the report's pages need these. The browsers themselves are the machine's.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12.15
  - selenium=4.51.0
  - geckodriver=0.37.1
