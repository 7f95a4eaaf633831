#include <immintrin.h>

#include "kernels/lanes/integer_kernels.hpp"

namespace cryptosweep::lanes {
namespace {

struct Ifma {
  using Vector = __m512i;
  static constexpr u64 width = 8;

  static Vector load(const u64* words) { return _mm512_load_si512(words); }
  static void store(u64* words, Vector x) { _mm512_store_si512(words, x); }
  static Vector all(u64 word) { return _mm512_set1_epi64(static_cast<i64>(word)); }
  static Vector add_low(Vector sum, Vector a, Vector b) { return _mm512_madd52lo_epu64(sum, a, b); }
  static Vector add_high(Vector sum, Vector a, Vector b) { return _mm512_madd52hi_epu64(sum, a, b); }
  static Vector select(Mask mask, Vector where_set, Vector elsewhere) {
    return _mm512_mask_blend_epi64(static_cast<__mmask8>(mask), elsewhere, where_set);
  }
  static Mask zeros(Vector x) { return _mm512_testn_epi64_mask(x, x); }
  static Vector gather(const u64* const* rows, u64 at) {
    return reinterpret_cast<Vector>(
        __v8du{rows[0][at], rows[1][at], rows[2][at], rows[3][at], rows[4][at], rows[5][at], rows[6][at], rows[7][at]});
  }
};

}  // namespace

const Kernels ifma_kernels[size_count]{Integers<Ifma, 5>::kernels, Integers<Ifma, 8>::kernels,
                                       Integers<Ifma, 9>::kernels, Integers<Ifma, 13>::kernels};

}  // namespace cryptosweep::lanes
