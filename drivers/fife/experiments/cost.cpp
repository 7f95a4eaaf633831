#include "drivers/fife/experiments/cost.hpp"

#include <cmath>

#include "drivers/fife/schemes/scheme.hpp"

namespace cryptosweep::fife {
namespace {

/// Making one base key, sealing under it and its share of opening, in the order of Cipher::Kind.
constexpr double seconds_per_key[] = {2e-8, 3e-8, 0.01, 0.06, 0.2, 0.7, 2e-4, 2e-4};
constexpr double seconds_per_byte = 1.2e-9;  ///< garbling it, and writing and reading it
constexpr double seconds_per_product = 1e-9;
constexpr double portable_slowdown = 4;
/// More for each byte of a table, to expand two keys for each row; OpenSSL is slow to change its key.
constexpr double rekey_seconds_per_byte = 2e-9;
constexpr double portable_rekey_seconds_per_byte = 1e-8;
constexpr double process_bytes = 48e6;  ///< the program, its libraries and four windows

}  // namespace

harness::Estimate cost_of(const Parameters& parameters, const harness::Params& params) {
  const Function& function = parameters.function;
  const Scheme scheme(parameters, Backend::portable, {});
  const OneKey& one_key = scheme.one_key();
  const auto real = [](u64 value) { return static_cast<double>(value); };
  const double instances = real(parameters.instances);
  const double ranks = real(params.integer("ranks"));
  const double threads = real(params.integer("threads"));
  const double record = real(one_key.secret_key_bytes() + one_key.public_key_bytes() + one_key.ciphertext_bytes());
  const double bytes = instances * record + real(parameters.instances_per_key() * one_key.function_key_bytes());
  const double coefficients = real(parameters.t * (function.length + function.masks * parameters.D));

  const double computing =
      instances * (real(one_key.base_keys()) * seconds_per_key[static_cast<u64>(parameters.cipher)] +
                   coefficients * seconds_per_product);
  const bool is_portable = params.text("backend") == "portable";
  const double streaming = bytes * seconds_per_byte * (is_portable ? portable_slowdown : 1);
  const double rekeying = (parameters.rekey ? instances * real(one_key.encoding().table_bytes()) : 0) *
                          (is_portable ? portable_rekey_seconds_per_byte : rekey_seconds_per_byte);
  const double repeat = 0.015 + ((computing + rekeying) / threads + streaming) / ranks;

  const garble::Circuit* circuit = one_key.encoding().circuit();
  double working = 24 * real(function.key_bits()) + 32 * real(function.x_size());
  double description = 0;
  if (circuit != nullptr) {
    working += 16 * real(circuit->tape_size() + circuit->message_size());
    for (const auto& stage : circuit->stages()) description += 128 * real(stage.component.gates.size());
  }
  const bool is_batched = parameters.instances > 1 && record < 3 * window_bytes;
  const double in_flight =
      is_batched ? threads * std::min(max_batch_size * (working + record), 4.0 * window_bytes) : working;
  return {
      .seconds = (real(params.integer("repeats")) + 1) * (repeat + description * 2e-9) - computing / threads / ranks,
      .memory = ranks * (process_bytes + in_flight + description + 8 * coefficients) + 32 * instances,
      .disk = bytes > window_bytes ? bytes : 0};
}

SetCosts intersection_costs(Estimator estimator, u64 q, u64 D, u64 t) {
  const auto keys = static_cast<double>(q);
  if (estimator == Estimator::thesis) {
    const double figure = 1e-9 * keys * (keys - 1) / 2 * std::pow(t, 2);
    return {figure, 100 * figure};
  }
  // Up to about 8 keys each adds states, and from there on most are dropped as negligible.
  const double figure = 1e-6 * std::clamp(keys - 3.4, 0.03, 1.6 * std::sqrt(keys)) * std::pow(t, 2.2);
  return {figure, (8 + 60 / std::pow(D, 2)) * figure};  // the search starts further off at a small D
}

SetCosts cover_costs(Estimator estimator, u64 q, u64 v) {
  const double figure = estimator == Estimator::thesis ? 1.6e-12 * std::pow(q, 2) * std::pow(v, 4)
                                                       : 2.4e-10 * std::pow(q, 1.5) * std::pow(v, 2.6);
  return {figure, (estimator == Estimator::thesis ? 100 : 20) * figure};
}

}  // namespace cryptosweep::fife
