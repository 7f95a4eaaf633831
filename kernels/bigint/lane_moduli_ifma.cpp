#include <immintrin.h>

#include <utility>

#include "kernels/bigint/ifma.hpp"

namespace cryptosweep::bigint {
namespace {

using Lanes [[gnu::may_alias]] = __m512i;

Lanes low(Lanes sum, Lanes a, Lanes b) { return _mm512_madd52lo_epu64(sum, a, b); }
Lanes high(Lanes sum, Lanes a, Lanes b) { return _mm512_madd52hi_epu64(sum, a, b); }
Lanes carry_of(Lanes x) { return _mm512_maskz_srli_epi64(0xff, x, limb_bits); }

/// -1/p modulo 2^52. If p y + 1 = e, then p y (e + 1) + 1 = e^2.
Lanes inverse_of(Lanes p) {
  Lanes y = -((p + p + p) ^ 2);  // right in 5 bits
  for (u32 round = 0; round < 4; ++round) y = low(y, y, low(Lanes{} + 1, p, y));
  return y;
}

/// x = x b / R, and twice that in the lanes of `doubled`. `b` may be x.
template <u32 Limbs>
[[gnu::always_inline]] inline void multiply_by(const Lanes* p, Lanes inverse, const Lanes* b, __mmask8 doubled,
                                               Lanes* x) {
  Lanes sum[Limbs + 1] = {};
  for (u32 i = 0; i < Limbs; ++i) {
    const Lanes limb = b[i];
#pragma GCC unroll 20
    for (u32 j = 0; j < Limbs; ++j) sum[j] = low(sum[j], x[j], limb), sum[j + 1] = high(sum[j + 1], x[j], limb);
    const Lanes y = low(Lanes{}, sum[0], inverse);
    const Lanes carry = carry_of(low(sum[0], p[0], y));
#pragma GCC unroll 20
    for (u32 j = 0; j < Limbs; ++j) sum[j] = high(j + 1 < Limbs ? low(sum[j + 1], p[j + 1], y) : sum[j + 1], p[j], y);
    sum[0] += carry;
    sum[Limbs] = Lanes{};
  }
  Lanes carry{};
#pragma GCC unroll 20
  for (u32 j = 0; j < Limbs; ++j) {
    carry += _mm512_mask_add_epi64(sum[j], doubled, sum[j], sum[j]);
    x[j] = carry & static_cast<i64>(limb_mask);
    carry = carry_of(carry);
  }
}

template <u32 Limbs>
void multiply(const u64* moduli, const u64* b, u64* x) {
  const auto* p = reinterpret_cast<const Lanes*>(moduli);
  multiply_by<Limbs>(p, inverse_of(p[0]), reinterpret_cast<const Lanes*>(b), 0, reinterpret_cast<Lanes*>(x));
}

template <u32 Limbs>
void fermat(const u64* moduli, u64 bits, u64* powers) {
  const auto* p = reinterpret_cast<const Lanes*>(moduli);
  auto* x = reinterpret_cast<Lanes*>(powers);
  const Lanes inverse = inverse_of(p[0]);
  for (u64 bit = bits; bit-- > 0;) {
    const i64 place = bit == 0 ? 0 : i64{1} << bit % limb_bits;
    multiply_by<Limbs>(p, inverse, x, _mm512_test_epi64_mask(p[bit / limb_bits], Lanes{} + place), x);
  }
}

template <u32... Fewer>
IfmaLanes choose(u64 limbs, std::integer_sequence<u32, Fewer...>) {
  static constexpr IfmaLanes by_limbs[] = {{multiply<Fewer + 1>, fermat<Fewer + 1>}...};
  return by_limbs[limbs - 1];
}

}  // namespace

IfmaLanes ifma_lanes(u64 limbs) { return choose(limbs, std::make_integer_sequence<u32, max_lane_limbs>()); }

}  // namespace cryptosweep::bigint
