# The compiler and the libraries of the drivers. MPI lives apart, in mpi.yaml.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=14.4.0
  - cmake=4.4.4
  - ninja=1.13.2
  - gmp=6.3.0
  - mpfr=4.2.2
  - libflint=3.5.0
  - openssl=3.6.5
  - nlohmann_json=3.12.0
  - gtest=1.18.0
