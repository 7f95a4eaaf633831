#include "kernels/random/aes_lanes.hpp"

namespace cryptosweep {

const AesKernels aes_avx2 = aes_kernels<Xmm>;

}  // namespace cryptosweep
