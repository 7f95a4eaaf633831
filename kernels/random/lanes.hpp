#pragma once

// Registers of one, two or four AES blocks behind one vocabulary, only for files named for an instruction set.
// The namespace is unnamed so that the linker never swaps one file's instructions for another's.

#include <immintrin.h>

#include "kernels/core/block.hpp"

namespace cryptosweep {
namespace {

struct Xmm {
  using V = __m128i;
  static constexpr int width = 1;

  static V load(const void* from) { return _mm_loadu_si128(static_cast<const V*>(from)); }
  static void store(void* to, V v) { _mm_storeu_si128(static_cast<V*>(to), v); }
  static V broadcast(const Block& block) { return load(&block); }
  /// Lane l comes from, or goes to, at(l).
  static V gather(const auto& at) { return load(at(0)); }
  static void scatter(const auto& at, V v) { store(at(0), v); }
  /// Lane l goes to the 32 bytes at at(l), `a` first.
  static void scatter_pair(const auto& at, V a, V b) {
    store(at(0), a);
    store(at(0) + 16, b);
  }
  static void gather_pair(const auto& at, V& a, V& b) {
    a = load(at(0));
    b = load(at(0) + 16);
  }
  static V lane_numbers() { return V{}; }

  static V round(V state, V key) { return _mm_aesenc_si128(state, key); }
  static V last_round(V state, V key) { return _mm_aesenclast_si128(state, key); }
  static V shuffle_bytes(V v, V order) { return _mm_shuffle_epi8(v, order); }
  static V swap_halves(V v) { return _mm_shuffle_epi32(v, 0x4e); }
  static V low_halves(V a, V b) { return _mm_unpacklo_epi64(a, b); }
  /// `value` in the 64-bit words where `words` has `bit` set, else zero.
  static V where_set(V words, V bit, V value) { return _mm_cmpeq_epi64(words & bit, bit) & value; }
};

#ifdef __VAES__
struct Ymm {
  using V = __m256i;
  static constexpr int width = 2;

  static V load(const void* from) { return _mm256_loadu_si256(static_cast<const V*>(from)); }
  static void store(void* to, V v) { _mm256_storeu_si256(static_cast<V*>(to), v); }
  static V broadcast(const Block& block) { return _mm256_broadcastsi128_si256(Xmm::load(&block)); }
  static V gather(const auto& at) { return _mm256_set_m128i(Xmm::load(at(1)), Xmm::load(at(0))); }
  static void scatter(const auto& at, V v) {
    Xmm::store(at(0), _mm256_castsi256_si128(v));
    Xmm::store(at(1), _mm256_extracti128_si256(v, 1));
  }
  static void scatter_pair(const auto& at, V a, V b) {
    store(at(0), _mm256_permute2x128_si256(a, b, 0x20));
    store(at(1), _mm256_permute2x128_si256(a, b, 0x31));
  }
  static void gather_pair(const auto& at, V& a, V& b) {
    a = gather(at);
    b = gather([&](int l) { return at(l) + 16; });
  }
  static V lane_numbers() { return V{0, 0, 1, 0}; }

  static V round(V state, V key) { return _mm256_aesenc_epi128(state, key); }
  static V last_round(V state, V key) { return _mm256_aesenclast_epi128(state, key); }
  static V shuffle_bytes(V v, V order) { return _mm256_shuffle_epi8(v, order); }
  static V swap_halves(V v) { return _mm256_shuffle_epi32(v, 0x4e); }
  static V low_halves(V a, V b) { return _mm256_unpacklo_epi64(a, b); }
  static V where_set(V words, V bit, V value) { return _mm256_cmpeq_epi64(words & bit, bit) & value; }
};
#endif

#ifdef __AVX512F__
struct Zmm {
  using V = __m512i;
  static constexpr int width = 4;

  static V load(const void* from) { return _mm512_loadu_si512(from); }
  static void store(void* to, V v) { _mm512_storeu_si512(to, v); }
  static V broadcast(const Block& block) { return _mm512_broadcast_i32x4(Xmm::load(&block)); }
  static V gather(const auto& at) {
    V v = _mm512_castsi128_si512(Xmm::load(at(0)));
    v = _mm512_inserti32x4(v, Xmm::load(at(1)), 1);
    v = _mm512_inserti32x4(v, Xmm::load(at(2)), 2);
    return _mm512_inserti32x4(v, Xmm::load(at(3)), 3);
  }
  static void scatter(const auto& at, V v) {
    Xmm::store(at(0), _mm512_castsi512_si128(v));
    Xmm::store(at(1), _mm512_extracti32x4_epi32(v, 1));
    Xmm::store(at(2), _mm512_extracti32x4_epi32(v, 2));
    Xmm::store(at(3), _mm512_extracti32x4_epi32(v, 3));
  }
  static void scatter_pair(const auto& at, V a, V b) {
    const auto store_halves = [](void* first, void* second, V v) {
      _mm256_storeu_si256(static_cast<__m256i*>(first), _mm512_castsi512_si256(v));
      _mm256_storeu_si256(static_cast<__m256i*>(second), _mm512_extracti64x4_epi64(v, 1));
    };
    store_halves(at(0), at(1), _mm512_permutex2var_epi64(a, V{0, 1, 8, 9, 2, 3, 10, 11}, b));
    store_halves(at(2), at(3), _mm512_permutex2var_epi64(a, V{4, 5, 12, 13, 6, 7, 14, 15}, b));
  }
  static void gather_pair(const auto& at, V& a, V& b) {
    const auto load_halves = [](const void* first, const void* second) {
      const V low = _mm512_castsi256_si512(_mm256_loadu_si256(static_cast<const __m256i*>(first)));
      return _mm512_inserti64x4(low, _mm256_loadu_si256(static_cast<const __m256i*>(second)), 1);
    };
    const V front = load_halves(at(0), at(1));
    const V back = load_halves(at(2), at(3));
    a = _mm512_shuffle_i64x2(front, back, 0x88);
    b = _mm512_shuffle_i64x2(front, back, 0xdd);
  }
  static V lane_numbers() { return V{0, 0, 1, 0, 2, 0, 3, 0}; }

  static V round(V state, V key) { return _mm512_aesenc_epi128(state, key); }
  static V last_round(V state, V key) { return _mm512_aesenclast_epi128(state, key); }
  static V shuffle_bytes(V v, V order) { return _mm512_shuffle_epi8(v, order); }
  static V swap_halves(V v) { return _mm512_shuffle_epi32(v, _MM_PERM_BADC); }
  static V low_halves(V a, V b) { return _mm512_unpacklo_epi64(a, b); }
  static V where_set(V words, V bit, V value) {
    return _mm512_maskz_mov_epi64(_mm512_test_epi64_mask(words, bit), value);
  }
};
#endif

/// Calls step(0) ... step(N - 1) as straight code, so that arrays indexed by it stay in registers.
template <int N>
[[gnu::always_inline]] inline void unrolled(const auto& step) {
#pragma GCC unroll 16
  for (int i = 0; i < N; ++i) step(i);
}

}  // namespace
}  // namespace cryptosweep
