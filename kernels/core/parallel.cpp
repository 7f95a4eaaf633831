#include "kernels/core/parallel.hpp"

namespace cryptosweep {

void share_among_threads(u64 count, const void* work, void (*call)(const void* work, u64 i)) {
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
      for (u64 i = 0; (i = shares[s].taken++) < size;) call(work, first + i);
    }
  } catch (...) {
#pragma omp critical
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cryptosweep
