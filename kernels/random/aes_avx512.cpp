#include "kernels/random/aes_lanes.hpp"

const cryptosweep::AesKernels cryptosweep::aes_avx512 = aes_kernels<Zmm>;
