#pragma once

// Arithmetic modulo a prime p below 2^50, on integers that doubles hold exactly (van der Hoeven, Lecerf and
// Quintin, 2016). Sizes in the comments are multiples of p. A product of k and 1/2 needs k <= 4, and has a size
// of at most 1/2 + k/8; a sum is exact up to 8.

#include <utility>

#include "kernels/ring/lanes.hpp"
#include "kernels/ring/word_kernels.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 Lanes>
class WordLanes {
  using Reals = Vector<double, Lanes>;
  using Words = Vector<u64, Lanes>;
  static constexpr u32 lane_levels = std::countr_zero(Lanes);
  static constexpr auto each_lane = std::make_integer_sequence<u32, Lanes>();
  /// The last levels run on pairs of vectors, several at once to hide their latency.
  static constexpr u64 pair = u64{2} * Lanes;
  static constexpr u64 pairs_at_once = Lanes == 8 ? 4 : 2;
  static constexpr u64 fits_first_cache = 2048;
  static constexpr double round_magic = 0x1.8p52;

  explicit WordLanes(WordModulus modulus) : p_(all(modulus.p)), reciprocal_(all(modulus.reciprocal)) {}

  static CRYPTOSWEEP_HOST_DEVICE Reals all(double x) { return x - Reals{}; }
  static CRYPTOSWEEP_HOST_DEVICE Reals get(const double* at) { return load<Reals>(at); }

  /// a b + c. The vector back ends round once, and rely on it.
  static CRYPTOSWEEP_HOST_DEVICE Reals fused(Reals a, Reals b, Reals c) {
#ifdef __AVX512F__
    if constexpr (Lanes == 8) return _mm512_fmadd_pd(a, b, c);
#endif
#ifdef __AVX2__
    if constexpr (Lanes == 4) return _mm256_fmadd_pd(a, b, c);
#endif
    return a * b + c;
  }
  CRYPTOSWEEP_HOST_DEVICE Reals quotient(Reals x) const {
    return fused(x, reciprocal_, all(round_magic)) - round_magic;
  }
  CRYPTOSWEEP_HOST_DEVICE Reals reduced(Reals x) const { return fused(-quotient(x), p_, x); }
  CRYPTOSWEEP_HOST_DEVICE Reals positive(Reals x) const { return x < 0 ? x + p_ : x; }
  CRYPTOSWEEP_HOST_DEVICE Reals times(Reals a, Reals b) const {
    const Reals high = a * b;
    if constexpr (Lanes == 1) {
      const auto word = [](double x) { return static_cast<u64>(static_cast<i64>(x)); };
      return reduced(static_cast<double>(static_cast<i64>(word(a) * word(b) - word(quotient(high)) * word(p_))));
    } else {
      return reduced(high) + fused(a, b, -high);
    }
  }

  CRYPTOSWEEP_HOST_DEVICE void split(Reals& a, Reals& b, Reals w) const {
    const Reals product = times(b, w);
    b = a - product;
    a += product;
  }
  CRYPTOSWEEP_HOST_DEVICE void merge(Reals& a, Reals& b, Reals w) const {
    const Reals difference = a - b;
    a += b;
    b = times(difference, w);
  }

  /// Interleaves a and b, which turns the bits of every point's place one to the left.
  template <u32... I>
  static CRYPTOSWEEP_HOST_DEVICE void zip(Reals& a, Reals& b, std::integer_sequence<u32, I...>) {
    if constexpr (Lanes > 1) {
      const Reals first = __builtin_shufflevector(a, b, (I / 2 + I % 2 * Lanes)...);
      b = __builtin_shufflevector(a, b, (Lanes / 2 + I / 2 + I % 2 * Lanes)...);
      a = first;
    }
  }
  template <u32... I>
  static CRYPTOSWEEP_HOST_DEVICE void unzip(Reals& a, Reals& b, std::integer_sequence<u32, I...>) {
    if constexpr (Lanes > 1) {
      const Reals first = __builtin_shufflevector(a, b, (2 * I)...);
      b = __builtin_shufflevector(a, b, (2 * I + 1)...);
      a = first;
    }
  }
  /// After `level` zips, lane i of a pair is in the descendant i mod 2^level of its node.
  static CRYPTOSWEEP_HOST_DEVICE Reals twiddles(const double* w, u64 node, u32 level) {
    w += node << level;
#ifdef __AVX512F__
    if constexpr (Lanes == 8) {
      if (level == 1) return _mm512_maskz_broadcast_f64x2(0xff, _mm_loadu_pd(w));
      if (level == 2) return _mm512_maskz_broadcast_f64x4(0xff, _mm256_loadu_pd(w));
    }
#endif
#ifdef __AVX2__
    if constexpr (Lanes == 4)
      if (level == 1) return _mm256_set_m128d(_mm_loadu_pd(w), _mm_loadu_pd(w));
#endif
    return level == 0 ? all(*w) : get(w);
  }

