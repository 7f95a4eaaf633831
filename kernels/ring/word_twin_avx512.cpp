#include "kernels/ring/word_lanes.hpp"

namespace cryptosweep::ring {

const WordTwin word_twin_avx512 = WordLanes<8>::twin;

}  // namespace cryptosweep::ring
