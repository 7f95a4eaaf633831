#pragma once

#include "drivers/bfe/schemes/width.hpp"
#include "kernels/core/parallel.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// Calls work(first, count) on batches that cover [0, slots), on all threads. The batches never depend on the threads.
template <class Work>
void in_batches(u64 slots, u64 batch, const Work& work) {
  parallel_for(ceil_div(slots, batch), [&](u64 i) { work(i * batch, std::min(batch, slots - i * batch)); });
}

/// The same for work whose result does not depend on its batches. The last ones shrink, so that threads end together.
template <class Work>
void in_shrinking_batches(u64 slots, u64 batch, const Work& work) {
  const u64 threads = available_threads();
  const u64 step = batch / 8;
  std::vector<u64> bounds{0};
  while (const u64 left = slots - bounds.back()) {
    const u64 batches_left = std::max(ceil_div(left, batch), 2 * threads - 1);
    bounds.push_back(bounds.back() + std::min(left, step * ceil_div(left, step * batches_left)));
  }
  std::atomic<u64> taken = 0;
  parallel_for(std::min(threads, bounds.size() - 1), [&](u64) {
    for (u64 i = 0; (i = taken++) + 1 < bounds.size();) work(bounds[i], bounds[i + 1] - bounds[i]);
  });
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