  /// Sizes stay below 2.2.
  CRYPTOSWEEP_HOST_DEVICE void split_in_four(const double* w, double* x, u64 n, u64 node) const {
    const Reals own = all(w[node]), left = all(w[2 * node]), right = all(w[2 * node + 1]);
    const u64 part = n / 4;
    for (double* at = x; at < x + part; at += Lanes) {
      Reals a = reduced(get(at)), b = get(at + part), c = get(at + 2 * part), d = get(at + 3 * part);
      split(a, c, own);
      split(b, d, own);
      split(a, b, left);
      split(c, d, right);
      store(at, a), store(at + part, b), store(at + 2 * part, c), store(at + 3 * part, d);
    }
  }
  /// Sizes stay below 1.
  CRYPTOSWEEP_HOST_DEVICE void merge_four(const double* w, double* x, u64 n, u64 node) const {
    const Reals own = all(w[node]), left = all(w[2 * node]), right = all(w[2 * node + 1]);
    const u64 part = n / 4;
    for (double* at = x; at < x + part; at += Lanes) {
      Reals a = get(at), b = get(at + part), c = get(at + 2 * part), d = get(at + 3 * part);
      merge(a, b, left);
      merge(c, d, right);
      merge(a, c, own);
      merge(b, d, own);
      store(at, reduced(a)), store(at + part, reduced(b)), store(at + 2 * part, c), store(at + 3 * part, d);
    }
  }

  CRYPTOSWEEP_HOST_DEVICE void split_pairs(const double* w, double* x, u64 node) const {
    Reals v[2 * pairs_at_once];
#pragma GCC unroll 8
    for (u64 i = 0; i < 2 * pairs_at_once; ++i) v[i] = i % 2 == 0 ? reduced(get(x + i * Lanes)) : get(x + i * Lanes);
#pragma GCC unroll 4
    for (u32 level = 0; level <= lane_levels; ++level)
#pragma GCC unroll 4
      for (u64 i = 0; i < pairs_at_once; ++i) {
        split(v[2 * i], v[2 * i + 1], twiddles(w, node + i, level));
        zip(v[2 * i], v[2 * i + 1], each_lane);
      }
#pragma GCC unroll 8
    for (u64 i = 0; i < 2 * pairs_at_once; ++i) store(x + i * Lanes, reduced(v[i]));
  }
  CRYPTOSWEEP_HOST_DEVICE void merge_pairs(const double* w, double* x, u64 node) const {
    Reals v[2 * pairs_at_once];
#pragma GCC unroll 8
    for (u64 i = 0; i < 2 * pairs_at_once; ++i) v[i] = get(x + i * Lanes);
#pragma GCC unroll 4
    for (u32 done = 0; done <= lane_levels; ++done)
#pragma GCC unroll 4
      for (u64 i = 0; i < pairs_at_once; ++i) {
        unzip(v[2 * i], v[2 * i + 1], each_lane);
        merge(v[2 * i], v[2 * i + 1], twiddles(w, node + i, lane_levels - done));
        if (done % 2 == 1 || done == lane_levels) v[2 * i] = reduced(v[2 * i]);
      }
#pragma GCC unroll 8
    for (u64 i = 0; i < 2 * pairs_at_once; ++i) store(x + i * Lanes, v[i]);
  }

  static bool has_odd_level(u64 n) { return std::countr_zero(n / pair) % 2 == 1; }

  static void forward(WordModulus modulus, const double* w, double* x, u64 n, u64 node) {
    const WordLanes ring(modulus);
    if (n > fits_first_cache) {
      ring.split_in_four(w, x, n, node);
      for (u64 i = 0; i < 4; ++i) forward(modulus, w, x + i * (n / 4), n / 4, 4 * node + i);
      return;
    }
    u64 blocks = 1;
    if (has_odd_level(n)) {
      blocks = 2;
      for (double* at = x; at < x + n / 2; at += Lanes) {
        Reals a = ring.reduced(get(at)), b = get(at + n / 2);
        ring.split(a, b, all(w[node]));
        store(at, a), store(at + n / 2, b);
      }
    }
    for (u64 size = n / blocks; size > pair; size /= 4, blocks *= 4)
      for (u64 i = 0; i < blocks; ++i) ring.split_in_four(w, x + i * size, size, node * blocks + i);
    for (u64 i = 0; i < blocks; i += pairs_at_once) ring.split_pairs(w, x + i * pair, node * blocks + i);
  }

