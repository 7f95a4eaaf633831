#pragma once

#include <optional>

#include "kernels/groups/comb.hpp"
#include "kernels/lanes/batch_curve.hpp"

namespace cryptosweep::groups {

/// A comb for the batches of kernels/lanes, whose twin is Comb. Every tooth counts as 1 or -1, so it needs half as many
/// entries. Scalars may be negative, and their bits() are at most the comb's. The table is wiped at the end.
class LaneComb {
 public:
  /// Whether it is quicker than a Comb for so many multiples at once. The curve may be null.
  static bool suits(const lanes::BatchCurve* curve, u64 count) {
    return curve != nullptr && (curve->good_batch() == curve->lanes() || count >= curve->good_batch());
  }
  /// The shape that the plan gives each of so many bases, which are used together, or none if no table repays its cost.
  static std::optional<CombShape> planned(const lanes::BatchCurve& curve, u64 bases, u64 bits, const TablePlan& plan);
  static std::vector<LaneComb> of_each(const lanes::BatchCurve& curve, lanes::ConstOuterPoints bases, CombShape shape);

  const lanes::BatchCurve& curve() const { return *curve_; }
  const CombShape& shape() const { return shape_; }

  /// sums[i] += ks[i] times the base of combs[i], normalized. One comb, or one scalar, may stand for all. The combs
  /// have one curve and one shape.
  static void add_multiples(std::span<const LaneComb* const> combs, const lanes::ScalarList& ks,
                            lanes::OuterPoints sums);
  /// For a lone multiple the lanes share the blocks. It is the sum of these points, of which each lane gives one.
  void shares_of_multiple(const lanes::ScalarList& ks, u64 i, lanes::OuterPoints shares) const;

 private:
  LaneComb(const lanes::BatchCurve& curve, CombShape shape);

  u64 entries_in_block() const { return u64{1} << (shape_.teeth - 1); }
  u64* entry(u64 block, u64 index) { return rows_[1 + block * entries_in_block() + index]; }
  static void fill(std::span<LaneComb> combs, lanes::ConstOuterPoints bases);

  i64 digit(const lanes::ScalarList& ks, u64 i, u64 block, u64 step) const;
  lanes::Summand summand(i64 digit, u64 block) const;
  /// The digits of an even scalar are those of the next one, and this makes up for that.
  lanes::Summand correction(const lanes::ScalarList& ks, u64 i) const;

  const lanes::BatchCurve* curve_;
  CombShape shape_;
  lanes::PointRows rows_;  ///< the base, and then the blocks
};

}  // namespace cryptosweep::groups
