#include "kernels/groups/comb.hpp"

#include <algorithm>

namespace cryptosweep::groups {

double CombShape::cost(double uses) const {
  const auto to_build = static_cast<double>(bits() - spacing) + 1.5 * static_cast<double>(entries());
  return to_build + uses * static_cast<double>(spacing * blocks + spacing - 1);
}

CombShape CombShape::best(u64 bits, double uses, u64 max_entries) {
  bits = std::max(bits, u64{1});
  CombShape best{1, 1, bits};
  for (u64 teeth = 1; teeth <= std::min<u64>(bits, 16); ++teeth)
    for (u64 blocks = 1; blocks <= std::min<u64>(ceil_div(bits, teeth), 64) && blocks << teeth <= max_entries; ++blocks)
      if (const CombShape shape{teeth, blocks, ceil_div(bits, teeth * blocks)}; shape.cost(uses) < best.cost(uses))
        best = shape;
  return best;
}

}  // namespace cryptosweep::groups
