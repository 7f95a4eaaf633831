#include "kernels/ring/cpu_kernels_lanes.hpp"

namespace cryptosweep::ring {

const CpuKernels cpu_kernels_portable = cpu_kernels_of_lanes<1, 1>;

}  // namespace cryptosweep::ring
