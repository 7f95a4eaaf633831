#pragma once

// The security label of a scheme as it is built. drivers/fife/labels.py gives old records the same.

#include "drivers/fife/schemes/scheme.hpp"
#include "drivers/harness/security.hpp"

namespace cryptosweep::fife {

/// GVW's random sets.
struct SetSecurity {
  u64 q;
  u64 issued;
  double bits;  ///< against every coalition of q among the issued keys
};

/// `sets` is given for GVW and for nothing else.
harness::Security label_of(const Scheme& scheme, const std::optional<SetSecurity>& sets);

}  // namespace cryptosweep::fife
