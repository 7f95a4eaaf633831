#include "kernels/ring/word_lanes.hpp"

namespace cryptosweep::ring {

const WordKernels word_kernels_avx512 = WordLanes<8>::cpu_kernels;

}  // namespace cryptosweep::ring