  static void inverse(WordModulus modulus, const double* w, double* x, u64 n, u64 node) {
    const WordLanes ring(modulus);
    if (n > fits_first_cache) {
      for (u64 i = 0; i < 4; ++i) inverse(modulus, w, x + i * (n / 4), n / 4, 4 * node + i);
      ring.merge_four(w, x, n, node);
      return;
    }
    for (u64 i = 0; i < n / pair; i += pairs_at_once) ring.merge_pairs(w, x + i * pair, node * (n / pair) + i);
    for (u64 size = 4 * pair, blocks = n / size; blocks > 0; size *= 4, blocks /= 4)
      for (u64 i = 0; i < blocks; ++i) ring.merge_four(w, x + i * size, size, node * blocks + i);
    if (has_odd_level(n))
      for (double* at = x; at < x + n / 2; at += Lanes) {
        Reals a = get(at), b = get(at + n / 2);
        ring.merge(a, b, all(w[node]));
        store(at, ring.reduced(a)), store(at + n / 2, b);
      }
  }

  static void multiply(WordModulus modulus, const double* a, const double* b, bool adds, double* out, u64 n) {
    const WordLanes ring(modulus);
    for (u64 i = 0; i < n; i += Lanes) {
      const Reals product = ring.times(get(a + i), get(b + i));
      store(out + i, adds ? ring.reduced(product + get(out + i)) : product);
    }
  }

  static void combine(WordModulus modulus, const WeightedRow* terms, u64 count, double* out, u64 n) {
    const WordLanes ring(modulus);
    for (u64 i = 0; i < n; i += u64{4} * Lanes) {
      Reals sums[4]{};
      for (u64 t = 0; t < count; ++t) {
        const auto [row, weight] = terms[t];
#pragma GCC unroll 4
        for (u64 v = 0; v < 4; ++v) {
          const Reals x = get(row + i + v * Lanes);
          if (t % 4 == 3) sums[v] = ring.reduced(sums[v]);
          sums[v] += weight == 1 && t == 0 ? x : ring.times(x, all(weight));
        }
      }
#pragma GCC unroll 4
      for (u64 v = 0; v < 4; ++v) store(out + i + v * Lanes, ring.positive(ring.reduced(sums[v])));
    }
  }

  static CRYPTOSWEEP_HOST_DEVICE Words get_packed(const u8* at) {
#ifdef __AVX512F__
    if constexpr (Lanes == 8) {
      constexpr u64 three = 0x0003'0003'0003;
      const Words places = 0x0002'0001'0000 + Words{0, 1, 2, 3, 4, 5, 6, 7} * three;
      return (Words)_mm512_maskz_permutexvar_epi16(0x77777777, (__m512i)places, _mm512_maskz_loadu_epi64(0x3f, at));
    }
#endif
#ifdef __AVX2__
    if constexpr (Lanes == 4) {
      const __m256i halves = _mm256_set_m128i(load<__m128i>(at + 8), load<__m128i>(at));
      const Words places{0x8080'0504'0302'0100, 0x8080'0b0a'0908'0706, 0x8080'0908'0706'0504, 0x8080'0f0e'0d0c'0b0a};
      return (Words)_mm256_shuffle_epi8(halves, (__m256i)places);
    }
#endif
    return (load<u32>(at) | u64{load<std::uint16_t>(at + 4)} << 32) - Words{};
  }
  static CRYPTOSWEEP_HOST_DEVICE void put_packed(u8* at, Words x) {
#ifdef __AVX512F__
    if constexpr (Lanes == 8) {
      constexpr u64 sixteen = 0x0010'0010'0010'0010;
      constexpr u64 a = 0x0004'0002'0001'0000, b = 0x0009'0008'0006'0005, c = 0x000e'000d'000c'000a;
      const Words places{a, b, c, a + sixteen, b + sixteen, c + sixteen, 0, 0};
      return _mm512_mask_storeu_epi64(at, 0x3f, _mm512_permutexvar_epi16((__m512i)places, (__m512i)x));
    }
#endif
    for (u64 i = 0; i < Lanes; ++i) memcpy(at + 6 * i, reinterpret_cast<const u8*>(&x) + 8 * i, 6);
  }

  // From 2^52 on, the low bits of a double are those of an integer.
  static void pack(WordModulus modulus, const double* x, u8* out, u64 n) {
    const WordLanes ring(modulus);
    for (u64 i = 0; i < n; i += Lanes)
      put_packed(out + 6 * i, std::bit_cast<Words>(ring.positive(get(x + i)) + 0x1p52));
  }
  static bool unpack(WordModulus modulus, const u8* in, double offset, double* x, u64 n) {
    Words is_below = ~Words{};
    for (u64 i = 0; i < n; i += Lanes) {
      const Reals value = std::bit_cast<Reals>(get_packed(in + 6 * i) | std::bit_cast<u64>(0x1p52)) - (0x1p52 - offset);
      is_below &= std::bit_cast<Words>(value - modulus.p);
      store(x + i, value);
    }
    return !any_above<Lanes>(std::bit_cast<Reals>((is_below & u64{1} << 63) | std::bit_cast<u64>(1.0)), 0);
  }

  Reals p_;
  Reals reciprocal_;

 public:
  static constexpr WordKernels cpu_kernels{forward, inverse, multiply, combine, pack, unpack};
};

}  // namespace
}  // namespace cryptosweep::ring
