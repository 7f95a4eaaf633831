#include "kernels/ring/limbs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/core/errors.hpp"
#include "kernels/ring/cpu_kernels.hpp"

namespace cryptosweep::ring {

u32 max_limb_bits(Exactness exactness, u64 n, u64 terms, Digits digits) {
  const auto products = static_cast<double>(terms * n);
  const double worst = products * digits.largest();  // a result is at most worst * 2^(w-1)
  double headroom = ntt_prime / worst;               // for 2^w
  if (exactness != Exactness::modular)
    headroom = 0x1p52 / (worst * (12 * std::log2(n) + static_cast<double>(terms) + 3));
  if (exactness == Exactness::checked && headroom > 2)
    headroom = std::max(headroom, 0x1p52 / (16 * 5.3 * std::sqrt(products * digits.mean_square() / 12)));
  return headroom > 2 ? static_cast<u32>(std::ceil(std::log2(headroom))) - 1 : 0;
}

Digits limbs_for(Exactness exactness, u64 n, u64 terms, Digits digits, u32 bits) {
  const u32 widest = max_limb_bits(exactness, n, terms, digits);
  require(widest > 0, "digits of ", digits.bits, " bits are too large for an exact product at n=", n);
  return Digits::balanced(static_cast<u32>(ceil_div(bits, ceil_div(bits, widest))), bits);
}

Digits cheapest_digits(Exactness exactness, u64 n, u64 terms, u32 digit_bits, u32 limb_bits) {
  constexpr u64 products_per_transform = 6;
  Digits best = Digits::balanced(1, digit_bits);
  u64 min_cost = std::numeric_limits<u64>::max();
  for (u32 bits = 1; bits <= std::min(24U, digit_bits); ++bits) {
    const Digits digits = Digits::balanced(bits, digit_bits);
    const u32 widest = max_limb_bits(exactness, n, terms == 0 ? digits.count : terms, digits);
    if (widest == 0) break;
    const u64 limbs = ceil_div(limb_bits, widest);
    const u64 cost = products_per_transform * (digits.count + limbs) + digits.count * limbs;
    if (cost < min_cost) best = digits;
    min_cost = std::min(min_cost, cost);
  }
  return best;
}

Recombination recombination_of(const Ring& ring, Digits limbs, double largest) {
  Recombination job{};
  job.limb_count = limbs.count;
  job.limb_bits = limbs.bits;
  job.sign = 1;
  job.limb_ratio = std::ldexp(1.0, -static_cast<int>(limbs.bits));
  job.top_weight = std::ldexp(job.limb_ratio / ring.size, static_cast<int>(limbs.bits * limbs.count));
  job.slack = 0x1p-20 + 0x1p-48 * largest * job.top_weight / job.limb_ratio;
  return job;
}

}  // namespace cryptosweep::ring
