# Made only for backend=cuda. The compiler of toolchain.yaml is nvcc's host compiler.
channels: [conda-forge, nodefaults]
dependencies:
  - cuda-version=12.9
  - cuda-nvcc-impl=12.9.86
  - cuda-cudart-static=12.9.79
  - libopenssl-static=3.6.4
