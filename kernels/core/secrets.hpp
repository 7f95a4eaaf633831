#pragma once

// Erasing secrets, for the schemes whose point is that some are gone.

#include <cstring>
#include <memory>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep {

/// Zeroes a value that owns no memory.
template <class T>
void wipe(T& secret) {
  explicit_bzero(&secret, sizeof secret);
}

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class Other>
  WipingAllocator(const WipingAllocator<Other>&) {}
  bool operator==(const WipingAllocator&) const = default;

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* values, std::size_t count) {
    explicit_bzero(values, count * sizeof(T));
    std::allocator<T>().deallocate(values, count);
  }
};

/// A vector that wipes all the memory that it frees.
template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

/// Wipes what finished calls have left below the caller's frame.
template <u64 Bytes>
[[gnu::noinline]] void wipe_stack() {
  u8 dead[Bytes];
  wipe(dead);
}

/// Wipes the stacks of all of OpenMP's threads, deeper than the batches in vector lanes go.
inline void wipe_stacks() {
#pragma omp parallel
  wipe_stack<u64{1} << 20>();
}

}  // namespace cryptosweep
