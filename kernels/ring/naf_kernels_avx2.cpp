#include "kernels/ring/naf_lanes.hpp"

namespace cryptosweep::ring {

const NafKernels naf_kernels_avx2 = NafLanes<4>::kernels;

}  // namespace cryptosweep::ring
