#pragma once

// Rows and masks as vectors, for the files that are compiled for AVX2 and for no others.

#include <immintrin.h>

#include "kernels/lanes/kernels.hpp"

namespace cryptosweep::lanes {

/// Each lane takes so many limbs of its row, from `first` on.
template <u64 Count>
[[gnu::always_inline]] inline void gather_rows(__m256d* out, const u64* const* rows, u64 first) {
  static_assert(Count % 2 == 0);
  const auto from_first = [&](u64 lane) { return reinterpret_cast<const double*>(rows[lane] + first); };
  const double *const r0 = from_first(0), *const r1 = from_first(1), *const r2 = from_first(2),
                      *const r3 = from_first(3);
#pragma GCC unroll 8
  for (u64 i = 0; i < Count; i += 2) {
    const __m256d even = _mm256_loadu2_m128d(r2 + i, r0 + i);
    const __m256d odd = _mm256_loadu2_m128d(r3 + i, r1 + i);
    out[i] = _mm256_unpacklo_pd(even, odd);
    out[i + 1] = _mm256_unpackhi_pd(even, odd);
  }
}

/// The sign of each lane is its bit of the mask.
[[gnu::always_inline]] inline __m256d signs_of(Mask mask) {
  return _mm256_castsi256_pd(_mm256_sllv_epi64(_mm256_set1_epi64x(mask), _mm256_setr_epi64x(63, 62, 61, 60)));
}

}  // namespace cryptosweep::lanes
