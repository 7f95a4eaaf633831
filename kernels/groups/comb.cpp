#include "kernels/groups/comb.hpp"

#include <algorithm>

namespace cryptosweep::groups {

double CombShape::cost(double uses) const {
  const auto to_build = static_cast<double>(bits() - spacing) + 1.5 * static_cast<double>(entries());
  return to_build + uses * static_cast<double>(spacing * blocks + spacing - 1);
}

CombShape CombShape::cheapest(u64 bits, const std::function<double(CombShape)>& cost) {
  bits = std::max(bits, u64{1});
  CombShape best{1, 1, bits};
  double least = cost(best);
  for (u64 teeth = 1; teeth <= std::min<u64>(bits, 16); ++teeth)
    for (u64 blocks = 1; blocks <= std::min<u64>(ceil_div(bits, teeth), 64); ++blocks) {
      const CombShape shape{teeth, blocks, ceil_div(bits, teeth * blocks)};
      if (shape.bits() - teeth * shape.spacing >= bits) continue;  // a block would be idle
      if (const double own = cost(shape); own < least) best = shape, least = own;
    }
  return best;
}

CombShape CombShape::best(u64 bits, double uses, u64 max_entries) {
  return cheapest(bits, [&](CombShape shape) { return shape.entries() <= max_entries ? shape.cost(uses) : too_large; });
}

}  // namespace cryptosweep::groups
