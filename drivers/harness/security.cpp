#include "drivers/harness/security.hpp"

#include <algorithm>

namespace cryptosweep::harness {

Security with_common_limits(Security stated) {
  if (!stated.bits) return stated;
  stated.bits = std::clamp(*stated.bits, 0.0, seed_bits);  // a union bound can pass 1, and so give negative bits
  if (*stated.bits < toy_below_bits && stated.standing.value_or(Standing::sound) == Standing::sound)
    stated.standing = Standing::toy;
  return stated;
}

}  // namespace cryptosweep::harness
