#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>

#include "kernels/core/block.hpp"

namespace cryptosweep::ring {

/// Asks for huge pages behind memory that has not been touched yet, if there is enough of it.
inline void prefer_huge_pages(void* memory, u64 bytes) {
  constexpr u64 huge_page = u64{2} << 20;
  constexpr u64 page = 4096;
  if (bytes >= huge_page)
    madvise(static_cast<u8*>(memory) + -reinterpret_cast<std::uintptr_t>(memory) % page, bytes - page, MADV_HUGEPAGE);
}

/// Uninitialized memory that starts on a cache line. A large one asks for huge pages, since a
/// transform writes each chunk of its spectrum to another page.
template <class T>
std::shared_ptr<T> aligned_buffer(u64 count) {
  static constexpr std::align_val_t line{64};
  const u64 bytes = count * sizeof(T);
  void* memory = operator new(bytes, line);
  prefer_huge_pages(memory, bytes);
  return {static_cast<T*>(memory), [](T* given) { operator delete(given, line); }};
}

}  // namespace cryptosweep::ring
