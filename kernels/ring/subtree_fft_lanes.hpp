#pragma once

// The FFT of naf_kernels.hpp, in which each lane has a subtree of its own.

#include "kernels/ring/fft_lanes.hpp"
#include "kernels/ring/naf_kernels.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 Lanes>
struct SubtreeFft {
  using Fft = FftLanes<Lanes>;
  using Reals = typename Fft::Reals;
  using Points = typename Fft::Points;
  static constexpr u64 size = Fft::vector_bytes;
  static constexpr u64 chunk = 4 * size;
  static constexpr u64 line = 64;

  struct Four {
    Points a, b, c, d;
  };
  struct Node {
    Points u, u2, u3;
  };

  /// Keeps a vector in a register, where the compiler would load it again for each use, or multiply by it with shifts.
  template <class AnyVector>
  static CRYPTOSWEEP_HOST_DEVICE AnyVector held(AnyVector x) {
#ifdef __AVX2__
    asm("" : "+v"(x));
#endif
    return x;
  }
  static CRYPTOSWEEP_HOST_DEVICE Points get_held(const u8* at) {
    const Points x = Fft::get(at);
    return {held(x.re), held(x.im)};
  }
  static CRYPTOSWEEP_HOST_DEVICE Four get(const u8* at, u64 step) {
    return {get_held(at), get_held(at + step), get_held(at + 2 * step), get_held(at + 3 * step)};
  }
  static CRYPTOSWEEP_HOST_DEVICE void put(u8* at, u64 step, const Four& x) {
    Fft::put(at, x.a);
    Fft::put(at + step, x.b);
    Fft::put(at + 2 * step, x.c);
    Fft::put(at + 3 * step, x.d);
  }
  static CRYPTOSWEEP_HOST_DEVICE void prefetch(const u8* at, u64 bytes) {
    for (u64 i = 0; i < bytes; i += line) __builtin_prefetch(at + i, 0, 2);
  }
  static CRYPTOSWEEP_HOST_DEVICE u64 vectors_of(const NafTwiddles& twiddles) { return twiddles.n / 2 / Lanes; }
  static CRYPTOSWEEP_HOST_DEVICE Node node(const NafTwiddles& twiddles, u64 i) {
    const u8* at = twiddles.by_lane + i * sizeof(Node);
    return {Fft::get(at), Fft::get(at + size), Fft::get(at + 2 * size)};
  }

