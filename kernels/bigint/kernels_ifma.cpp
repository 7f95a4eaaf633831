#include <immintrin.h>

#include "kernels/bigint/ifma.hpp"

namespace cryptosweep::bigint {
namespace {

using Lanes = __m512i;

Lanes load(const u64* at) { return _mm512_loadu_si512(at); }
Lanes broadcast(u64 word) { return _mm512_set1_epi64(static_cast<i64>(word)); }
template <int Pointers>
Lanes joined(Lanes high, Lanes low) {
  return _mm512_maskz_alignr_epi64(0xff, high, low, Pointers);
}

// Each step adds a b[i] and a multiple y of p, and drops the lowest limb. The two lowest limbs are also
// followed in scalar registers, so that the next y need not wait for the vectors.
template <u32 Vectors>
void multiply(u64* out, const u64* a, const u64* b, const u64* p, u64 inverse, u64 limbs) {
  const Lanes zero = _mm512_setzero_si512();
  Lanes sum[Vectors + 1] = {};
  Lanes last_b = zero;
  Lanes last_y = zero;
  const auto high_halves = [&](Lanes to, u32 v) {
    return _mm512_madd52hi_epu64(_mm512_madd52hi_epu64(to, load(a + 8 * v), last_b), load(p + 8 * v), last_y);
  };
  u64 lowest = 0;
  for (u64 i = 0; i < limbs; ++i) {
    const u128 partial = u128{a[0]} * b[i] + lowest;
    const u64 y = static_cast<u64>(partial) * inverse & limb_mask;
    const Lanes b_lanes = broadcast(b[i]);
    const Lanes y_lanes = broadcast(y);
#pragma GCC unroll 16
    for (u32 v = 0; v < Vectors; ++v) {
      const Lanes early =
          joined<1>(sum[v + 1], sum[v]) + high_halves(_mm512_madd52lo_epu64(zero, load(a + 8 * v), b_lanes), v);
      if (v == 0)
        lowest = static_cast<u64>((partial + u128{p[0]} * y) >> limb_bits) + early[1] + (p[1] * y & limb_mask);
      sum[v] = _mm512_madd52lo_epu64(early, load(p + 8 * v), y_lanes);
    }
    last_b = b_lanes;
    last_y = y_lanes;
  }
#pragma GCC unroll 16
  for (u32 v = 0; v < Vectors; ++v) sum[v] = high_halves(joined<1>(sum[v + 1], sum[v]), v);
  sum[0] = _mm512_mask_set1_epi64(sum[0], 1, static_cast<i64>(lowest));

  // One round of carries nearly always does.
  for (Lanes seen = ~zero; _mm512_test_epi64_mask(seen, broadcast(~limb_mask)) != 0;) {
    Lanes below = seen = zero;
#pragma GCC unroll 16
    for (u32 v = 0; v < Vectors; ++v) {
      const Lanes carries = _mm512_maskz_srli_epi64(0xff, sum[v], limb_bits);
      sum[v] = (sum[v] & broadcast(limb_mask)) + joined<7>(carries, below);
      below = carries;
      seen |= sum[v];
    }
  }
#pragma GCC unroll 16
  for (u32 v = 0; v < Vectors; ++v) _mm512_storeu_si512(out + 8 * v, sum[v]);
}

u64 total(Lanes x) {
  x += joined<4>(x, x);
  x += joined<2>(x, x);
  return static_cast<u64>(x[0]) + static_cast<u64>(x[1]);
}

template <u32 Limbs>
void dot(const u64* a, const u64* b, u64 stride, u128* sums) {
  constexpr u64 run = 256;  // times 2 * Limbs halves of 52 bits fit a word
  for (u64 first = 0; first < stride; first += run) {
    Lanes low[2 * Limbs] = {};
    Lanes high[2 * Limbs] = {};
    for (u64 at = first; at < first + run && at < stride; at += 8)
#pragma GCC unroll 64
      for (u32 pair = 0; pair < Limbs * Limbs; ++pair) {
        const u32 column = pair / Limbs + pair % Limbs;
        const Lanes x = load(a + pair / Limbs * stride + at);
        const Lanes y = load(b + pair % Limbs * stride + at);
        low[column] = _mm512_madd52lo_epu64(low[column], x, y);
        high[column + 1] = _mm512_madd52hi_epu64(high[column + 1], x, y);
      }
#pragma GCC unroll 16
    for (u32 column = 0; column < 2 * Limbs; ++column) sums[column] += total(low[column] + high[column]);
  }
}

}  // namespace

IfmaProduct ifma_product(u64 limbs) {
  if (limbs <= 24) return {multiply<3>, 24};
  if (limbs <= 32) return {multiply<4>, 32};
  if (limbs <= 40) return {multiply<5>, 40};
  if (limbs <= 64) return {multiply<8>, 64};
  if (limbs <= 80) return {multiply<10>, 80};
  return {multiply<15>, 120};
}

void ifma_dot(const u64* a, const u64* b, u64 limbs, u64 stride, u128* sums) {
  static constexpr decltype(&dot<1>) by_limbs[max_dot_limbs] = {dot<1>, dot<2>, dot<3>, dot<4>,
                                                                dot<5>, dot<6>, dot<7>, dot<8>};
  by_limbs[limbs - 1](a, b, stride, sums);
}

}  // namespace cryptosweep::bigint
