#pragma once

#include "kernels/pairing/width.hpp"

// With wide numbers these headers would lay their objects out otherwise than the library does, and still link.
static_assert(!cryptosweep::pairing::is_wide_build,
              "FENTEC's pairing schemes have no wide build: use them in a target that does not link "
              "cryptosweep::bfe_wide, and keep that in a library of its own");
