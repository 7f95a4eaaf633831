#pragma once

#include "kernels/core/secrets.hpp"
#include "kernels/pairing/groups.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// What a WindowTable is without lanes. A scalar's signed digits each pick an entry, and a batch adds its entries in
/// affine form with one inversion for all: six products an addition, and no doubling. The table is wiped at the end.
class AffineWindows {
 public:
  /// The scalars in a batch: enough to share an inversion well, and few enough to stay in the cache.
  static constexpr u64 batch = 512;

  /// Builds a table as large as pays for so many multiples, up to about 50 MB for 256 bits. The base is not zero.
  AffineWindows(const G1& base, u64 uses);

  /// sums[i] += ks[i] * base. Each sum is zero or normalized, before and after.
  void add_multiples(std::span<G1> sums, std::span<const Fr> ks) const;

  struct Affine {
    mcl::Fp x;
    mcl::Fp y;
  };

 private:
  u64 entries_in_window() const { return u64{1} << (digit_bits_ - 1); }

  u64 digit_bits_ = 1;
  u64 windows_ = 0;
  SecretVector<Affine> entries_;
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
