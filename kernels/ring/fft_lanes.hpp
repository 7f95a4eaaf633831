#pragma once

// The negacyclic FFT: coefficients j and j + n/2 make one complex number, and the tree's root is x^(n/2) - i.

#include "kernels/ring/butterflies.hpp"
#include "kernels/ring/complex.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 Lanes>
struct FftLanes {
  using Reals = Vector<double, Lanes>;
  using Points = Complex<Reals>;
  using Twiddle = Points;
  using Sum = Points;
  static constexpr u32 lanes = Lanes;
  static constexpr u32 coefficients_per_point = 2;
  static constexpr u64 vector_bytes = 2 * sizeof(Reals);

  static CRYPTOSWEEP_HOST_DEVICE Points get(const u8* at) { return {load<Reals>(at), load<Reals>(at + sizeof(Reals))}; }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle get_twiddle(const u8* at) { return get(at); }
  static CRYPTOSWEEP_HOST_DEVICE void put(u8* at, const Points& x) {
    store(at, x.re);
    store(at + sizeof(Reals), x.im);
  }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle broadcast(const void* by_node, u64 node) {
    const double* w = static_cast<const double*>(by_node) + 2 * node;
    return {w[0] - Reals{}, w[1] - Reals{}};
  }
  static CRYPTOSWEEP_HOST_DEVICE Twiddle right_of(const Twiddle& left, const void*, u64) { return left.times_i(); }
  static CRYPTOSWEEP_HOST_DEVICE void split_points(Points& a, Points& b, const Twiddle& w) { split(a, b, w); }
  static CRYPTOSWEEP_HOST_DEVICE void merge_points(Points& a, Points& b, const Twiddle& w) { merge(a, b, w); }
  template <u32 Distance>
  static CRYPTOSWEEP_HOST_DEVICE void transpose_points(Points& a, Points& b) {
    transpose_lanes<Distance>(a.re, b.re, std::make_integer_sequence<u32, Lanes>());
    transpose_lanes<Distance>(a.im, b.im, std::make_integer_sequence<u32, Lanes>());
  }
  static CRYPTOSWEEP_HOST_DEVICE Points reduced(const Points& x) { return x; }
  static CRYPTOSWEEP_HOST_DEVICE void store_sum(u8* at, const Sum& sum, bool is_first) {
    if (is_first) return put(at, sum);
    const Points before = get(at);
    put(at, {before.re + sum.re, before.im + sum.im});
  }

  template <class Digit>
  static CRYPTOSWEEP_HOST_DEVICE Reals reals_of(const Digit& digit, u32 j) {
    return to_doubles<Lanes>(digit.template at<Vector<u32, Lanes>, Vector<i32, Lanes>>(j));
  }

  template <class Read>
  static void forward_from(const Twiddles& twiddles, Read read, Spectrum out, u8* work) {
    const auto source = [read, half = twiddles.n / 2](u32 v)
                            __attribute__((always_inline)) { return Points{read(v * Lanes), read(half + v * Lanes)}; };
    Passes<FftLanes>(twiddles.n, twiddles.by_node, twiddles.by_lane, work).forward(source, out);
  }

  static void forward(const Twiddles& twiddles, const DigitSource& source, Spectrum out, u8* work) {
    if (source.form == DigitSource::Form::bit)
      return forward_from(twiddles, [bit = source.bit](u32 j) { return reals_of(bit, j); }, out, work);
    if (source.form == DigitSource::Form::narrow)
      return forward_from(twiddles, [low = source.low](u32 j) { return reals_of(low, j); }, out, work);
    const auto wide = [low = source.low, high = source.high](u32 j) {
      return reals_of(low, j) + DigitSource::high_weight * reals_of(high, j);
    };
    forward_from(twiddles, wide, out, work);
  }

  static void of_reals(const Twiddles& twiddles, const double* coefficients, u8* out) {
    forward_from(
        twiddles, [coefficients](u32 j) { return load<Reals>(coefficients + j); }, {out, 4 * vector_bytes}, out);
  }

  static void inverse(const Twiddles& twiddles, Spectrum in, double* out, u8* work) {
    const auto sink = [out, half = twiddles.n / 2, scale = 2.0 / twiddles.n](u64 v, const Points& x) {
      store(out + v * Lanes, x.re * scale);
      store(out + half + v * Lanes, x.im * scale);
    };
    Passes<FftLanes>(twiddles.n, twiddles.by_node, twiddles.by_lane, work).inverse(in, sink);
  }

  static constexpr TransformKernels cpu_kernels{Lanes, 2 * sizeof(double), forward, accumulate<FftLanes>, inverse};
};

}  // namespace
}  // namespace cryptosweep::ring
