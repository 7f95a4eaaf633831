#include "drivers/bfe/experiments/description.hpp"

#include <cmath>

#include "drivers/classes/curves.hpp"
#include "kernels/lanes/arithmetic.hpp"

namespace cryptosweep::bfe {

using namespace harness;
using pairing::Curve;

namespace {

const Library pairing_library(pairing::library_name, pairing::library_version());

/// Four lanes gain almost nothing on bn-638's long numbers.
double gain_on(Backend backend, Curve curve) {
  if (backend == Backend::avx512) return 4;
  return backend == Backend::avx2 && curve != Curve::bn_638 ? 2 : 1;
}

}  // namespace

Parameter curve_parameter() { return any_curve("each but bn-638 runs on mcl, and that one on a field of our own"); }

Parameter curve_for_many_powers(const std::map<std::string, std::vector<std::string>>& when) {
  Parameter curve = curve_parameter();
  // After bn-254, which has so few bits that Cheon's attack takes none of them.
  curve.levels.insert(curve.levels.begin() + 1,
                      {{112, std::string("bls-381"), when}, {128, std::string("bls-446"), when}});
  return curve;
}

Parameter construction_parameter() {
  return choice("construction", construction_names,
                "Boneh-Franklin with keys in G2; the same with keys in G1; or one broadcast encryption");
}

Parameter tables_parameter() {
  return boolean("tables", true, "build the public key's tables first, and time them apart");
}

Parameter intervals_parameter() {
  return integer("intervals", 16, 1, i64{1} << 32, "time intervals of one public key");
}

std::vector<Parameter> filter_parameters() {
  return {integer("punctures", 1000, 1, i64{1} << 30, "how many ciphertexts a key, or an interval, is made for"),
          integer("filter_bits", std::nullopt, 2, i64{1} << 36, "the filter's size, in place of punctures"),
          real("false_positive", 0.001, 1e-12, 0.5, "the chance that a fresh ciphertext fails after that many")};
}

Construction construction_of(const Params& params) {
  return params.choice<Construction>("construction", construction_names);
}

Filter filter_of(const Params& params) {
  if (!params.has("filter_bits"))
    return Filter::for_punctures(params.integer("punctures"), params.real("false_positive"));
  params.require_default("punctures", "once filter_bits is given");
  return Filter::of_size(params.integer("filter_bits"), params.real("false_positive"));
}

u64 punctures_of(const Params& params) {
  return params.has("filter_bits") ? filter_of(params).capacity(params.real("false_positive"))
                                   : params.integer("punctures");
}

void describe(Run& run, Security label) {
  const Filter filter = filter_of(run.params());
  run.derived("filter_bits", filter.bits);
  run.derived("hashes", filter.hashes);
  run.derived("punctures", punctures_of(run.params()));
  run.security(std::move(label));
}

Costs::Costs(const Params& params) {
  const Curve curve = curve_of(params);
  const auto index = static_cast<u64>(curve);
  pairing_seconds = std::array{0.85e-3, 0.45e-3, 0.9e-3, 1.65e-3, 1.5e-3, 3.2e-3}.at(index);
  g1_seconds = std::array{75e-6, 45e-6, 120e-6, 220e-6, 160e-6, 420e-6}.at(index);
  g1_bytes = static_cast<double>(ceil_div(field_bits(curve), 8));
  const Backend backend =
      params.text("backend") == "auto" ? lanes::fastest_backend() : params.choice<Backend>("backend", backend_names);
  gain_of_lanes = gain_on(backend, curve);
  // Multiples on IFMA have been timed on bls-381 alone, so the other curves count on no more than AVX2's gain.
  g1_seconds /= curve == Curve::bls_381 ? gain_of_lanes : std::min(gain_of_lanes, 2.0);
  const Filter filter = filter_of(params);
  hashes = static_cast<double>(filter.hashes);
  slots = static_cast<double>(filter.bits);
  ranks = static_cast<double>(params.integer("ranks"));
  const u64 threads = params.integer("threads") * params.integer("ranks");
  cores = static_cast<double>(params.flag("oversubscribe") ? std::min<u64>(threads, 2) : threads);
  repeats = static_cast<double>(params.integer("repeats"));
}

double Costs::setup_seconds(Construction construction) const {
  const double in_pairings = std::array{0.38, 0.15, 0.016}.at(static_cast<u64>(construction));
  return slots * in_pairings * pairing_seconds / gain_of_lanes / cores;
}

double Costs::encrypt_seconds(Construction construction) const {
  return hashes * pairing_seconds * (construction == Construction::broadcast ? 0.2 : 1.1) / std::sqrt(gain_of_lanes);
}

double Costs::window_table_bytes() const { return std::min(14 * slots / ranks, 1.4e6) * g1_bytes; }

}  // namespace cryptosweep::bfe
