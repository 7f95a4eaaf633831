#pragma once

// Shares work among ranks by their speed, since with equal shares all would wait for the slowest core.

#include <functional>

#include "drivers/harness/world.hpp"

namespace cryptosweep::bfe {

/// Covers [0, items) in rounds, which should take about `seconds` in all. In each, every rank calls work(first, count)
/// once. The ranks' ranges follow each other, and so do the rounds'. A lone rank has one round.
void share_by_speed(const harness::World& world, u64 items, double seconds, const std::function<void(u64, u64)>& work);

}  // namespace cryptosweep::bfe
