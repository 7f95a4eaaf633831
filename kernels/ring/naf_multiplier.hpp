#pragma once

#include "kernels/ring/cpu_engine.hpp"
#include "kernels/ring/naf_transform.hpp"

namespace cryptosweep::ring {

/// The digit-matrix product for the non-adjacent form, where the k (k + 2) transforms of digits and their products are
/// nearly all of a gate. A table does a transform's first levels, and Winograd's inner product halves the products.
/// It has the limbs and the check of Exactness::checked. CpuMultiplier is its plain twin, and takes over if that fails.
class NafMultiplier final : public Multiplier {
 public:
  NafMultiplier(const CpuEngine& engine, const NafTransform& transform, std::vector<Row> rows, Digits digits);
  void multiply(const Row& decomposed, const std::vector<Output>& outputs) override;
  /// The same, but returns false where `multiply` would turn to CpuMultiplier.
  bool try_multiply(const Row& decomposed, const std::vector<Output>& outputs) const;

 private:
  /// Some of the terms. They are numbered as forward_digit's bits.
  struct Tile {
    u32 first_bit;
    u32 pairs;
    Spectrum limbs;
  };

  void transform_limbs(const Tile& tile, u32 term, u32 row) const;
  /// For the columns from number `first` on. Returns whether the results can be trusted.
  bool make_outputs(const Row& columns, u64 first, const std::vector<Recombination>& jobs) const;

  const CpuEngine& engine_;
  const NafTransform& transform_;
  std::vector<Row> rows_;
  Digits digits_;
  Digits limbs_{};
  u32 lefts_ = 0;  ///< the limbs of all rows
  std::shared_ptr<u8> memory_;
  std::vector<Tile> tiles_;
  Spectrum start_{};  ///< the negative of all tiles' excess
};

}  // namespace cryptosweep::ring
