#pragma once

// The security labels of this family. docs/bfe.md goes through the limits.

#include "drivers/bfe/schemes/constructions.hpp"
#include "drivers/bfe/schemes/hierarchy.hpp"
#include "drivers/harness/security.hpp"

namespace cryptosweep::bfe {

harness::Security curve_label(const pairing::Generators& curve);
harness::Security basic_label(const pairing::Generators& curve, Construction construction, Filter filter);
harness::Security timed_label(const pairing::Generators& curve, const TreeShape& shape);

harness::Security tls_label();
/// The label of a handshake whose early data is under a key from that `encapsulation`.
harness::Security early_data_label(harness::Security encapsulation);

}  // namespace cryptosweep::bfe
