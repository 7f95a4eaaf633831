#include "kernels/ring/cpu_kernels_lanes.hpp"

namespace cryptosweep::ring {

const CpuKernels cpu_kernels_avx512 = cpu_kernels_of_lanes<8, 16>;

}  // namespace cryptosweep::ring
