// Inclusion-exclusion cancels almost everything, so these sums are exact integers.

#include <flint/fmpz.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "drivers/fife/schemes/set_systems.hpp"

namespace cryptosweep::fife {
namespace {

class Integer {
 public:
  Integer() = default;
  Integer(const Integer&) = delete;
  Integer& operator=(const Integer&) = delete;
  ~Integer() { fmpz_clear(&value_); }
  fmpz* get() { return &value_; }
  double log2() const { return fmpz_dlog(&value_) / std::numbers::ln2; }

 private:
  fmpz value_ = 0;
};

/// The ways for `others` sets to cover a given one: sum_j (-1)^j C(v, j) C(S - j, v)^others.
void count_covers(Integer& covers, u64 others, u64 S, u64 v) {
  Integer avoiding;
  Integer ways;
  Integer power;
  fmpz_bin_uiui(avoiding.get(), S, v);
  fmpz_one(ways.get());
  for (u64 j = 0; j <= std::min(v, S - v); ++j) {
    fmpz_pow_ui(power.get(), avoiding.get(), others);
    (j % 2 == 0 ? fmpz_addmul : fmpz_submul)(covers.get(), ways.get(), power.get());
    fmpz_mul_ui(ways.get(), ways.get(), v - j);
    fmpz_divexact_ui(ways.get(), ways.get(), j + 1);
    fmpz_mul_ui(avoiding.get(), avoiding.get(), S - j - v);
    fmpz_divexact_ui(avoiding.get(), avoiding.get(), S - j);
  }
}

/// The thesis's bound on the same count: the next set covers at least i of the a elements left.
void bound_covers(Integer& covers, u64 others, u64 S, u64 v) {
  std::vector<Integer> bounds((others + 1) * (v + 1));  // [sets][a]
  fmpz_one(bounds[0].get());
  Integer tail;
  Integer inside;
  Integer outside;
  for (u64 a = 0; a <= v; ++a) {
    fmpz_zero(tail.get());
    for (u64 i = a + 1; i-- > 0;) {
      fmpz_bin_uiui(inside.get(), a, i);
      fmpz_bin_uiui(outside.get(), S - a, v - i);
      fmpz_addmul(tail.get(), inside.get(), outside.get());
      // i = 0 reads this same a with one set fewer, which is complete by then.
      for (u64 sets = 1; sets <= others; ++sets)
        fmpz_addmul(bounds[sets * (v + 1) + a].get(), tail.get(), bounds[(sets - 1) * (v + 1) + a - i].get());
    }
  }
  fmpz_set(covers.get(), bounds.back().get());
}

}  // namespace

double cover_bits(Estimator estimator, u64 q, u64 S, u64 v) {
  require_masks(S, v);
  Integer covers;
  (estimator == Estimator::exact ? count_covers : bound_covers)(covers, q - 1, S, v);
  Integer sets;
  fmpz_bin_uiui(sets.get(), S, v);
  return static_cast<double>(q - 1) * sets.log2() - covers.log2() - std::log2(static_cast<double>(q));
}

}  // namespace cryptosweep::fife
