#pragma once

// What the experiments of the pairing ABE schemes share.

#include "drivers/classes/policies.hpp"
#include "drivers/fentec/experiments/measure.hpp"
#include "drivers/fentec/schemes/abe.hpp"

namespace cryptosweep::fentec {

/// The point's policy as a span program too. Constructing it validates the point.
struct Access : harness::Policies {
  explicit Access(const harness::Params& params) : Policies(params), program(text) {}

  SpanProgram program;
};

/// `Class` is CiphertextPolicies or KeyPolicies.
template <class Class>
std::vector<harness::Parameter> access_parameters() {
  using harness::operator+;
  return Class::parameters(max_payload_bytes) + std::vector{curve_parameter(), tables_parameter()};
}

/// The estimate for so many seconds a repeat, and the point's payload.
inline harness::Estimate estimate_with_payload(const harness::Params& params, double seconds) {
  const auto payload = static_cast<double>(params.integer("payload"));
  harness::Estimate cost = estimate_of(params, seconds + 1e-8 * payload, 1e8 + 7 * payload);
  cost.disk = payload;
  return cost;
}

inline Proof fame_proof() { return {KeyModel::public_key, Notion::adaptive, "DLIN", "with random oracles"}; }
inline Proof fabeo_proof() { return {KeyModel::public_key, Notion::adaptive, "generic group", "with random oracles"}; }

}  // namespace cryptosweep::fentec
