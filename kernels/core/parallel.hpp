#pragma once

#include <omp.h>

#include <atomic>
#include <exception>
#include <utility>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep {

/// The threads that a parallel_for started here would use.
inline u64 available_threads() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

/// The threaded half of parallel_for, compiled once for all loops: call(work, i) for every i below count.
void share_among_threads(u64 count, const void* work, void (*call)(const void* work, u64 i));

/// Calls work(i) for every i below count, on OpenMP's threads unless already inside them.
/// One of the exceptions thrown, if any, is thrown again here.
template <class Work>
void parallel_for(u64 count, const Work& work) {
  if (count < 2 || available_threads() == 1) {
    for (u64 i = 0; i < count; ++i) work(i);
    return;
  }
  share_among_threads(count, &work, [](const void* erased, u64 i) { (*static_cast<const Work*>(erased))(i); });
}

}  // namespace cryptosweep
