#pragma once

// Multi-exponentiation: sums of many multiples that share their doublings.

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/secrets.hpp"
#include "kernels/groups/in_lanes.hpp"
#include "kernels/lanes/sums.hpp"

namespace cryptosweep::groups {

/// Double-and-add: the reference for everything in this folder.
template <class G>
typename G::Element reference_multiple(const G& group, const typename G::Element& base, Words k) {
  Sum sum(group);
  for (u64 bit = bit_length(k); bit-- > 0;) {
    sum.twice();
    if (bit_of(k, bit) != 0) sum.add(base);
  }
  return sum.take();
}

template <class G>
typename G::Element short_multiple(const G& group, const typename G::Element& base, i64 k) {
  const u64 size = magnitude(k);
  auto multiple = reference_multiple(group, base, {&size, 1});
  return k < 0 ? group.negated(multiple) : multiple;
}

/// Adds up part(first, count) over the threads' shares of `terms`, none smaller than `min_terms`.
template <class G, class Part>
typename G::Element parallel_sum(const G& group, u64 terms, u64 min_terms, const Part& part) {
  const u64 shares = std::clamp(terms / min_terms, u64{1}, available_threads());
  SecretVector<typename G::Element> parts(shares);  // a sum of pairings may be a key
  parallel_for(shares,
               [&](u64 s) { parts[s] = part(terms * s / shares, terms * (s + 1) / shares - terms * s / shares); });
  for (u64 s = 1; s < shares; ++s) group.add(parts[0], parts[0], parts[s]);
  return std::move(parts[0]);
}

/// Straus's method with sliding windows, for long scalars.
template <class G>
typename G::Element straus_sum(const G& group, std::span<const typename G::Element> bases, std::span<const Words> ks) {
  u64 bits = 0;
  for (const Words k : ks) bits = std::max(bits, bit_length(k));
  u64 window = 1;
  while (window < 7 && bits / (window + 1) - bits / (window + 2) > u64{1} << (window - 1)) ++window;
  const u64 odd_count = u64{1} << (window - 1);
  std::vector<typename G::Element> odd_multiples(bases.size() * odd_count);
  std::vector<u8> digits(bases.size() * bits);
  for (u64 i = 0; i < bases.size(); ++i) {
    auto* const odd = &odd_multiples[i * odd_count];
    auto doubled = odd[0] = bases[i];
    group.twice(doubled, doubled);
    for (u64 j = 1; j < odd_count; ++j) group.add(odd[j], odd[j - 1], doubled);
    for (u64 bit = 0; bit < bits; ++bit) {
      if (bit_of(ks[i], bit) == 0) continue;
      for (u64 j = 0; j < window; ++j) digits[bit * bases.size() + i] |= bit_of(ks[i], bit + j) << j;
      bit += window - 1;
    }
  }
  Sum sum(group);
  for (u64 bit = bits; bit-- > 0;) {
    sum.twice();
    for (u64 i = 0; i < bases.size(); ++i)
      if (const u8 digit = digits[bit * bases.size() + i]; digit != 0)
        sum.add(odd_multiples[i * odd_count + digit / 2]);
  }
  return sum.take();
}

namespace detail {

/// Pippenger's method, over the terms whose factor has that sign, or all of them if it is 0.
template <class G>
Sum<G> pippenger_sum(const G& group, std::span<const typename G::Element> bases, std::span<const i64> factors,
                     int sign) {
  u64 largest = 0;
  u64 terms = 0;
  const auto size_of = [&](u64 i) { return sign == 0 || (factors[i] < 0) == (sign < 0) ? magnitude(factors[i]) : 0; };
  for (u64 i = 0; i < factors.size(); ++i) largest = std::max(largest, size_of(i)), terms += size_of(i) != 0 ? 1 : 0;
  const u64 bits = std::bit_width(largest);
  const auto buckets_for = [&](u64 window) { return std::min(largest, (u64{1} << window) - 1); };
  const auto cost_of = [&](u64 window) {
    return ceil_div(bits, window) * (terms - (terms >> window) + buckets_for(window));
  };
  u64 window = 1;
  for (u64 wider = 2; wider <= std::min<u64>(bits, 16); ++wider)
    if (cost_of(wider) < cost_of(window)) window = wider;

  Sum sum(group);
  std::vector<Sum<G>> buckets;
  for (u64 place = ceil_div(bits, window); place-- > 0;) {
    for (u64 i = 0; i < window; ++i) sum.twice();
    buckets.assign(buckets_for(window), Sum(group));
    for (u64 i = 0; i < factors.size(); ++i)
      if (const u64 digit = size_of(i) >> place * window & ((u64{1} << window) - 1); digit != 0)
        sign == 0 && factors[i] < 0 ? buckets[digit - 1].add(group.negated(bases[i]))
                                    : buckets[digit - 1].add(bases[i]);
    Sum running(group);
    for (u64 digit = buckets.size(); digit-- > 0;) {
      running.add(buckets[digit]);
      sum.add(running);
    }
  }
  return sum;
}

/// Does matrix_times in lanes, if the group has them and they are quicker.
template <class G>
bool summed_in_lanes(const G& group, std::span<const i64> matrix, std::span<const typename G::Element> column,
                     std::span<typename G::Element> sums) {
  if constexpr (HasLanes<G>)
    if (const lanes::BatchCurve* const curve = group.batch_curve(); lanes::short_sums_pay(curve, matrix.size())) {
      lanes::matrix_times(*curve, lanes::ScalarList(matrix), lanes::outer(column), lanes::outer(sums));
      return true;
    }
  return false;
}

}  // namespace detail

/// The sum of ks[i] times bases[i], in lanes.
template <HasLanes G>
typename G::Element lane_sum(const G& group, const lanes::BatchCurve& curve, std::span<const typename G::Element> bases,
                             std::span<const typename G::Scalar> ks) {
  constexpr u64 longest_run =
      1 << 15;  // beyond it the points leave the cache, which costs more than wider windows save
  const u64 runs = ceil_div(bases.size(), longest_run);
  Sum sum(group);
  for (u64 run = 0; run < runs; ++run) {
    const u64 first = bases.size() * run / runs;
    const u64 count = bases.size() * (run + 1) / runs - first;
    typename G::Element part;
    lanes::matrix_times(curve, scalar_list(group, ks.subspan(first, count)), lanes::outer(bases.subspan(first, count)),
                        lanes::outer(std::span(&part, 1)));
    sum.add(part);
  }
  return sum.take();
}

/// The sum of factors[i] times bases[i], for small signed factors. Where negation costs, the negative terms are
/// collected and negated once.
template <class G>
typename G::Element multi_scalar_mul_small(const G& group, std::span<const typename G::Element> bases,
                                           std::span<const i64> factors) {
  require(bases.size() == factors.size(), "there are ", bases.size(), " elements and ", factors.size(), " factors");
  if (typename G::Element sum; detail::summed_in_lanes(group, factors, bases, {&sum, 1})) return sum;
  return parallel_sum(group, bases.size(), 64, [&](u64 first, u64 count) {
    const auto part = [&](int sign) {
      return detail::pippenger_sum(group, bases.subspan(first, count), factors.subspan(first, count), sign);
    };
    if (G::negation_is_free) return part(0).take();
    Sum<G> sum = part(1);
    if (Sum<G> negative = part(-1); !negative.is_empty()) sum.add(group.negated(negative.take()));
    return sum.take();
  });
}

/// A matrix of small factors, row after row, times a column of elements. Normalized.
template <class G>
std::vector<typename G::Element> matrix_times(const G& group, std::span<const i64> matrix,
                                              std::span<const typename G::Element> column) {
  require(!column.empty() && matrix.size() % column.size() == 0, "a matrix does not fit its vector");
  std::vector<typename G::Element> sums(matrix.size() / column.size());
  if (detail::summed_in_lanes(group, matrix, column, sums)) return sums;
  parallel_for(sums.size(), [&](u64 i) {
    sums[i] = multi_scalar_mul_small(group, column, matrix.subspan(i * column.size(), column.size()));
  });
  group.normalize(sums);
  return sums;
}

}  // namespace cryptosweep::groups
