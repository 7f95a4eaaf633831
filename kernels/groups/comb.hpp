#pragma once

#include <functional>
#include <limits>

#include "kernels/core/secrets.hpp"
#include "kernels/groups/group.hpp"

namespace cryptosweep::groups {

/// What a table is for. It gets the shape that is cheapest to build and to use that often, and is not built at all
/// unless those uses repay it.
struct TablePlan {
  u64 uses;
  u64 max_entries;
  u64 at_once = 1;  ///< the multiples of its base in one use
};

/// Lim and Lee's table. Bit (block * teeth + tooth) * spacing + step of a scalar is read in that step,
/// and one entry stands for all the teeth of a block.
struct CombShape {
  static constexpr double too_large = std::numeric_limits<double>::infinity();
  static CombShape cheapest(u64 bits, const std::function<double(CombShape)>& cost);
  /// The shape that is cheapest to build and use that often, within so many entries.
  static CombShape best(u64 bits, double uses, u64 max_entries);

  u64 entries() const { return blocks << teeth; }
  u64 bits() const { return teeth * blocks * spacing; }
  /// The cost of building the table and using it that often, in additions and doublings.
  double cost(double uses) const;

  bool operator==(const CombShape&) const = default;

  u64 teeth;
  u64 blocks;
  u64 spacing;
};

template <Group G>
class Comb {
  using Element = typename G::Element;

 public:
  Comb(const G& group, Element base, CombShape shape)
      : group_(group), shape_(shape), table_(shape.entries(), group.zero()) {
    for (u64 place = 0; place < shape.blocks * shape.teeth; ++place) {
      for (u64 step = 0; place > 0 && step < shape.spacing; ++step) group.twice(base, base);
      Element* const block = &table_[place / shape.teeth << shape.teeth];
      const u64 tooth = u64{1} << place % shape.teeth;
      block[tooth] = base;
      for (u64 lower = 1; lower < tooth; ++lower) group.add(block[tooth + lower], block[lower], base);
    }
    group.normalize(table_);
  }

  u64 bits() const { return shape_.bits(); }

  /// k times the base, for a k of at most bits() bits.
  Element times(Words k) const {
    Sum sum(group_);
    for (u64 step = shape_.spacing; step-- > 0;) {
      sum.twice();
      for (u64 block = 0, bit = step; block < shape_.blocks; ++block) {
        u64 digit = 0;
        for (u64 tooth = 0; tooth < shape_.teeth; ++tooth, bit += shape_.spacing) digit |= bit_of(k, bit) << tooth;
        if (digit != 0) sum.add(table_[(block << shape_.teeth) + digit]);
      }
    }
    return sum.take();
  }

 private:
  G group_;
  CombShape shape_;
  SecretVector<Element> table_;
};

}  // namespace cryptosweep::groups
