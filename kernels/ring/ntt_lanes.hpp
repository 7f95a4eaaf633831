#pragma once

// The negacyclic NTT modulo ntt_prime, with Shoup's products and Harvey's lazy butterflies.

#include "kernels/ring/butterflies.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 Lanes>
struct NttLanes {
  using Points = Vector<u32, Lanes>;
  using Ints = Vector<i32, Lanes>;
  using Pairs = Vector<u64, (Lanes + 1) / 2>;  ///< an even lane, and the odd one above it
  struct Twiddle {
    Points w;
    Points quotient;  ///< w * 2^32 / p
  };
  static constexpr u32 lanes = Lanes;
  static constexpr u32 coefficients_per_point = 1;
  static constexpr u64 vector_bytes = sizeof(Points);
  static constexpr u32 p = ntt_prime;

  static CRYPTOSWEEP_HOST_DEVICE Pairs even_products(Pairs a, Pairs b) {
#ifdef __AVX512F__
    if constexpr (Lanes == 16) return (Pairs)_mm512_maskz_mul_epu32(0xff, (__m512i)a, (__m512i)b);
#endif
#ifdef __AVX2__
    if constexpr (Lanes == 8) return (Pairs)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#endif
    return (a & 0xffffffff) * (b & 0xffffffff);
  }
  static CRYPTOSWEEP_HOST_DEVICE Pairs odd_products(Pairs a, Pairs b) { return even_products(a >> 32, b >> 32); }

  template <u32... I>
  static CRYPTOSWEEP_HOST_DEVICE Points high_words(Pairs even, Pairs odd, std::integer_sequence<u32, I...>) {
    if constexpr (Lanes == 1)
      return static_cast<u32>(even >> 32);
    else
      return __builtin_shufflevector((Points)(even >> 32), (Points)odd, (I % 2 == 0 ? I : Lanes + I)...);
  }
  static CRYPTOSWEEP_HOST_DEVICE Points high_words(Pairs even, Pairs odd) {
    return high_words(even, odd, std::make_integer_sequence<u32, Lanes>());
  }

  /// Reduces x from [0, 2 bound) to [0, bound).
  static CRYPTOSWEEP_HOST_DEVICE Points below(Points x, u32 bound) {
    const Points less = x - bound;
    return less < x ? less : x;
  }
  /// x w modulo p, in [0, 2p), for any x.
  static CRYPTOSWEEP_HOST_DEVICE Points times(Points x, const Twiddle& w) {
    const Points quotient =
        high_words(even_products((Pairs)x, (Pairs)w.quotient), odd_products((Pairs)x, (Pairs)w.quotient));
    Points modulus = p - Points{};
#ifdef __AVX2__
    asm("" : "+v"(modulus));  // or the compiler would multiply by shifts and sums, which is slower
#endif
    return x * w.w - quotient * modulus;
  }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle constant(u64 w) {
    return {static_cast<u32>(w) - Points{}, static_cast<u32>((w << 32) / p) - Points{}};
  }

  struct Sum {
    CRYPTOSWEEP_HOST_DEVICE void add_product(Points a, Points b) {
      even += even_products((Pairs)a, (Pairs)b);
      odd += odd_products((Pairs)a, (Pairs)b);
    }
    Pairs even;
    Pairs odd;
  };

  static CRYPTOSWEEP_HOST_DEVICE Points get(const u8* at) { return load<Points>(at); }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle get_twiddle(const u8* at) { return {get(at), get(at + sizeof(Points))}; }
  static CRYPTOSWEEP_HOST_DEVICE void put(u8* at, Points x) { store(at, x); }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle broadcast(const void* by_node, u64 node) {
    const u32* w = static_cast<const u32*>(by_node) + 2 * node;
    return {w[0] - Points{}, w[1] - Points{}};
  }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle right_of(const Twiddle&, const void* by_node, u64 node) {
    return broadcast(by_node, node);
  }
  /// The forward butterfly. Values stay below 4p.
  static CRYPTOSWEEP_HOST_DEVICE void split_points(Points& a, Points& b, const Twiddle& w) {
    const Points x = below(a, 2 * p);
    const Points y = times(b, w);
    a = x + y;
    b = x - y + 2 * p;
  }
  /// The inverse butterfly. Values stay below 2p.
  static CRYPTOSWEEP_HOST_DEVICE void merge_points(Points& a, Points& b, const Twiddle& w) {
    const Points difference = a - b + 2 * p;
    a = below(a + b, 2 * p);
    b = times(difference, w);
  }
  template <u32 Distance>
  static CRYPTOSWEEP_HOST_DEVICE void transpose_points(Points& a, Points& b) {
    transpose_lanes<Distance>(a, b, std::make_integer_sequence<u32, Lanes>());
  }
  static CRYPTOSWEEP_HOST_DEVICE Points reduced(Points x) { return below(below(x, 2 * p), p); }
  /// Sixteen products fit 64 bits.
  static CRYPTOSWEEP_HOST_DEVICE void store_sum(u8* at, const Sum& sum, bool is_first) {
    const Points high = times(high_words(sum.even, sum.odd), constant((u64{1} << 32) % p));
    const Points low = times(high_words(sum.even << 32, sum.odd << 32), constant(1));
    const Points total = below(high + low, 2 * p);
    put(at, is_first ? total : below(total + get(at), 2 * p));
  }

  template <class Digit>
  static void forward_from(const Twiddles& twiddles, Digit digit, Spectrum out, u8* work) {
    const auto source = [digit](u32 v) { return (Points)digit.template at<Points, Ints>(v * Lanes) + p; };
    Passes<NttLanes>(twiddles.n, twiddles.by_node, twiddles.by_lane, work).forward(source, out);
  }

  /// Needs narrow digits, which are all that the prime has room for.
  static void forward(const Twiddles& twiddles, const DigitSource& source, Spectrum out, u8* work) {
    if (source.form == DigitSource::Form::bit) return forward_from(twiddles, source.bit, out, work);
    forward_from(twiddles, source.low, out, work);
  }

  template <class Sink>
  static void inverse_to(const Twiddles& twiddles, Spectrum in, void* work, Sink sink) {
    const auto scaled = [sink, scale = constant(p - (p - 1) / twiddles.n)](u64 v, Points x) {
      sink(v * Lanes, below(times(x, scale), p));
    };
    Passes<NttLanes>(twiddles.n, twiddles.inverse_by_node, twiddles.inverse_by_lane, work).inverse(in, scaled);
  }

  static void inverse(const Twiddles& twiddles, Spectrum in, double* out, u8* work) {
    inverse_to(twiddles, in, work,
               [out](u64 j, Points x) { store(out + j, to_doubles<Lanes>((Ints)(below(x + p / 2, p) - p / 2))); });
  }

  static void in_place(const Twiddles& twiddles, u32* values) {
    Passes<NttLanes>(twiddles.n, twiddles.by_node, twiddles.by_lane, values)
        .forward([values](u64 v) { return load<Points>(values + v * Lanes); },
                 {reinterpret_cast<u8*>(values), 4 * vector_bytes});
  }

  static void inverse_in_place(const Twiddles& twiddles, u32* values) {
    inverse_to(twiddles, {reinterpret_cast<u8*>(values), 4 * vector_bytes}, values,
               [values](u64 j, Points x) { store(values + j, x); });
  }

  static constexpr TransformKernels cpu_kernels{Lanes, sizeof(u32), forward, accumulate<NttLanes>, inverse};
};

}  // namespace
}  // namespace cryptosweep::ring