  static CRYPTOSWEEP_HOST_DEVICE Points plus(const Points& a, const Points& b) { return {a.re + b.re, a.im + b.im}; }
  static CRYPTOSWEEP_HOST_DEVICE Points minus(const Points& a, const Points& b) { return {a.re - b.re, a.im - b.im}; }
  static CRYPTOSWEEP_HOST_DEVICE Points times(const Points& a, const Points& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  static CRYPTOSWEEP_HOST_DEVICE Points over(const Points& a, const Points& w) { return times(a, {w.re, -w.im}); }

  /// Two levels: a + bx + cx^2 + dx^3 at u, -u, iu and -iu. Half is plain sums, which many CPUs do beside products.
  static CRYPTOSWEEP_HOST_DEVICE Four split_four(Four x, const Node& w) {
    const Points b = times(x.b, w.u);
    const Points d = times(x.d, w.u3);
    split(x.a, x.c, w.u2);
    const Points odd = plus(b, d);
    const Points turned = minus(b, d).times_i();
    return {plus(x.a, odd), minus(x.a, odd), plus(x.c, turned), minus(x.c, turned)};
  }
  /// Undoes split_four, but for a factor of four.
  static CRYPTOSWEEP_HOST_DEVICE Four merge_four(const Four& x, const Node& w) {
    const Points a = plus(x.a, x.b);
    const Points c = plus(x.c, x.d);
    const Points odd = minus(x.a, x.b);
    const Points turned = minus(x.d, x.c).times_i();
    return {plus(a, c), over(plus(odd, turned), w.u), over(minus(a, c), w.u2), over(minus(odd, turned), w.u3)};
  }

  /// Two levels of `count` neighbouring nodes from `first` on, each of `span` vectors.
  template <bool Forward>
  static CRYPTOSWEEP_HOST_DEVICE void pass(const NafTwiddles& twiddles, u8* part, u64 span, u64 first, u64 count) {
    const u64 step = span / 4 * size;
    for (u64 i = 0; i < count; ++i, part += 4 * step) {
      const Node w = node(twiddles, first + i);
      for (u8* at = part; at < part + step; at += size)
        put(at, step, Forward ? split_four(get(at, step), w) : merge_four(get(at, step), w));
    }
  }

  /// The subtrees' first level by itself, for an odd number of levels.
  template <bool Forward>
  static CRYPTOSWEEP_HOST_DEVICE void odd_level(const NafTwiddles& twiddles, u8* work) {
    const u64 step = vectors_of(twiddles) / 2 * size;
    const Points w = node(twiddles, 1).u2;
    for (u8* at = work; at < work + step; at += size) {
      Points a = Fft::get(at);
      Points b = Fft::get(at + step);
      Forward ? split(a, b, w) : merge(a, b, w);
      Fft::put(at, a);
      Fft::put(at + step, b);
    }
  }

  /// The levels above the subtrees, on vectors that lie a subtree apart.
  template <bool Forward>
  static CRYPTOSWEEP_HOST_DEVICE void top_levels(const NafTwiddles& twiddles, Points (&x)[Lanes]) {
#pragma GCC unroll 8
    for (u32 turn = 1; turn < Lanes; ++turn) {
      const u32 i = Forward ? turn : Lanes - turn;
      const u32 level_nodes = std::bit_floor(i);
      const u64 half = Lanes / level_nodes / 2;
      const Points w = Fft::broadcast(twiddles.by_node, i);
      Points* a = x + 2 * half * (i - level_nodes);
#pragma GCC unroll 4
      for (u64 j = 0; j < half; ++j) Forward ? split(a[j], a[j + half], w) : merge(a[j], a[j + half], w);
    }
  }

  /// Lane j of x[i] changes places with lane i of x[j].
  template <u32 Distance = 1>
  static CRYPTOSWEEP_HOST_DEVICE void transpose(Points (&x)[Lanes]) {
    if constexpr (Distance < Lanes) {
#pragma GCC unroll 8
      for (u32 i = 0; i < Lanes; ++i)
        if ((i & Distance) == 0) Fft::template transpose_points<Distance>(x[i], x[i + Distance]);
      transpose<2 * Distance>(x);
    }
  }

  /// Puts the vectors that top_levels takes together side by side.
  template <bool IsWide>
  static CRYPTOSWEEP_HOST_DEVICE void read_limb(const DigitSource limb, double scale, u64 vectors, u8* work) {
    using Words = Vector<u32, 2 * Lanes>;
    using Ints = Vector<i32, 2 * Lanes>;
    const auto reals_in = [](Ints x, u64 half) __attribute__((always_inline)) {
      return to_doubles<Lanes>(load<Vector<i32, Lanes>>(reinterpret_cast<const u8*>(&x) + half * sizeof x / 2));
    };
    for (u32 i = 0; i < 2 * Lanes; ++i) {
      u8* to = work + i % Lanes * size + i / Lanes * sizeof(Reals);
      for (u64 v = 0; v < vectors; v += 2 * Lanes) {
        const Ints low = limb.low.at<Words, Ints>(i * vectors + v);
        const Ints high = IsWide ? limb.high.at<Words, Ints>(i * vectors + v) : Ints{};
#pragma GCC unroll 2
        for (u64 half = 0; half < 2; ++half) {
          const Reals x = reals_in(low, half);
          store(to + (v + half * Lanes) * size,
                scale * (IsWide ? x + DigitSource::high_weight * reals_in(high, half) : x));
        }
      }
    }
  }

  static void forward(const NafTwiddles& shared, const DigitSource& limb, double scale, Spectrum out, u8* work) {
    const NafTwiddles twiddles = shared;  // stores cannot alias a copy
    const u64 vectors = vectors_of(twiddles);
    (limb.form == DigitSource::Form::wide ? read_limb<true>(limb, scale, vectors, work)
                                          : read_limb<false>(limb, scale, vectors, work));
    for (u64 v = 0; v < vectors; v += Lanes) {
      for (u64 i = 0; i < Lanes; i += 4) prefetch(out.first_chunk + (v + i) / 4 * out.stride, chunk);
      Points x[Lanes];
      Points by_lane[Lanes];
#pragma GCC unroll 8
      for (u64 i = 0; i < Lanes; ++i) x[i] = Fft::get(work + (v + i) * size);
      top_levels<true>(twiddles, x);
#pragma GCC unroll 8
      for (u32 i = 0; i < Lanes; ++i) by_lane[i] = x[node_of_lane(i, Lanes) - Lanes];
      transpose(by_lane);
#pragma GCC unroll 8
      for (u64 i = 0; i < Lanes; ++i) Fft::put(work + (v + i) * size, by_lane[i]);
    }
    u64 count = 1 + std::countr_zero(vectors) % 2;
    if (count == 2) odd_level<true>(twiddles, work);
    for (; count < vectors / 4; count *= 4) pass<true>(twiddles, work, vectors / count, count, count);
    for (u64 c = 0; c < count; ++c)
      put(out.first_chunk + c * out.stride, size, split_four(get(work + c * chunk, size), node(twiddles, count + c)));
  }

  static void inverse(const NafTwiddles& shared, Spectrum in, double scale, double* out, u8* work) {
    const NafTwiddles twiddles = shared;
    const u64 vectors = vectors_of(twiddles);
    u64 count = vectors / 4;
    for (u64 c = 0; c < count; ++c)
      put(work + c * chunk, size, merge_four(get(in.first_chunk + c * in.stride, size), node(twiddles, count + c)));
    for (count /= 4; count > 0; count /= 4) pass<false>(twiddles, work, vectors / count, count, count);
    if (std::countr_zero(vectors) % 2 == 1) odd_level<false>(twiddles, work);
    scale *= 2.0 / twiddles.n;
    for (u64 v = 0; v < vectors; v += Lanes) {
      // The next sum lies one chunk further on.
      for (u64 i = 0; i < Lanes; i += 4) prefetch(in.first_chunk + (v + i) / 4 * in.stride + chunk, chunk);
      Points x[Lanes];
      Points by_lane[Lanes];
#pragma GCC unroll 8
      for (u64 i = 0; i < Lanes; ++i) by_lane[i] = Fft::get(work + (v + i) * size);
      transpose(by_lane);
#pragma GCC unroll 8
      for (u32 i = 0; i < Lanes; ++i) x[node_of_lane(i, Lanes) - Lanes] = by_lane[i];
      top_levels<false>(twiddles, x);
#pragma GCC unroll 8
      for (u64 i = 0; i < Lanes; ++i) {
        store(out + i * vectors + v, x[i].re * scale);
        store(out + (i + Lanes) * vectors + v, x[i].im * scale);
      }
    }
  }
};

}  // namespace
}  // namespace cryptosweep::ring
