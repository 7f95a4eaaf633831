#include "kernels/groups/baby_steps.hpp"

#include <utility>

#include "kernels/core/errors.hpp"

namespace cryptosweep::groups {

void BabySteps::reserve(u64 steps) {
  require(steps <= max_steps, "a logarithm's table has at most ", max_steps, " entries");
  const u64 wanted = std::bit_ceil(steps + steps / 2 + 2);
  if (wanted <= slots_.size()) return;
  shift_ = 64 - std::countr_zero(wanted);
  for (const u64 entry : std::exchange(slots_, std::vector<u64>(wanted)))
    if (entry != 0) insert(entry);
}

void BabySteps::insert(u64 entry) {
  u64 slot = entry >> shift_;
  while (slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
  slots_[slot] = entry;
}

}  // namespace cryptosweep::groups
