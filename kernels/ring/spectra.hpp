#pragma once

// Memory for the spectra of the CPU's products.

#include "kernels/ring/buffer.hpp"
#include "kernels/ring/transform.hpp"

namespace cryptosweep::ring {

/// The calling thread's own memory, valid until its next call.
inline u8* scratch(u64 bytes) {
  thread_local std::shared_ptr<u8> memory;
  thread_local u64 size = 0;
  if (bytes > size) {
    memory = aligned_buffer<u8>(bytes);
    size = bytes;
  }
  return memory.get();
}

/// Spectra whose chunks are interleaved. An odd line between chunks spreads them over the cache's sets.
struct Interleaved {
  template <class AnyTransform>
  Interleaved(const AnyTransform& transform, u64 spectra)
      : stride(spectra * transform.chunk_bytes() + 64),
        bytes(stride * (transform.spectrum_bytes() / transform.chunk_bytes())) {}

  u64 stride;
  u64 bytes;
};

template <class AnyTransform>
Spectrum member(const AnyTransform& transform, Spectrum all, u64 index) {
  return {all.first_chunk + index * transform.chunk_bytes(), all.stride};
}

}  // namespace cryptosweep::ring
