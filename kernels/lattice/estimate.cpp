#include "kernels/lattice/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

// Lengths, volumes and costs are all log2. Dimensions are whole numbers in doubles.

namespace cryptosweep::lattice {
namespace {

using std::log2;
using std::numbers::e;
using std::numbers::log2e;
using std::numbers::pi;

constexpr double min_beta = Hardness::min_block_size;
constexpr double max_beta = 1 << 20;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A list-decoding sieve in dimension d takes 2^(slope d + offset) gates, by the estimator's fit to MATZOV's counts,
constexpr double sieve_slope = 0.296135;
constexpr double sieve_offset = 20.387886;
/// and gives 2^(this d) short vectors.
constexpr double sieve_yield = 0.2075;
/// Working up through all smaller dimensions first multiplies a cost by this.
const double progressive = -log2(1 - std::exp2(-sieve_slope));

double log_sum(double a, double b) { return std::max(a, b) + log2(1 + std::exp2(-std::abs(a - b))); }

/// The least whole number from `low` on at which `holds`, or `high`. Once it holds, it must go on holding.
template <class Predicate>
double first_where(double low, double high, Predicate holds) {
  while (low < high) {
    const double middle = std::floor((low + high) / 2);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

/// The least of cost(start), cost(start + step), ... below `end`, up to where it stops falling.
template <class Cost>
double descend(u64 start, u64 step, u64 end, Cost cost) {
  double best = infinity;
  for (u64 x = start; x < end; x += step) {
    const double here = cost(x);
    if (here >= best) break;
    best = here;
  }
  return best;
}

/// The root Hermite factor that BKZ reaches with block size beta.
double log_delta(double beta) { return (log2(beta / (2 * pi * e)) + log2(pi * beta) / beta) / (2 * (beta - 1)); }

double dimensions_for_free(double beta) { return beta * log2(4.0 / 3) / log2(beta / (2 * pi * e)); }

double sieve_cost(double dimension) { return progressive + sieve_slope * dimension + sieve_offset; }

/// The cost of LLL and then progressive BKZ, in dimension d.
double reduction_cost(double beta, double d) {
  const double sieves = progressive + log2(std::max(d - beta, 1.0));
  return log_sum(3 * log2(d), sieves + sieve_cost(beta - dimensions_for_free(beta)));
}

/// The dimension in which a primal attack reaches furthest.
double best_dimension(const Lwe& lwe, double beta) {
  const auto n = static_cast<double>(lwe.n);
  return std::max({n + 1, beta + 1, std::ceil(std::sqrt((n + 1) * lwe.log2_modulus / log_delta(beta)))});
}

/// Whether the error's projection is shorter than the Gram-Schmidt vector that begins BKZ's last block.
bool usvp_succeeds(const Lwe& lwe, double beta, double d) {
  const double error = log2(lwe.deviation);
  const double volume = error + (d - static_cast<double>(lwe.n) - 1) * lwe.log2_modulus;
  return error + log2(beta) / 2 <= (2 * beta - d - 1) * log_delta(beta) + volume / d;
}

double usvp_cost(const Lwe& lwe, double beta) {
  const double d = first_where(std::max(static_cast<double>(lwe.n), beta + 1), best_dimension(lwe, beta),
                               [&](double tried) { return usvp_succeeds(lwe, beta, tried); });
  return reduction_cost(beta, d);
}

/// Whether, after BKZ, the error's projection is the shortest vector among the target and the last k basis vectors.
bool bdd_succeeds(const Lwe& lwe, double beta, double d, double k) {
  const double error = log2(lwe.deviation);
  const double volume = k * ((1 - static_cast<double>(lwe.n) / d) * lwe.log2_modulus - (d - k) * log_delta(beta));
  const double rank = k + 1;
  const double unit_ball = rank / 2 * log2(pi) - std::lgamma(rank / 2 + 1) * log2e;
  return error + log2(rank) / 2 <= (volume + error - unit_ball) / rank;
}

/// BKZ with smaller blocks than uSVP needs, and then one sieve in a larger dimension.
double bdd_cost(const Lwe& lwe, double usvp_beta) {
  double best = infinity;
  for (double beta = usvp_beta; beta >= min_beta; --beta) {
    const double widest = best_dimension(lwe, beta);
    const double k =
        first_where(min_beta, widest, [&](double tried) { return bdd_succeeds(lwe, beta, widest, tried); });
    const double last_sieve = reduction_cost(k + 1, k + 1);
    if (last_sieve >= best || !bdd_succeeds(lwe, beta, widest, k)) break;
    const double d = first_where(std::max({static_cast<double>(lwe.n), beta, k}), widest,
                                 [&](double tried) { return bdd_succeeds(lwe, beta, tried, k); });
    best = std::min(best, log_sum(reduction_cost(beta, d), last_sieve));
  }
  return best;
}

/// MATZOV's Theorem 7.6 with n samples: k_enum entries of the secret are guessed, k_fft more are found modulo p by an
/// FFT, and one sieve's dual vectors tell a right guess from a wrong one.
double dual_cost(const Lwe& lwe, double p, double k_enum, double k_fft) {
  const auto n = static_cast<double>(lwe.n);
  const double sigma = lwe.deviation;
  const double d = 2 * n - k_enum - k_fft;
  const double entropy = log2(sigma * std::sqrt(2 * pi * e));
  const auto vectors_needed = [&](double beta) {
    const double length = log2(4.0 / 3 * beta / (2 * pi * e)) / 2 + (d - beta) * log_delta(beta);
    const double noise_over_q = std::exp2(log2(sigma) + length - n / d * lwe.log2_modulus);
    const double rounding = k_fft / 3 * std::pow(sigma * pi / p, 2);
    return (4 * std::pow(pi * noise_over_q, 2) + rounding) * log2e +
           log2(k_enum * entropy + k_fft * std::log(p) + std::numbers::ln2);
  };
  // The last sieve is as large as makes it cost what BKZ did.
  const auto sieve_dimension = [&](double beta) {
    const double gain = (progressive + log2(std::max(d - beta, 1.0))) / sieve_slope;
    return std::min(d, std::floor(beta - std::floor(dimensions_for_free(beta)) + gain));
  };
  const auto suffices = [&](double beta) { return vectors_needed(beta) <= sieve_yield * sieve_dimension(beta); };
  const double beta = first_where(min_beta, d, suffices);
  if (beta < min_beta || !suffices(beta)) return infinity;

  const double guesses = k_enum * (entropy + 1 - log2e / 2) - log2(-std::expm1(-0.5 / (sigma * sigma)));
  const double table = log2(4 * 160) + vectors_needed(beta);  // 160 gates add, and 1024 multiply
  const double each_guess = k_fft > 0 ? log_sum(table, log2(1024 * k_fft) + (k_fft + 1) * log2(p)) : table;
  return log_sum(log_sum(reduction_cost(beta, d), sieve_cost(sieve_dimension(beta))), guesses + each_guess);
}

/// Searches as the estimator does, in steps of ten entries.
double dual_hybrid_cost(const Lwe& lwe) {
  return descend(2, 1, 1 << 10, [&](u64 p) {
    return descend(0, 10, lwe.n, [&](u64 k_enum) {
      return descend(0, 10, lwe.n - k_enum, [&](u64 k_fft) {
        return dual_cost(lwe, static_cast<double>(p), static_cast<double>(k_enum), static_cast<double>(k_fft));
      });
    });
  });
}

}  // namespace

double Hardness::bits() const { return is_below_model() ? 0 : std::min({usvp, bdd, dual_hybrid}); }

double Hardness::core_svp_bits() const { return is_below_model() ? 0 : 0.292 * static_cast<double>(block_size); }

Hardness estimate_hardness(const Lwe& lwe) {
  const double beta = first_where(min_beta, max_beta,
                                  [&](double tried) { return usvp_succeeds(lwe, tried, best_dimension(lwe, tried)); });
  return {usvp_cost(lwe, beta), bdd_cost(lwe, beta), dual_hybrid_cost(lwe), static_cast<u64>(beta)};
}

}  // namespace cryptosweep::lattice
