#pragma once

// Facct's trials, one in each lane. Every step rounds as in facct.cpp, so the same trials pass.

#include <utility>

#include "kernels/bigint/facct_trials.hpp"
#include "kernels/random/aes_lanes.hpp"

namespace cryptosweep::bigint {
namespace {

template <class Aes, u32 Lanes>
class FacctLanes {
  template <class Scalar, u32 Count = Lanes>
  struct VectorOf {
    using Type [[gnu::vector_size(Count * sizeof(Scalar))]] = Scalar;
  };
  using Words = VectorOf<u64>::Type;
  using Longs = VectorOf<i64>::Type;
  using Reals = VectorOf<double>::Type;
  static constexpr u64 vectors = FacctBatch::trials / Lanes;
  static constexpr u64 vector_blocks = FacctBatch::trial_blocks * Lanes;

  // The low bits of a double count ones from 2^52 on, and twos from 2^53 on.
  static constexpr u64 bits_of_2_52 = std::bit_cast<u64>(0x1p52);
  static constexpr u64 bits_of_2_53 = std::bit_cast<u64>(0x1p53);

  /// A product that the compiler cannot fuse with a sum, which would round once where facct.cpp rounds twice.
  static Reals rounded_product(Reals a, Reals b) {
    Reals product = a * b;
    asm("" : "+v"(product));
    return product;
  }
  static Reals floor_of(Reals x) {
    if constexpr (Lanes == 8)
      return _mm512_floor_pd(x);
    else
      return _mm256_floor_pd(x);
  }
  /// k times the low half of each word.
  static Words low_times(Words x, u32 k) {
    if constexpr (Lanes == 8)
      return (Words)_mm512_maskz_mul_epu32(0xff, (__m512i)x, _mm512_set1_epi64(k));
    else
      return (Words)_mm256_mul_epu32((__m256i)x, _mm256_set1_epi64x(k));
  }
  /// AVX2 compares only signed words. This keeps the order of unsigned ones.
  static Longs ordered(Words x) { return (Longs)(x ^ u64{1} << 63); }

  /// For each set of four lanes, the permutation of half words that moves them to the front.
  struct Packings {
    constexpr Packings() {
      for (u32 set = 0; set < 16; ++set)
        for (u32 half = 0, place = 0; half < 8; ++half)
          if ((set >> half / 2 & 1) != 0) of[set][place++] = half;
    }

    alignas(32) u32 of[16][8]{};
  };
  /// Stores a whole vector, which begins with the lanes of x in which a > b, and counts those.
  static u64 store_where_above(Longs a, Longs b, Words x, i64* out) {
    u32 set = 0;
    if constexpr (Lanes == 8) {
      set = _mm512_cmpgt_epi64_mask((__m512i)a, (__m512i)b);
      x = (Words)_mm512_maskz_compress_epi64(set, (__m512i)x);
    } else {
      static constexpr Packings packings;
      set = _mm256_movemask_pd((Reals)(a > b));
      x = (Words)_mm256_permutevar8x32_epi32((__m256i)x, *reinterpret_cast<const __m256i*>(packings.of[set]));
    }
    std::memcpy(out, &x, sizeof x);
    return __builtin_popcount(set);
  }

  /// The same block of each trial.
  struct Blocks {
    Words lo;
    Words hi;
  };
  static Blocks blocks_from(const Block* first) {
    const auto of_trial = [&](u64 t) { return first + FacctBatch::trial_blocks * t; };
    const auto every_other = [&](u64 t) {
      const auto two_from = [&](u64 u) { return _mm256_set_m128i(Xmm::load(of_trial(u + 2)), Xmm::load(of_trial(u))); };
      if constexpr (Lanes == 8)
        return (Words)__builtin_shufflevector(two_from(t), two_from(t + 4), 0, 1, 2, 3, 4, 5, 6, 7);
      else
        return (Words)two_from(t);
    };
    return [even = every_other(0), odd = every_other(1)]<u32... I>(std::integer_sequence<u32, I...>) {
      return Blocks{__builtin_shufflevector(even, odd, (I / 2 * 2 + I % 2 * Lanes)...),
                    __builtin_shufflevector(even, odd, (I / 2 * 2 + I % 2 * Lanes + 1)...)};
    }(std::make_integer_sequence<u32, Lanes>());
  }

