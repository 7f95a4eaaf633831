#pragma once

// The security labels of this family. docs/bfe.md goes through the limits.

#include "drivers/bfe/schemes/constructions.hpp"
#include "drivers/bfe/schemes/hierarchy.hpp"
#include "drivers/harness/levels.hpp"

namespace cryptosweep::bfe {

harness::Security curve_label(pairing::Curve curve);
harness::Security basic_label(pairing::Curve curve, Construction construction, Filter filter);
harness::Security timed_label(pairing::Curve curve, const TreeShape& shape);

harness::Security ibe_label(pairing::Curve curve);
harness::Security hibe_label(pairing::Curve curve, u64 depth);
harness::Security ibbe_label(pairing::Curve curve, u64 recipients);

harness::Security tls_label();
/// The label of a handshake whose early data is under a key from that `encapsulation`.
harness::Security early_data_label(harness::Security encapsulation);
/// The label of early data under a ticket, whose key is from a tree, or else from an RSA modulus of that size.
harness::Security resumption_label(std::optional<u64> modulus_bits);

}  // namespace cryptosweep::bfe
