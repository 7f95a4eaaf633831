#pragma once

// This folder has a narrow and a wide build, as the pairing kernels do. Other code says bfe:: in either.

#include "kernels/pairing/width.hpp"

#ifdef CRYPTOSWEEP_WIDE_CURVES
namespace cryptosweep {
namespace bfe_wide {}
namespace bfe {
using namespace bfe_wide;
}
}  // namespace cryptosweep
#endif
