#include "kernels/ring/twins_lanes.hpp"

namespace cryptosweep::ring {

const Twin twin_portable = twin_of_lanes<1, 1>;

}  // namespace cryptosweep::ring
