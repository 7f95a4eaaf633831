#include "kernels/ring/word_lanes.hpp"

namespace cryptosweep::ring {

const WordKernels word_kernels_portable = WordLanes<1>::cpu_kernels;

}  // namespace cryptosweep::ring
