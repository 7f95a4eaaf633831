#include "drivers/fentec/experiments/estimates.hpp"

#include "drivers/fentec/schemes/vectors.hpp"
#include "kernels/bigint/ifma.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "kernels/pairing/pairings.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

double count(const Params& params, const std::string& name) { return static_cast<double>(params.integer(name)); }

constexpr u64 scalar_bytes_on(pairing::Curve curve) {
  return std::array{32, 32, 48, 56, 38, 80}.at(static_cast<u64>(curve));
}
constexpr u64 g1_bytes_at(pairing::Width width) { return 3 * std::array{48, 56, 80}.at(static_cast<u64>(width)); }

// Each build vouches for its own width.
static_assert(g1_bytes_at(pairing::build_width) == sizeof(pairing::G1));

}  // namespace

CurveBytes::CurveBytes(const Params& params)
    : scalar(static_cast<double>(scalar_bytes_on(pairing::curve_of(params)))),
      g1(static_cast<double>(g1_bytes_at(width_of(pairing::curve_of(params))))) {}

double curve_factor(const Params& params) {
  return std::array{1.0, 0.6, 1.4, 2.4, 2.0, 4.5}.at(static_cast<u64>(pairing::curve_of(params)));
}

bool uses_ifma(const Params& params) {
  return params.text("backend") == "auto" ? bigint::runs_on(Backend::avx512) : params.text("backend") == "avx512";
}

double seconds::product(const Params& params, u64 bits) {
  return (uses_ifma(params) ? 0.3e-6 : 1.2e-6) * std::pow(static_cast<double>(bits) / 2048, 2);
}

Estimate estimate_of(const Params& params, double seconds_per_repeat, double memory) {
  const double workers = count(params, "ranks") * count(params, "threads");
  return {0.1 + count(params, "repeats") * (0.02 + seconds_per_repeat / workers),
          memory + count(params, "ranks") * 64e6, 0};
}

// The table and the search are those of kernels/groups/discrete_log.hpp.
Estimate with_logarithm(Estimate estimate, const Params& params, DiscreteLogSearch search, double step_seconds,
                        LogarithmTable built) {
  const double repeats = count(params, "repeats");
  const double root = std::sqrt(static_cast<double>(checked_discrete_log_bound(search.bound)));
  const double reach = std::min({4 * root, std::max(root / 2, 0x1p20), 0x1p22});
  double steps = 0;
  if (params.flag("tables") && built != LogarithmTable::never)
    steps = reach * (built == LogarithmTable::once ? 1 : repeats) +
            repeats * search.likely_size / reach / count(params, "threads");
  else
    steps = repeats * std::max(3 * std::sqrt(search.likely_size), search.likely_size / 0x1p22);
  estimate.seconds += step_seconds * steps;
  estimate.memory += 48 * reach * count(params, "ranks");
  return estimate;
}

Estimate p256_estimate(const Params& params, double elements, double table_entries, DiscreteLogSearch search) {
  const double once = 3.5e-5 * elements + seconds::table_entry / 2 * table_entries;
  return with_logarithm(estimate_of(params, once, 100 * table_entries + 1500 * elements), params, search, 2.5e-7);
}

double key_table_entries(const Params& params, u64 elements) {
  return params.flag("tables") ? static_cast<double>(elements * groups::entries_for_each(elements)) : 0;
}

double lines_memory(const Params& params, u64 points) {
  const double bytes = 17.5e3 * curve_factor(params) * static_cast<double>(points);
  return params.flag("tables") ? std::min(bytes, double{pairing::Lines::max_bytes}) : 0;
}

void require_storable(double bytes, std::string_view what) {
  constexpr double other_fields = 1024;
  require(bytes + other_fields < 0x1p32, what, " would pass the 4 GiB that a stored one may have; lower length");
}

}  // namespace cryptosweep::fentec
