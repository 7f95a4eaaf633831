#pragma once

#include "drivers/bfe/schemes/width.hpp"
#include "kernels/core/parallel.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// Calls work(first, count) on batches that cover [0, slots), on all threads. The batches never depend on the threads.
template <class Work>
void in_batches(u64 slots, u64 batch, const Work& work) {
  parallel_for(ceil_div(slots, batch), [&](u64 i) { work(i * batch, std::min(batch, slots - i * batch)); });
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
