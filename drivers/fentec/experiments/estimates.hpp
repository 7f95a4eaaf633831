#pragma once

// What this family's estimates share. A point is skipped if its estimate passes its budget, so an estimate aims at the
// real time and adds no margin. The constants are fitted to results/reference, and a test holds them to it.

#include <cmath>

#include "drivers/harness/experiment.hpp"

namespace cryptosweep::fentec {

/// What a logarithm has to find.
struct DiscreteLogSearch {
  i128 bound;
  double likely_size;
};

/// For inner products or quadratic forms. Unless all is given, it goes by the mean size of a sum of uniform products.
template <class Functions>
DiscreteLogSearch search_of(const Functions& functions) {
  const i128 bound = functions.shape.result_bound();
  const std::optional<i128> result = functions.given_result();
  return {bound, result ? std::abs(static_cast<double>(*result))
                        : static_cast<double>(bound) / 4 / std::sqrt(functions.terms())};
}

/// The seconds of group operations on one core, for bls-381.
namespace seconds {
inline constexpr double in_g1 = 5e-5;  ///< a multiple, or reading a point
inline constexpr double in_g2 = 9e-5;
inline constexpr double pairing = 1.8e-4;  ///< one of a product
inline constexpr double target_step = 1.2e-6;
inline constexpr double table_entry = 1.3e-7;  ///< of key_table_entries, in G1; one in G2 costs two
/// The seconds of a product modulo a number of that many bits.
double product(const harness::Params& params, u64 bits);
}  // namespace seconds

/// By how much the point's curve scales the seconds of its groups.
double curve_factor(const harness::Params& params);

/// Sizes on the point's curve. The narrow driver estimates for every curve, so its own types cannot tell them.
struct CurveBytes {
  explicit CurveBytes(const harness::Params& params);

  double scalar;  ///< in memory, and stored
  double g1;      ///< in memory
};

/// Whether big integers will use IFMA. For backend=auto the planning machine stands for the one that will measure.
bool uses_ifma(const harness::Params& params);

/// A point's estimate. Threads and ranks are taken to share all of the work.
harness::Estimate estimate_of(const harness::Params& params, double seconds_per_repeat, double memory = 0);

/// When a logarithm's baby steps are built, if the point has tables.
enum class LogarithmTable : u8 { once, each_repeat, never };
/// The same estimate, with that logarithm in each repeat.
harness::Estimate with_logarithm(harness::Estimate estimate, const harness::Params& params, DiscreteLogSearch search,
                                 double step_seconds, LogarithmTable built = LogarithmTable::once);

/// For a scheme on P-256 whose ciphertext has that many elements.
harness::Estimate p256_estimate(const harness::Params& params, double elements, double table_entries,
                                DiscreteLogSearch search);

/// The most entries in the tables of a public key of that many elements; 0 if the point has no tables.
double key_table_entries(const harness::Params& params, u64 elements);

/// The memory of the lines of a function key of that many points; 0 if the point has no tables.
double lines_memory(const harness::Params& params, u64 points);

/// Throws BadInput if `what` is too large for the header of a stored object, where all but its records lie.
void require_storable(double bytes, std::string_view what);

}  // namespace cryptosweep::fentec
