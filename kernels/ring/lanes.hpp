#pragma once

// The compiler's vectors, with one lane as the plain number. Instructions are named only where the
// compiler would choose slower ones, and each has the general form beside it.

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "kernels/core/block.hpp"
#include "kernels/core/host_device.hpp"

namespace cryptosweep::ring {

template <class Scalar, u32 Lanes>
struct VectorOf;
template <class Scalar>
struct VectorOf<Scalar, 1> {
  using Type = Scalar;
};
#ifndef __CUDACC__
template <class Scalar, u32 Lanes>
struct VectorOf {
  using Type [[gnu::vector_size(Lanes * sizeof(Scalar))]] = Scalar;
};
#endif
template <class Scalar, u32 Lanes>
using Vector = typename VectorOf<Scalar, Lanes>::Type;

// A plain number is moved as itself, because a GPU would copy it byte by byte.

template <class Value, class From>
CRYPTOSWEEP_HOST_DEVICE Value load(const From* from) {
  if constexpr (std::is_same_v<Value, From>) {
    return *from;
  } else {
    Value value;
    memcpy(&value, from, sizeof value);
    return value;
  }
}

template <class To, class Value>
CRYPTOSWEEP_HOST_DEVICE void store(To* to, const Value& value) {
  if constexpr (std::is_same_v<To, Value>)
    *to = value;
  else
    memcpy(to, &value, sizeof value);
}

template <class To, class From>
CRYPTOSWEEP_HOST_DEVICE To converted(From from) {
#ifndef __CUDACC__
  if constexpr (!std::is_arithmetic_v<From>)
    return __builtin_convertvector(from, To);
  else
#endif
    return static_cast<To>(from);
}

template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE Vector<double, Lanes> to_doubles(Vector<i32, Lanes> x) {
#ifdef __AVX2__
  if constexpr (Lanes == 4) return _mm256_cvtepi32_pd((__m128i)x);
#endif
#ifdef __AVX512F__
  if constexpr (Lanes == 8) return _mm512_maskz_cvtepi32_pd(0xff, (__m256i)x);
#endif
  return converted<Vector<double, Lanes>>(x);
}

template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE Vector<i64, Lanes> widened(Vector<u32, Lanes> x) {
#ifdef __AVX2__
  if constexpr (Lanes == 4) return (Vector<i64, Lanes>)_mm256_cvtepu32_epi64((__m128i)x);
#endif
#ifdef __AVX512F__
  if constexpr (Lanes == 8) return (Vector<i64, Lanes>)_mm512_maskz_cvtepu32_epi64(0xff, (__m256i)x);
#endif
  return converted<Vector<i64, Lanes>>(x);
}

template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE Vector<u32, Lanes> low_words(Vector<i64, Lanes> x) {
#ifdef __AVX2__
  if constexpr (Lanes == 4)
    return (Vector<u32, Lanes>)_mm_shuffle_ps(_mm256_castps256_ps128((__m256)x), _mm256_extractf128_ps((__m256)x, 1),
                                              0x88);
#endif
  return converted<Vector<u32, Lanes>>(x);
}

/// The low 32 bits of each lane, as a signed number, times `factor`.
template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE Vector<i64, Lanes> signed_product(Vector<i64, Lanes> x, i32 factor) {
#ifdef __AVX2__
  if constexpr (Lanes == 4) return (Vector<i64, Lanes>)_mm256_mul_epi32((__m256i)x, _mm256_set1_epi32(factor));
#endif
#ifdef __AVX512F__
  if constexpr (Lanes == 8)
    return (Vector<i64, Lanes>)_mm512_maskz_mul_epi32(0xff, (__m512i)x, _mm512_set1_epi32(factor));
#endif
  return (x << 32 >> 32) * i64{factor};
}

template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE bool any_above(Vector<double, Lanes> x, double limit) {
#ifdef __AVX2__
  if constexpr (Lanes == 4) return _mm256_movemask_pd((__m256d)(x > limit)) != 0;
#endif
#ifdef __AVX512F__
  if constexpr (Lanes == 8) return _mm512_cmp_pd_mask(x, _mm512_set1_pd(limit), _CMP_GT_OQ) != 0;
#endif
  bool found = false;
  for (u32 lane = 0; lane < Lanes; ++lane) found |= load<double>(reinterpret_cast<const u8*>(&x) + 8 * lane) > limit;
  return found;
}

}  // namespace cryptosweep::ring
