#pragma once

#include <omp.h>

#include <exception>

#include "kernels/core/block.hpp"

namespace cryptosweep {

/// The threads that a parallel_for started here would use.
inline u64 free_threads() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

/// Calls work(i) for every i below count, on OpenMP's threads unless already inside them.
/// One of the exceptions thrown, if any, is thrown again here.
template <class Work>
void parallel_for(u64 count, const Work& work) {
  if (count < 2 || free_threads() == 1) {
    for (u64 i = 0; i < count; ++i) work(i);
    return;
  }
  std::exception_ptr failure;
  // Static, so that a thread meets the same buffers again and finds them in its own cache.
#pragma omp parallel for schedule(static)
  for (u64 i = 0; i < count; ++i) {
    try {
      work(i);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cryptosweep
