#pragma once

#include "kernels/bigint/ifma.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::bigint {

/// A matrix of residues for long dot products. A row is one plane of 52-bit limbs after another,
/// so products add up without carries and are reduced once.
class LimbRows {
 public:
  static constexpr u64 max_bits = max_dot_limbs * limb_bits;

  /// A zero matrix. Throws Unavailable unless runs_on(backend).
  LimbRows(u64 rows, u64 columns, Integer modulus, Backend backend);

  Integer at(u64 row, u64 column) const;
  /// `value` is in [0, modulus).
  void set(u64 row, u64 column, const Integer& value);
  /// Fills a row uniformly, from one stream below 2^62. Quick where the modulus is just below a power of two.
  void draw(u64 row, const Prg& coins, u64 stream);
  LimbRows transposed() const;

  /// sum += the dot product, over the integers, with a row of a matrix of the same width and modulus.
  void add_dot(Integer& sum, u64 row, const LimbRows& other, u64 other_row) const;

  /// Adds up to 4096 rows, column by column.
  class RowSum {
   public:
    explicit RowSum(const LimbRows& rows) : rows_(rows), sums_(rows.limbs_ * rows.stride_) {}
    void add(u64 row);
    void add_to(Integer& sum, u64 column) const { rows_.add_limbs(sum, sums_.data() + column); }

   private:
    const LimbRows& rows_;
    std::vector<u64> sums_;
  };

 private:
  u64* words(u64 row) { return words_.data() + row * limbs_ * stride_; }
  const u64* words(u64 row) const { return words_.data() + row * limbs_ * stride_; }
  void add_limbs(Integer& sum, const u64* lowest_limb) const;

  u64 rows_;
  u64 columns_;
  u64 stride_;
  Integer modulus_;
  Backend backend_;
  u64 limbs_;
  std::array<u64, max_dot_limbs> masks_{};
  /// Bits of each limb that are set in every number from the modulus up.
  std::array<u64, max_dot_limbs> set_if_too_large_{};
  std::vector<u64> words_;
};

}  // namespace cryptosweep::bigint
