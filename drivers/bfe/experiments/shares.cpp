#include "drivers/bfe/experiments/shares.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

namespace cryptosweep::bfe {

void share_by_speed(const harness::World& world, u64 items, double seconds, const std::function<void(u64, u64)>& work) {
  // Each round ends with a wait, for the last thread and the last rank.
  constexpr double shortest_round = 0.05;
  const double max_rounds = world.size() == 1 ? 1 : 16;
  const auto rounds = static_cast<u64>(std::clamp(world.max(seconds) / shortest_round, 1.0, max_rounds));

  std::vector<u64> speeds(world.size(), 1);  // in items a second, as integers so that all ranks agree on the bounds
  for (u64 round = 0; round < rounds; ++round) {
    const u64 start = items * round / rounds;
    const u64 size = items * (round + 1) / rounds - start;
    const auto sum_below = [&](u64 rank) { return std::reduce(speeds.data(), speeds.data() + rank); };
    const auto bound = [&](u64 rank) {
      return static_cast<u64>(u128{size} * sum_below(rank) / sum_below(world.size()));
    };
    const u64 count = bound(world.rank() + 1) - bound(world.rank());
    const auto began = std::chrono::steady_clock::now();
    work(start + bound(world.rank()), count);
    if (round + 1 == rounds) return;

    const auto nanoseconds = (std::chrono::steady_clock::now() - began) / std::chrono::nanoseconds(1);
    const u64 speed = 1 + static_cast<u64>(u128{count} * 1'000'000'000 / (1 + nanoseconds));
    // The mean keeps one interruption from costing a second round.
    speeds = world.gather(std::vector{round == 0 ? speed : std::midpoint(speed, speeds[world.rank()])});
  }
}

}  // namespace cryptosweep::bfe
