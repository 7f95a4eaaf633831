#pragma once

#include "kernels/bigint/ifma.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::bigint {

/// Products modulo an odd number, in Montgomery's form. The portable twin is GMP's.
class Montgomery {
 public:
  static constexpr u64 max_bits = 6144;
  /// In the back end's own form, in which one residue may have two spellings.
  using Residue = std::vector<u64>;

  /// Throws Unavailable unless runs_on(backend).
  Montgomery(Integer modulus, Backend backend);

  const Integer& modulus() const { return modulus_; }
  Backend backend() const { return backend_; }
  const Residue& one() const { return one_; }
  /// Of a number in [0, modulus).
  Residue residue_of(const Integer& x) const;
  Integer integer_of(const Residue& x) const;
  /// `out` may be a or b.
  void multiply(Residue& out, const Residue& a, const Residue& b) const;
  /// Times 2 and over 2, for the lower spelling, which reduced() gives and both keep.
  void twice(Residue& x) const;
  void halve(Residue& x) const;
  Residue reduced(const Residue& x) const;
  /// The same for both spellings.
  u64 fingerprint(const Residue& x) const;

 private:
  Residue limbs_of(const Integer& x) const;
  void multiply_with_gmp(u64* out, const u64* a, const u64* b) const;

  Integer modulus_;
  Backend backend_;
  u32 spare_bits_;  ///< of each word
  u64 limbs_;
  IfmaProduct ifma_{};
  u64 inverse_ = 0;
  Residue p_;
  Residue half_;  ///< (p + 1) / 2
  Residue one_;
  Residue radix_;
};

}  // namespace cryptosweep::bigint
