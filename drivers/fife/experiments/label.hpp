#pragma once

// The security label of a scheme as it is built. drivers/fife/labels.py gives old records the same.

#include "drivers/fife/schemes/scheme.hpp"
#include "drivers/harness/levels.hpp"

namespace cryptosweep::fife {

/// GVW's random sets.
struct SetSecurity {
  u64 q;
  u64 issued;
  double bits;  ///< against every coalition of q among the issued keys
};

/// `sets` is given for GVW and for nothing else.
harness::Security label_of(const Scheme& scheme, const std::optional<SetSecurity>& sets);

harness::Parameter rekey_parameter();
/// Whether the point's level decides `rekey`. Its record then has the decision under `derived`.
bool is_rekey_by_level(const harness::Params& params);
/// The point's `rekey`. For auto: whether it has a level that the label without it misses.
bool rekey_of(const harness::Params& params, const std::function<harness::Security()>& label_without);

}  // namespace cryptosweep::fife
