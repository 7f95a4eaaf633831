#pragma once

#include "kernels/bigint/ifma.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::bigint {

/// Products modulo an odd number, in Montgomery's form. The portable back end uses GMP.
class Montgomery {
 public:
  static constexpr u64 max_bits = 6144;
  /// A residue in the back end's own form, in which it may have two representations.
  using Residue = std::vector<u64>;

  /// Throws Unavailable unless runs_on(backend).
  Montgomery(Integer modulus, Backend backend);

  const Integer& modulus() const { return modulus_; }
  Backend backend() const { return backend_; }
  const Residue& one() const { return one_; }
  /// The Montgomery form of a number in [0, modulus).
  Residue residue_of(const Integer& x) const;
  Integer integer_of(const Residue& x) const;
  /// `out` may be a or b.
  void multiply(Residue& out, const Residue& a, const Residue& b) const;
  /// Doubling and halving need the lower representation, which reduced() gives and both keep.
  void twice(Residue& x) const;
  void halve(Residue& x) const;
  Residue reduced(const Residue& x) const;
  /// A fingerprint that is the same for both representations.
  u64 fingerprint(const Residue& x) const;

 private:
  Residue limbs_of(const Integer& x) const;
  void multiply_with_gmp(u64* out, const u64* a, const u64* b) const;

  Integer modulus_;
  Backend backend_;
  u32 spare_bits_;  ///< the unused bits of each word
  u64 limbs_;
  IfmaProduct ifma_{};
  u64 inverse_ = 0;
  Residue p_;
  Residue half_;  ///< (p + 1) / 2
  Residue one_;
  Residue radix_;
};

}  // namespace cryptosweep::bigint
