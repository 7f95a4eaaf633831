#include "kernels/random/aes_lanes.hpp"

namespace cryptosweep {

const AesKernels aes_avx512 = aes_kernels<Zmm>;

}  // namespace cryptosweep
