// Facct's trials, four to a vector. Every step rounds as in facct.cpp, so the same trials pass.

#include <immintrin.h>

#include "kernels/bigint/facct_trials.hpp"

namespace cryptosweep::bigint {
namespace {

using Words [[gnu::vector_size(32)]] = u64;
using Longs [[gnu::vector_size(32)]] = i64;
using Reals = __m256d;
constexpr u64 lanes = 4;
constexpr u64 vectors = facct_vector_trials / lanes;

// The low bits of a double count ones from 2^52 on, and twos from 2^53 on.
constexpr u64 bits_of_2_52 = std::bit_cast<u64>(0x1p52);
constexpr u64 bits_of_2_53 = std::bit_cast<u64>(0x1p53);
constexpr u64 top_bit = u64{1} << 63;

/// A product that the compiler cannot fuse with a sum, which would round once where facct.cpp rounds twice.
Reals rounded_product(Reals a, Reals b) {
  Reals product = a * b;
  asm("" : "+x"(product));
  return product;
}

/// k times the low half of each word.
Words low_times(Words x, u32 k) { return (Words)_mm256_mul_epu32((__m256i)x, _mm256_set1_epi64x(k)); }

/// The same block of four neighbouring trials.
struct Blocks {
  explicit Blocks(const Block* first) {
    const auto of_trial = [&](u64 t) { return reinterpret_cast<const __m128i*>(first + facct_trial_blocks * t); };
    const __m256i even = _mm256_loadu2_m128i(of_trial(2), of_trial(0));
    const __m256i odd = _mm256_loadu2_m128i(of_trial(3), of_trial(1));
    lo = (Words)_mm256_unpacklo_epi64(even, odd);
    hi = (Words)_mm256_unpackhi_epi64(even, odd);
  }

  Words lo;
  Words hi;
};

/// Counts the tails above a random block. AVX2 compares only signed words, so all have their top bits flipped.
class TailCounter {
 public:
  explicit TailCounter(const FacctTables& tables) {
    for (u64 i = 0; i < FacctTables::max_x; ++i) {
      lo_[i] = flipped(static_cast<u64>(tables.tails[i]) + Words{});
      hi_[i] = flipped(static_cast<u64>(tables.tails[i] >> 64) + Words{});
    }
  }

  Words count(Blocks random) const {
    Longs x{};
    for (u64 i = 0; i < FacctTables::max_x; ++i) x -= flipped(random.hi) < hi_[i] - (flipped(random.lo) < lo_[i]);
    return (Words)x;
  }

 private:
  static Longs flipped(Words x) { return (Longs)(x ^ top_bit); }

  Longs lo_[FacctTables::max_x]{};
  Longs hi_[FacctTables::max_x]{};
};

Words scaled_below(Blocks random, u32 k) {
  Words carry = low_times(random.lo, k) >> 32;
  carry = (carry + low_times(random.lo >> 32, k)) >> 32;
  carry = (carry + low_times(random.hi, k)) >> 32;
  return (carry + low_times(random.hi >> 32, k)) >> 32;
}

/// For each set of lanes, the permutation of half words that moves them to the front.
struct Packings {
  constexpr Packings() {
    for (u32 set = 0; set < 1 << lanes; ++set)
      for (u32 half = 0, place = 0; half < 2 * lanes; ++half)
        if ((set >> half / 2 & 1) != 0) of[set][place++] = half;
  }

  alignas(32) u32 of[1 << lanes][2 * lanes]{};
};
constexpr Packings packings;

}  // namespace

// Each loop is short, or has several chains side by side, so that the CPU overlaps their steps.
u64 facct_trials(const FacctTables& tables, u32 k, const Block* random, i64* out) {
  const auto blocks = [&](u64 v, u64 which) { return Blocks(random + facct_trial_blocks * lanes * v + which); };
  const TailCounter tails(tables);
  Words draw[vectors];
  Reals exponent[vectors];
  for (u64 v = 0; v < vectors; ++v) draw[v] = tails.count(blocks(v, 0));
  for (u64 v = 0; v < vectors; ++v) {
    const Words x = draw[v], y = scaled_below(blocks(v, 1), k);
    const Reals f = ((Reals)(y | bits_of_2_52) - 0x1p52) / k;
    exponent[v] = f * (f + ((Reals)(x | bits_of_2_53) - 0x1p53));
    draw[v] = low_times(x, k) + y;
  }

  // From 1/2 to 1, the bits of a double count 2^-53. A trial passes if those of its chance are above its hurdle.
  Longs hurdle[vectors];
  Reals fraction[vectors];
  for (u64 v = 0; v < vectors; ++v) {
    const auto [uniform, flips] = blocks(v, 2);
    const Reals halvings = _mm256_floor_pd(exponent[v]);
    fraction[v] = exponent[v] - halvings;
    const Words unused_flips = (Words)(0x1p52 + 64 - halvings) ^ bits_of_2_52;
    const Longs survives = (Words)_mm256_sllv_epi64((__m256i)flips, (__m256i)unused_flips) == 0;
    const Longs is_negative = (Longs)flips < 0;
    const Longs is_refused = ~survives | (is_negative & (draw[v] == 0));
    hurdle[v] = (Longs)(((uniform >> 11) + (std::bit_cast<u64>(1.0) - (u64{1} << 53))) | (Words)is_refused >> 1);
    draw[v] = (draw[v] ^ (Words)is_negative) - (Words)is_negative;
  }

  constexpr u64 at_once = 8;
  u64 count = 0;
  for (u64 first = 0; first < vectors; first += at_once) {
    Reals chance[at_once];
    for (Reals& each : chance) each = _mm256_set1_pd(tables.taylor[FacctTables::terms - 1]);
    for (u64 term = FacctTables::terms - 1; term-- > 0;)
      for (u64 i = 0; i < at_once; ++i)
        chance[i] = rounded_product(chance[i], fraction[first + i]) + tables.taylor[term];
    for (u64 i = 0; i < at_once; ++i) {
      const u32 passed = _mm256_movemask_pd((Reals)((Longs)chance[i] > hurdle[first + i]));
      const __m256i packing = _mm256_load_si256(reinterpret_cast<const __m256i*>(packings.of[passed]));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + count),
                          _mm256_permutevar8x32_epi32((__m256i)draw[first + i], packing));
      count += __builtin_popcount(passed);
    }
  }
  return count;
}

}  // namespace cryptosweep::bigint