  static Words scaled_below(Blocks random, u32 k) {
    Words carry = low_times(random.lo, k) >> 32;
    carry = (carry + low_times(random.lo >> 32, k)) >> 32;
    carry = (carry + low_times(random.hi, k)) >> 32;
    return (carry + low_times(random.hi >> 32, k)) >> 32;
  }

  /// x is the number of tails above a trial's first block. Each is compared beside a round of the next batch's AES,
  /// which leaves other units of the CPU idle.
  static void draw_x(const FacctBatch& batch, Words* x) {
    static_assert(FacctTables::max_x == 10, "AES-128 has a round for each tail");
    Longs tail_lo[FacctTables::max_x], tail_hi[FacctTables::max_x];
    for (u64 i = 0; i < FacctTables::max_x; ++i) {
      tail_lo[i] = ordered(static_cast<u64>(batch.tables.tails[i]) + Words{});
      tail_hi[i] = ordered(static_cast<u64>(batch.tables.tails[i] >> 64) + Words{});
    }
    const Block* random = batch.random;
    Longs lo{}, hi{}, count{};
    const auto compare = [&](u64 v, int i) {
      if (i == 0) {
        const Blocks own = blocks_from(random + v * vector_blocks);
        lo = ordered(own.lo), hi = ordered(own.hi), count = Longs{};
      }
      count -= hi < tail_hi[i] - (lo < tail_lo[i]);
      asm volatile("" : "+v"(count));  // keeps the compiler from moving it away from its round
      if (i + 1 == FacctTables::max_x) x[v] = (Words)count;
    };
    counter_mode_tiles<Aes, vector_blocks / Aes::width>(batch.round_keys, batch.stream, batch.next_index, 0,
                                                        FacctBatch::blocks, reinterpret_cast<u8*>(batch.next), compare);
  }

 public:
  // Each loop is short, or has several chains side by side, so that the CPU overlaps their steps.
  [[gnu::flatten]] static u64 trials(const FacctBatch& batch, i64* out) {
    const auto blocks = [&](u64 v, u64 which) { return blocks_from(batch.random + v * vector_blocks + which); };
    const u32 k = batch.k;
    Words draw[vectors];
    draw_x(batch, draw);
    Words y[vectors];
    for (u64 v = 0; v < vectors; ++v) y[v] = scaled_below(blocks(v, 1), k);
    Reals exponent[vectors];
    for (u64 v = 0; v < vectors; ++v) {
      const Words x = draw[v];
      const Reals f = ((Reals)(y[v] | bits_of_2_52) - 0x1p52) / static_cast<double>(k);
      exponent[v] = f * (f + ((Reals)(x | bits_of_2_53) - 0x1p53));
      draw[v] = low_times(x, k) + y[v];
    }

    // From 1/2 to 1, the bits of a double count 2^-53. A trial passes if those of its chance are above its hurdle.
    constexpr u64 lowest_hurdle = std::bit_cast<u64>(1.0) - (u64{1} << 53);
    Longs hurdle[vectors];
    Reals fraction[vectors];
    for (u64 v = 0; v < vectors; ++v) {
      const auto [uniform, flips] = blocks(v, 2);
      const Reals halvings = floor_of(exponent[v]);
      fraction[v] = exponent[v] - halvings;
      const Words unused_flips = ~Words{} << ((Words)(halvings + 0x1p52) ^ bits_of_2_52);
      const Longs is_negative = (Longs)flips < 0;
      const Words failures = (flips & ~unused_flips) | (Words)(is_negative & (draw[v] == 0));
      hurdle[v] = failures == 0 ? (Longs)((uniform >> 11) + lowest_hurdle) : INT64_MAX + Longs{};
      draw[v] = (draw[v] ^ (Words)is_negative) - (Words)is_negative;
    }

    constexpr u64 at_once = 8;
    static_assert(vectors % at_once == 0);
    const double* taylor = batch.tables.taylor;
    u64 count = 0;
    for (u64 first = 0; first < vectors; first += at_once) {
      Reals chance[at_once];
      for (Reals& each : chance) each = taylor[FacctTables::terms - 1] - Reals{};
#pragma GCC unroll 14
      for (u64 term = FacctTables::terms - 1; term > 0; --term)
        for (u64 i = 0; i < at_once; ++i)
          chance[i] = rounded_product(chance[i], fraction[first + i]) + taylor[term - 1];
      for (u64 i = 0; i < at_once; ++i)
        count += store_where_above((Longs)chance[i], hurdle[first + i], draw[first + i], out + count);
    }
    return count;
  }
};

}  // namespace
}  // namespace cryptosweep::bigint
