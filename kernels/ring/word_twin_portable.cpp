#include "kernels/ring/word_lanes.hpp"

namespace cryptosweep::ring {

const WordTwin word_twin_portable = WordLanes<1>::twin;

}  // namespace cryptosweep::ring
