#pragma once

#include "kernels/ring/cpu_engine.hpp"

namespace cryptosweep::ring {

/// Throws BadInput unless the ring has room for these digits, and each row has `terms` polynomials.
void require_factors(const Ring& ring, const std::vector<Row>& rows, Digits digits, u64 terms);
/// Throws BadInput unless there are `rows` outputs of `count` polynomials. `digit_sum` bounds the sum, over a product's
/// terms, of a digit's size.
std::vector<Recombination> recombinations_of(const Ring& ring, const std::vector<Output>& outputs, u64 rows, u64 count,
                                             Digits limbs, double digit_sum);

/// The digit-matrix product on the CPU. Each digit polynomial is transformed once and serves every limb
/// of every row. The matrix is made and used a tile at a time, so that a tile never leaves the cache.
class CpuMultiplier final : public Multiplier {
 public:
  /// What a product sums over: a polynomial's digits, or one digit of every polynomial.
  enum class Over : u8 { digits, polynomials };

  /// The rows' coefficients have at most `bits` bits.
  CpuMultiplier(const CpuEngine& engine, std::vector<Row> rows, u32 bits, Digits digits, Over over);
  void multiply(const Row& decomposed, const std::vector<Output>& outputs) override;

 private:
  struct Product;
  struct Share {
    u64 first;
    u32 count;
  };

  void transform_limbs(Exactness exactness);
  /// Returns whether the results can be trusted.
  bool make_outputs(const Product& product, Share outputs) const;
  Share terms_of(u64 tile) const;
  u32 lefts() const { return static_cast<u32>(rows_.size()) * limbs_.count; }

  const CpuEngine& engine_;
  const Transform& transform_;
  std::vector<Row> rows_;
  u32 bits_;
  Digits digits_;
  Over over_;
  u64 terms_;
  Exactness exactness_{};
  Digits limbs_{};
  std::shared_ptr<u8> memory_;
  std::vector<Spectrum> tiles_;  ///< of the limbs, one for each share of the terms
};

}  // namespace cryptosweep::ring
