#pragma once

#include "kernels/pairing/affine_windows.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// Very many multiples of one point of G1, from a comb so large that it needs few doublings or none. The point and its
/// table are wiped at the end.
class WindowTable {
 public:
  /// The scalars in a batch.
  static constexpr u64 batch = AffineWindows::batch;

  /// Builds a table as large as pays for so many multiples, up to about 70 MB for 256 bits. The base is not zero.
  WindowTable(const G1& base, u64 uses) : base_(1, {group1, base}) {
    require(!base.isZero(), "a table needs a base that is not zero");
    if (group1.batch_curve() == nullptr)
      without_lanes_.emplace(base, uses);
    else
      base_[0].prepare(Fr::getBitSize(),
                       {.uses = ceil_div(uses, batch), .max_entries = 1 << 19, .at_once = std::min(uses, batch)});
  }

  /// sums[i] += ks[i] * base. Each sum is zero or normalized, before and after.
  void add_multiples(std::span<G1> sums, std::span<const Fr> ks) const {
    without_lanes_ ? without_lanes_->add_multiples(sums, ks) : base_[0].add_multiples(sums, ks);
  }

 private:
  SecretVector<groups::FixedBase<Group1>> base_;
  std::optional<AffineWindows> without_lanes_;
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
