#pragma once

// This family's security labels. drivers/fentec/labels.py gives the same to records that have no typed fields.

#include "drivers/harness/experiment.hpp"
#include "drivers/harness/security.hpp"
#include "kernels/lattice/estimate.hpp"

namespace cryptosweep::fentec {

using harness::KeyModel;
using harness::Notion;

/// What a scheme's proof says. In all of them any number of keys may collude, and plaintexts are chosen.
struct Proof {
  KeyModel keys;
  Notion notion;
  std::string assumption;
  std::string caveat = {};
  bool hides_function = false;
};

/// The notion that the parameter `variant` names.
Notion notion_of(const harness::Params& params);

/// The label of a scheme modulo a number of `modulus_bits` bits.
harness::Security modular_label(const harness::Params& params, const Proof& proof);
harness::Security p256_label(const Proof& proof);
/// The label of a scheme on the point's `curve`.
harness::Security pairing_label(const harness::Params& params, const Proof& proof);
harness::Security lattice_label(const lattice::Lwe& lwe, const Proof& proof);

/// The dimension of ipfe-lwe beside FENTEC's tables. It is a guess from their timings, and is labelled a toy at every
/// bound.
inline constexpr u64 toy_dimension = 256;

}  // namespace cryptosweep::fentec
