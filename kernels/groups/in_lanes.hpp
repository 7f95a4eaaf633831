#pragma once

// A group whose elements are points in Jacobian coordinates may offer its curve to the batches of kernels/lanes.

#include "kernels/groups/group.hpp"
#include "kernels/lanes/batch_curve.hpp"

namespace cryptosweep::groups {

/// Its batch_curve() is null where the chosen arithmetic is scalar.
template <class G>
concept HasLanes = requires(const G& group) {
  { group.batch_curve() } -> std::same_as<const lanes::BatchCurve*>;
};

/// The scalars are not negative.
template <class G>
lanes::ScalarList scalar_list(const G& group, std::span<const typename G::Scalar> ks) {
  u64 bits = 0;
  for (const auto& k : ks) bits = std::max(bits, bit_length(group.words_of(k)));
  lanes::ScalarList list(ks.size(), bits / 64 + 1);
  for (u64 i = 0; i < ks.size(); ++i) {
    const auto words = group.words_of(ks[i]);
    std::copy_n(words.begin(), std::min<u64>(words.size(), list.width()), list[i].begin());
  }
  return list;
}

}  // namespace cryptosweep::groups
