#include "kernels/ring/cpu_kernels_lanes.hpp"

namespace cryptosweep::ring {

const CpuKernels cpu_kernels_avx2 = cpu_kernels_of_lanes<4, 8>;

}  // namespace cryptosweep::ring
