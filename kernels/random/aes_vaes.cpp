#include "kernels/random/aes_lanes.hpp"

namespace cryptosweep {

const AesKernels aes_vaes = aes_kernels<Ymm>;

}  // namespace cryptosweep
