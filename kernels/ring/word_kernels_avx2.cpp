#include "kernels/ring/word_lanes.hpp"

namespace cryptosweep::ring {

const WordKernels word_kernels_avx2 = WordLanes<4>::cpu_kernels;

}  // namespace cryptosweep::ring
