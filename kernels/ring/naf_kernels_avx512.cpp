#include "kernels/ring/naf_lanes.hpp"

namespace cryptosweep::ring {

const NafKernels naf_kernels_avx512 = NafLanes<8>::kernels;

}  // namespace cryptosweep::ring
