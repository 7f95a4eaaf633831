#pragma once

#include "drivers/bfe/schemes/width.hpp"
#include "kernels/pairing/groups.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// The sum of ks[i] * bases[i], over the first bases. It uses their tables if they have them.
inline pairing::G2 sum_of_multiples(const groups::FixedBases<pairing::Group2>& bases, std::span<const pairing::Fr> ks) {
  require(ks.size() <= bases.size(), "there are ", ks.size(), " scalars for a public key of ", bases.size(), " bases");
  if (ks.empty() || bases[0].is_prepared()) {
    pairing::G2 sum = pairing::group2.zero();
    SecretVector<pairing::G2> multiples(ks.size(), sum);
    groups::FixedBase<pairing::Group2>::add_multiples(multiples, std::span(bases).first(ks.size()), ks);
    for (const pairing::G2& multiple : multiples) sum += multiple;
    return sum;
  }
  std::vector<pairing::G2> points;
  for (u64 i = 0; i < ks.size(); ++i) points.push_back(bases[i].value());
  return pairing::group2.multi_scalar_mul(std::move(points), ks);
}

/// Over more bases a sum gains too little from tables to repay them.
inline constexpr u64 max_tabled_bases = 65;

inline void prepare_sums(groups::FixedBases<pairing::Group2>& bases) {
  if (bases.size() <= max_tabled_bases) groups::prepare_each(bases, pairing::Fr::getBitSize());
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
