#include "kernels/ring/twins_lanes.hpp"

namespace cryptosweep::ring {

const Twin twin_avx2 = twin_of_lanes<4, 8>;

}  // namespace cryptosweep::ring
