#include "kernels/random/aes_lanes.hpp"

const cryptosweep::AesKernels cryptosweep::aes_avx2 = aes_kernels<Xmm>;
