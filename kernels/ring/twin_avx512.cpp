#include "kernels/ring/twins_lanes.hpp"

namespace cryptosweep::ring {

const Twin twin_avx512 = twin_of_lanes<8, 16>;

}  // namespace cryptosweep::ring
