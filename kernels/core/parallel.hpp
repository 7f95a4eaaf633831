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

/// Calls work(i) for every i below count, on OpenMP's threads unless already inside them.
/// One of the exceptions thrown, if any, is thrown again here.
template <class Work>
void parallel_for(u64 count, const Work& work) {
  if (count < 2 || available_threads() == 1) {
    for (u64 i = 0; i < count; ++i) work(i);
    return;
  }
  // A thread starts on its own share, so that it meets the same buffers again and finds them in its
  // cache, and then helps with the shares of slower threads.
  struct alignas(64) Share {
    std::atomic<u64> taken;
  };
  const u64 threads = available_threads();
  std::vector<Share> shares(threads);
  std::exception_ptr failure;
#pragma omp parallel
  try {
    for (u64 turn = 0; turn < threads; ++turn) {
      const u64 s = (omp_get_thread_num() + turn) % threads;
      const u64 first = count * s / threads;
      const u64 size = count * (s + 1) / threads - first;
      // A lone task is left to its owner, provided that OpenMP has started that thread.
      if (turn > 0 && size < 2 && std::cmp_less(s, omp_get_num_threads())) continue;
      for (u64 i = 0; (i = shares[s].taken++) < size;) work(first + i);
    }
  } catch (...) {
#pragma omp critical
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cryptosweep
