#include "kernels/ring/word_lanes.hpp"

namespace cryptosweep::ring {

const WordTwin word_twin_avx2 = WordLanes<4>::twin;

}  // namespace cryptosweep::ring
