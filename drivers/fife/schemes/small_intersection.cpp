// Every sum here has positive terms only, so long double loses nothing to cancellation,
// and its exponent reaches 2^-16382.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "drivers/fife/schemes/set_systems.hpp"

namespace cryptosweep::fife {
namespace {

using Real = long double;
using Reals = std::vector<Real>;

constexpr Real negligible = 1e-22L;

Real log_binomial(Real n, Real k) { return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1); }

/// How many of `marked` elements are among `drawn` of `total`.
struct Hypergeometric {
  u64 total;
  u64 marked;
  u64 drawn;

  u64 min_hits() const { return marked + drawn > total ? marked + drawn - total : 0; }
  u64 max_hits() const { return std::min(marked, drawn); }
  Real chance(u64 hits) const {
    return std::exp(log_binomial(marked, hits) + log_binomial(total - marked, drawn - hits) -
                    log_binomial(total, drawn));
  }
  /// chance(hits + 1) / chance(hits).
  Real ratio(u64 hits) const {
    return static_cast<Real>(marked - hits) * (drawn - hits) /
           (static_cast<Real>(hits + 1) * (total + hits + 1 - marked - drawn));
  }
  /// tails[a] is the chance of at least a hits, for a up to `last`.
  Reals tails(u64 last) const {
    Reals tails(std::max(last, max_hits()) + 1);
    Real term = chance(min_hits());
    for (u64 hits = min_hits(); hits <= max_hits(); term *= ratio(hits++)) tails[hits] = term;
    std::partial_sum(tails.rbegin(), tails.rend(), tails.rbegin());
    tails.resize(last + 1);
    return tails;
  }
};

/// chances[m][e]: m elements were hit more than once, with e hits beyond their second.
/// After s sets of k, the elements hit once then number s k - 2 m - e.
using Chances = std::vector<Reals>;

/// Adds to `row`, from `extra` on, `weight` times the chances of each number of hits, the least of which is `first`.
void spread(const Hypergeometric& hits, Real first, Real weight, u64 extra, Reals& row) {
  Real term = first;
  Real seen = 0;
  for (u64 j = hits.min_hits(); j <= hits.max_hits() && term >= negligible * seen; term *= hits.ratio(j++)) {
    if (row.size() <= extra + j) row.resize(extra + j + 1);
    row[extra + j] += weight * term;
    seen += term;
  }
}

/// Adds one more set of k to the `sets` so far. Returns the chance that it is the one that fails.
Real add_set(Chances& chances, u64 sets, u64 N, u64 k, bool is_last, Real failed) {
  const u64 t = chances.size() - 1;
  Chances next(t + 1);
  Real failing = 0;
  for (u64 m = 0; m <= t; ++m) {
    // More extra hits leave fewer elements hit once and make failure less likely. So a state may
    // be dropped when it is negligible beside those before it in its row, or beside past failures.
    Real seen = failed;
    for (u64 e = 0; e < chances[m].size(); ++e) {
      const Real state = chances[m][e];
      if (state <= negligible * seen) continue;
      seen += state;
      const Hypergeometric once{N, sets * k - 2 * m - e, k};
      Real term = state * once.chance(once.min_hits());
      Real failing_here = 0;
      Real none = 0;  // the chance that the rest of the set misses all m
      for (u64 i = once.min_hits(); i <= once.max_hits() && term >= negligible * failing_here;
           term *= once.ratio(i++)) {
        if (m + i > t) failing_here += term;
        if (m + i > t || is_last) continue;
        const Hypergeometric again{N - once.marked, m, k - i};
        const u64 rest = again.total - again.drawn;
        none = none > 0 ? none * rest / (rest - m) : 0;
        const Real first = none > 0 ? none : again.chance(again.min_hits());
        if (again.min_hits() == 0) none = first;
        spread(again, first, term, e, next[m + i]);
      }
      failing += failing_here;
    }
  }
  chances = std::move(next);
  return failing;
}

Real exact_failure(u64 q, u64 N, u64 k, u64 t) {
  Chances chances(t + 1);
  chances[0] = {1};
  Real failed = 0;
  for (u64 sets = 1; sets < q; ++sets) failed += add_set(chances, sets, N, k, sets + 1 == q, failed);
  return std::min(failed, Real{1});
}

/// The thesis's recursion amounts to convolving the pairwise tails once for each pair of sets.
Real thesis_failure(u64 q, u64 D, u64 N, u64 t) {
  const u64 k = std::min(N, (q == 2 ? t + 1 : t) * D + 1);  // tables A.1 to A.5 took t + 1 for t
  const Reals tails = Hypergeometric{N, k, k}.tails(t + 1);
  Reals bound = tails;
  for (u64 pairs = 1; pairs < q * (q - 1) / 2; ++pairs)
    for (u64 a = t + 2; a-- > 0;)
      bound[a] = std::inner_product(tails.begin(), tails.begin() + static_cast<std::ptrdiff_t>(a + 1),
                                    bound.rend() - static_cast<std::ptrdiff_t>(a + 1), Real{0});
  return bound[t + 1];
}

}  // namespace

double intersection_bits(Estimator estimator, u64 q, u64 D, u64 N, u64 t) {
  require_instances(D, N, t);
  const Real failure = estimator == Estimator::exact ? exact_failure(q, N, t * D + 1, t) : thesis_failure(q, D, N, t);
  return static_cast<double>(0 - std::log2(failure));
}

}  // namespace cryptosweep::fife
