#pragma once

// Arithmetic modulo a prime p below 2^50, on integers that doubles hold exactly (van der Hoeven, Lecerf and
// Quintin, 2016). Sizes in the comments are multiples of p. A sum is exact up to 8. A product of k and 1/2 has
// a size of at most
//   1/2          in one lane;
//   1/2 + 3k/16  in four lanes, or 1/2 + k/8 if it is by a Factor;
//   1/2 + k/8    in eight lanes, where it needs k <= 4.
//
// A product is a long chain of steps, and a CPU overlaps only those of a short loop. So a pass over the cached points
// does two levels at most, and one where it must also shuffle lanes.

#include <utility>

#include "kernels/ring/lanes.hpp"
#include "kernels/ring/word_kernels.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 Lanes>
class WordLanes {
  using Reals = Vector<double, Lanes>;
  using Words = Vector<u64, Lanes>;
  static constexpr auto each_lane = std::make_integer_sequence<u32, Lanes>();
  static constexpr u64 pair = u64{2} * Lanes;
  static constexpr u64 quartet = u64{4} * Lanes;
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
  /// The integer nearest to a b. Rounding takes Intel's AVX-512 a step more than adding round_magic does.
  static CRYPTOSWEEP_HOST_DEVICE Reals rounded(Reals a, Reals b) {
#ifdef __AVX2__
    if constexpr (Lanes == 4) return _mm256_round_pd(a * b, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#endif
    return fused(a, b, all(round_magic)) - round_magic;
  }
  CRYPTOSWEEP_HOST_DEVICE Reals reduced(Reals x) const { return fused(-rounded(x, reciprocal_), p_, x); }
  CRYPTOSWEEP_HOST_DEVICE Reals positive(Reals x) const { return x < 0 ? x + p_ : x; }
  /// a b - q p, for a q close to a b / p.
  CRYPTOSWEEP_HOST_DEVICE Reals remainder(Reals a, Reals b, Reals q) const {
    if constexpr (Lanes == 1) {
      const auto word = [](double x) { return static_cast<u64>(static_cast<i64>(x)); };
      return reduced(static_cast<double>(static_cast<i64>(word(a) * word(b) - word(q) * word(p_))));
    } else {
      const Reals high = a * b;
      return fused(-q, p_, high) + fused(a, b, -high);
    }
  }
  CRYPTOSWEEP_HOST_DEVICE Reals times(Reals a, Reals b) const { return remainder(a, b, rounded(a * b, reciprocal_)); }

  /// A twiddle that serves many products. With w/p at hand, their quotients need not wait for them.
  struct Factor {
    Reals w;
    Reals w_over_p;
  };
  CRYPTOSWEEP_HOST_DEVICE Factor factor_of(double w) const { return {all(w), w / p_}; }
  CRYPTOSWEEP_HOST_DEVICE Reals times(Reals a, Factor b) const { return remainder(a, b.w, rounded(a, b.w_over_p)); }

  CRYPTOSWEEP_HOST_DEVICE void split(Reals& a, Reals& b, auto w) const {
    const Reals product = times(b, w);
    b = a - product;
    a += product;
  }
  CRYPTOSWEEP_HOST_DEVICE void merge(Reals& a, Reals& b, auto w) const {
    const Reals difference = a - b;
    a += b;
    b = times(difference, w);
  }

  /// Two levels on four vectors that lie `part` apart. Sizes stay below 2.2, or end below 2.5 at 3k/16.
  CRYPTOSWEEP_HOST_DEVICE void split_in_four(double* at, u64 part, auto own, auto left, auto right) const {
    Reals a = reduced(get(at)), b = get(at + part), c = get(at + 2 * part), d = get(at + 3 * part);
    split(b, d, own);
    split(a, c, own);
    split(a, b, left);
    split(c, d, right);
    store(at, a), store(at + part, b), store(at + 2 * part, c), store(at + 3 * part, d);
  }
  /// Undoes split_in_four. Sizes stay below 2, and at most 1 in eight lanes. At 3k/16 they must start below 4/3.
  CRYPTOSWEEP_HOST_DEVICE void merge_four(double* at, u64 part, auto own, auto left, auto right) const {
    Reals a = get(at), b = get(at + part), c = get(at + 2 * part), d = get(at + 3 * part);
    merge(a, b, left);
    merge(c, d, right);
    merge(a, c, own);
    merge(b, d, own);
    if constexpr (Lanes == 8) b = reduced(b);
    store(at, reduced(a)), store(at + part, b), store(at + 2 * part, c), store(at + 3 * part, d);
  }
  CRYPTOSWEEP_HOST_DEVICE void split_block(const double* w, double* x, u64 n, u64 node) const {
    const Factor own = factor_of(w[node]), left = factor_of(w[2 * node]), right = factor_of(w[2 * node + 1]);
    for (double* at = x; at < x + n / 4; at += Lanes) split_in_four(at, n / 4, own, left, right);
  }
  CRYPTOSWEEP_HOST_DEVICE void merge_block(const double* w, double* x, u64 n, u64 node) const {
    const Factor own = factor_of(w[node]), left = factor_of(w[2 * node]), right = factor_of(w[2 * node + 1]);
    for (double* at = x; at < x + n / 4; at += Lanes) merge_four(at, n / 4, own, left, right);
  }

  // The last levels join points of one vector, so they run on pairs of vectors. Exchanging runs of Lanes/2, ..., 2
  // and 1 lanes brings each level's partners into the same lane of the two, and a zip restores the order.

  /// Swaps the odd runs of a with the even runs of b.
  template <u32 Run, u32... I>
  static CRYPTOSWEEP_HOST_DEVICE void exchange(Reals& a, Reals& b, std::integer_sequence<u32, I...>) {
    const Reals first = __builtin_shufflevector(a, b, ((I & Run) == 0 ? I : Lanes + I - Run)...);
    b = __builtin_shufflevector(a, b, ((I & Run) == 0 ? I + Run : Lanes + I)...);
    a = first;
  }
  template <u32... I>
  static CRYPTOSWEEP_HOST_DEVICE void zip(Reals& a, Reals& b, std::integer_sequence<u32, I...>) {
    if constexpr (Lanes == 4) {  // the compiler would choose slower shuffles
      exchange<1>(a, b, each_lane), exchange<2>(a, b, each_lane);
    } else if constexpr (Lanes > 1) {
      const Reals first = __builtin_shufflevector(a, b, (I / 2 + I % 2 * Lanes)...);
      b = __builtin_shufflevector(a, b, (Lanes / 2 + I / 2 + I % 2 * Lanes)...);
      a = first;
    }
  }
  template <u32... I>
  static CRYPTOSWEEP_HOST_DEVICE void unzip(Reals& a, Reals& b, std::integer_sequence<u32, I...>) {
    if constexpr (Lanes == 4) {
      exchange<2>(a, b, each_lane), exchange<1>(a, b, each_lane);
    } else {
      const Reals first = __builtin_shufflevector(a, b, (2 * I)...);
      b = __builtin_shufflevector(a, b, (2 * I + 1)...);
      a = first;
    }
  }
  /// A twiddle for each run, from w on.
  template <u32 Run, u32... I>
  static CRYPTOSWEEP_HOST_DEVICE Reals twiddles(const double* w, std::integer_sequence<u32, I...>) {
#ifdef __AVX2__
    if constexpr (Lanes == 4 && Run == 2)
      return _mm256_permute_pd(_mm256_set_m128d(_mm_loadu_pd(w), _mm_loadu_pd(w)), 0b1100);
#endif
    return __builtin_shufflevector(get(w), get(w), (I / Run)...);
  }

  /// The levels whose partners are at most Run apart. No factor passes 3.9, and the points end reduced.
  template <u32 Run>
  CRYPTOSWEEP_HOST_DEVICE void split_lanes(const double* w, double* x, u64 n, u64 node) const {
    for (u64 i = 0; i < n; i += pair) {
      Reals a = get(x + i), b = get(x + i + Lanes);
      if constexpr (Run > 0) {
        exchange<Run>(a, b, each_lane);
        split(a, b, twiddles<Run>(w + node * n / 2 / Run + i / pair * (Lanes / Run), each_lane));
      } else {
        a = reduced(a), b = reduced(b);
        zip(a, b, each_lane);
      }
      store(x + i, a), store(x + i + Lanes, b);
    }
    if constexpr (Run > 0) split_lanes<Run / 2>(w, x, n, node);
  }
  /// Undoes split_lanes. Sizes end at 1.25 or less, and at 1 or less in eight lanes.
  template <u32 Run>
  CRYPTOSWEEP_HOST_DEVICE void merge_lanes(const double* w, double* x, u64 n, u64 node) const {
    if constexpr (Run > 0) {
      merge_lanes<Run / 2>(w, x, n, node);
      for (u64 i = 0; i < n; i += pair) {
        Reals a = get(x + i), b = get(x + i + Lanes);
        if constexpr (Run == 1) unzip(a, b, each_lane);
        merge(a, b, twiddles<Run>(w + node * n / 2 / Run + i / pair * (Lanes / Run), each_lane));
        if constexpr (Run > 1) a = reduced(a);
        exchange<Run>(a, b, each_lane);
        store(x + i, a), store(x + i + Lanes, b);
      }
    }
  }

  static bool has_odd_level(u64 n) { return std::countr_zero(n / Lanes) % 2 == 1; }

  static void forward(WordModulus modulus, const double* w, double* x, u64 n, u64 node) {
    const WordLanes ring(modulus);
    if (n > fits_first_cache) {
      ring.split_block(w, x, n, node);
      for (u64 i = 0; i < 4; ++i) forward(modulus, w, x + i * (n / 4), n / 4, 4 * node + i);
      return;
    }
    u64 blocks = 1;
    if (has_odd_level(n)) {
      blocks = 2;
      const Factor own = ring.factor_of(w[node]);
      for (double* at = x; at < x + n / 2; at += Lanes) {
        Reals a = ring.reduced(get(at)), b = get(at + n / 2);
        ring.split(a, b, own);
        store(at, a), store(at + n / 2, b);
      }
    }
    for (u64 size = n / blocks; size > quartet; size /= 4, blocks *= 4)
      for (u64 i = 0; i < blocks; ++i) ring.split_block(w, x + i * size, size, node * blocks + i);
    for (u64 i = 0, j = node * blocks; i < n; i += quartet, ++j)
      ring.split_in_four(x + i, Lanes, all(w[j]), all(w[2 * j]), all(w[2 * j + 1]));
    ring.split_lanes<Lanes / 2>(w, x, n, node);
  }

  static void inverse(WordModulus modulus, const double* w, double* x, u64 n, u64 node) {
    const WordLanes ring(modulus);
    if (n > fits_first_cache) {
      for (u64 i = 0; i < 4; ++i) inverse(modulus, w, x + i * (n / 4), n / 4, 4 * node + i);
      ring.merge_block(w, x, n, node);
      return;
    }
    ring.merge_lanes<Lanes / 2>(w, x, n, node);
    for (u64 i = 0, j = node * n / quartet; i < n; i += quartet, ++j)
      ring.merge_four(x + i, Lanes, all(w[j]), all(w[2 * j]), all(w[2 * j + 1]));
    for (u64 size = 4 * quartet, blocks = n / size; blocks > 0; size *= 4, blocks /= 4)
      for (u64 i = 0; i < blocks; ++i) ring.merge_block(w, x + i * size, size, node * blocks + i);
    if (has_odd_level(n)) {
      const Factor own = ring.factor_of(w[node]);
      for (double* at = x; at < x + n / 2; at += Lanes) {
        Reals a = get(at), b = get(at + n / 2);
        ring.merge(a, b, own);
        store(at, ring.reduced(a)), store(at + n / 2, b);
      }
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
    for (u64 i = 0; i < n; i += quartet) {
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
