#pragma once

// The passes that the FFT and the NTT share, two levels at a time and depth first, and the product
// of spectra. An `Arithmetic` (fft_lanes.hpp, ntt_lanes.hpp) supplies the vectors and their operations.

#include <utility>

#include "kernels/ring/cpu_kernels.hpp"

namespace cryptosweep::ring {
namespace {

/// Moves lanes that lie `Distance` apart in a or in b to the same lane of a and b. It is its own inverse.
template <u32 Distance, class Lanes, u32... I>
CRYPTOSWEEP_HOST_DEVICE void transpose_lanes(Lanes& a, Lanes& b, std::integer_sequence<u32, I...>) {
  constexpr u32 count = sizeof...(I);
  const Lanes first = __builtin_shufflevector(a, b, ((I & Distance) != 0 ? count + I - Distance : I)...);
  b = __builtin_shufflevector(a, b, ((I & Distance) != 0 ? count + I : I + Distance)...);
  a = first;
}

template <class Arithmetic>
class Passes {
  using Points = typename Arithmetic::Points;
  using Twiddle = typename Arithmetic::Twiddle;
  static constexpr u32 lanes = Arithmetic::lanes;
  static constexpr u32 lane_levels = std::countr_zero(lanes);
  static constexpr u64 size = Arithmetic::vector_bytes;

 public:
  Passes(u32 n, const void* by_node, const void* by_lane, void* work)
      : vectors_(n / Arithmetic::coefficients_per_point / lanes),
        by_node_(by_node),
        by_lane_(static_cast<const u8*>(by_lane)),
        work_(static_cast<u8*>(work)) {}

  /// source(v) gives vector v of the input.
  template <class Source>
  void forward(Source source, Spectrum out) const {
    u8* const work = work_;
    const u32 parts = first_radix();
    const u32 span = vectors_ / parts;
    const Node root = node(1);
    if (parts == 2) {
      for (u32 v = 0; v < span; ++v) {
        Points a = source(v);
        Points b = source(v + span);
        Arithmetic::split_points(a, b, root.own);
        Arithmetic::put(work + v * size, a);
        Arithmetic::put(work + (v + span) * size, b);
      }
    } else {
      for (u32 v = 0; v < span; ++v) {
        Four x{source(v), source(v + span), source(v + 2 * span), source(v + 3 * span)};
        split_four(x, root);
        put(work + v * size, span * size, x);
      }
    }
    for (u32 part = 0; part < parts; ++part) descend(work + u64{part} * span * size, span, parts + part, out);
  }

  /// sink(v, points) takes vector v of the output, which has grown by the number of points.
  template <class Sink>
  void inverse(Spectrum in, Sink sink) const {
    u8* const work = work_;
    const u32 parts = first_radix();
    const u32 span = vectors_ / parts;
    for (u32 part = 0; part < parts; ++part) ascend(work + u64{part} * span * size, span, parts + part, in);
    const Node root = node(1);
    if (parts == 2) {
      for (u32 v = 0; v < span; ++v) {
        Points a = Arithmetic::get(work + v * size);
        Points b = Arithmetic::get(work + (v + span) * size);
        Arithmetic::merge_points(a, b, root.own);
        sink(v, a);
        sink(v + span, b);
      }
    } else {
      for (u32 v = 0; v < span; ++v) {
        Four x = get(work + v * size, span * size);
        merge_four(x, root);
        sink(v, x.a);
        sink(v + span, x.b);
        sink(v + 2 * span, x.c);
        sink(v + 3 * span, x.d);
      }
    }
  }

 private:
  struct Four {
    Points a, b, c, d;
  };
  struct Node {
    Twiddle own, left, right;
  };

  u32 first_radix() const { return std::countr_zero(vectors_) % 2 == 1 ? 2 : 4; }
  CRYPTOSWEEP_HOST_DEVICE Node node(u32 i) const {
    const Twiddle left = Arithmetic::broadcast(by_node_, 2 * i);
    return {Arithmetic::broadcast(by_node_, i), left, Arithmetic::right_of(left, by_node_, 2 * i + 1)};
  }

  static CRYPTOSWEEP_HOST_DEVICE Four get(const u8* at, u64 step) {
    return {Arithmetic::get(at), Arithmetic::get(at + step), Arithmetic::get(at + 2 * step),
            Arithmetic::get(at + 3 * step)};
  }
  static CRYPTOSWEEP_HOST_DEVICE void put(u8* at, u64 step, const Four& x) {
    Arithmetic::put(at, x.a);
    Arithmetic::put(at + step, x.b);
    Arithmetic::put(at + 2 * step, x.c);
    Arithmetic::put(at + 3 * step, x.d);
  }
  static CRYPTOSWEEP_HOST_DEVICE void split_four(Four& x, const Node& w) {
    Arithmetic::split_points(x.a, x.c, w.own);
    Arithmetic::split_points(x.b, x.d, w.own);
    Arithmetic::split_points(x.a, x.b, w.left);
    Arithmetic::split_points(x.c, x.d, w.right);
  }
  static CRYPTOSWEEP_HOST_DEVICE void merge_four(Four& x, const Node& w) {
    Arithmetic::merge_points(x.a, x.b, w.left);
    Arithmetic::merge_points(x.c, x.d, w.right);
    Arithmetic::merge_points(x.a, x.c, w.own);
    Arithmetic::merge_points(x.b, x.d, w.own);
  }

  static CRYPTOSWEEP_HOST_DEVICE Twiddle lane_twiddle(const u8* of_chunk, u32 pair, u32 level) {
    return Arithmetic::get_twiddle(of_chunk + (pair * lane_levels + level) * sizeof(Twiddle));
  }
  template <u32 Level = 0>
  static CRYPTOSWEEP_HOST_DEVICE void split_lanes(Four& x, const u8* twiddles) {
    if constexpr (Level < lane_levels) {
      Arithmetic::template transpose_points<(lanes >> (Level + 1))>(x.a, x.b);
      Arithmetic::template transpose_points<(lanes >> (Level + 1))>(x.c, x.d);
      Arithmetic::split_points(x.a, x.b, lane_twiddle(twiddles, 0, Level));
      Arithmetic::split_points(x.c, x.d, lane_twiddle(twiddles, 1, Level));
      split_lanes<Level + 1>(x, twiddles);
    }
  }
  template <u32 Level = 0>
  static CRYPTOSWEEP_HOST_DEVICE void merge_lanes(Four& x, const u8* twiddles) {
    if constexpr (Level < lane_levels) {
      merge_lanes<Level + 1>(x, twiddles);
      Arithmetic::merge_points(x.a, x.b, lane_twiddle(twiddles, 0, Level));
      Arithmetic::merge_points(x.c, x.d, lane_twiddle(twiddles, 1, Level));
      Arithmetic::template transpose_points<(lanes >> (Level + 1))>(x.a, x.b);
      Arithmetic::template transpose_points<(lanes >> (Level + 1))>(x.c, x.d);
    }
  }

  /// Chunks lie too far apart for the hardware to foresee.
  static CRYPTOSWEEP_HOST_DEVICE void prefetch_chunk(Spectrum spectrum, u64 chunk) {
    if (spectrum.stride == 4 * size) return;
    for (u64 line = 0; line < 4 * size; line += 64)
      __builtin_prefetch(spectrum.first_chunk + (chunk + 4) * spectrum.stride + line);
  }

  /// A part of at most this many vectors stays in the first-level cache, and is done level by level.
  static constexpr u32 cached_vectors = 64;

  /// Two levels of `count` neighbouring nodes from `first` on, each of `span` vectors.
  template <bool Forward>
  CRYPTOSWEEP_HOST_DEVICE void pass(u8* part, u32 span, u32 first, u32 count) const {
    const u64 step = span / 4 * size;
    for (u32 i = 0; i < count; ++i, part += 4 * step) {
      const Node w = node(first + i);
      for (u8* at = part; at < part + step; at += size) {
        Four x = get(at, step);
        Forward ? split_four(x, w) : merge_four(x, w);
        put(at, step, x);
      }
    }
  }

  void descend(u8* part, u32 span, u32 top, Spectrum out) const {
    const Passes own = *this;  // stores cannot alias a copy
    if (span > cached_vectors) {
      own.pass<true>(part, span, top, 1);
      for (u32 i = 0; i < 4; ++i) descend(part + u64{i} * span / 4 * size, span / 4, 4 * top + i, out);
      return;
    }
    const u32 chunks = span / 4;
    for (u32 count = 1; count < chunks; count *= 4) own.pass<true>(part, span / count, top * count, count);
    for (u32 i = 0; i < chunks; ++i) {
      const u64 chunk = top * chunks + i - own.vectors_ / 4;
      prefetch_chunk(out, chunk);
      Four x = get(part + i * 4 * size, size);
      split_four(x, own.node(top * chunks + i));
      split_lanes(x, own.by_lane_ + chunk * 2 * lane_levels * sizeof(Twiddle));
      put(out.first_chunk + chunk * out.stride, size,
          {Arithmetic::reduced(x.a), Arithmetic::reduced(x.b), Arithmetic::reduced(x.c), Arithmetic::reduced(x.d)});
    }
  }

  void ascend(u8* part, u32 span, u32 top, Spectrum in) const {
    const Passes own = *this;
    if (span > cached_vectors) {
      for (u32 i = 0; i < 4; ++i) ascend(part + u64{i} * span / 4 * size, span / 4, 4 * top + i, in);
      own.pass<false>(part, span, top, 1);
      return;
    }
    const u32 chunks = span / 4;
    for (u32 i = 0; i < chunks; ++i) {
      const u64 chunk = top * chunks + i - own.vectors_ / 4;
      prefetch_chunk(in, chunk);
      Four x = get(in.first_chunk + chunk * in.stride, size);
      merge_lanes(x, own.by_lane_ + chunk * 2 * lane_levels * sizeof(Twiddle));
      merge_four(x, own.node(top * chunks + i));
      put(part + i * 4 * size, size, x);
    }
    for (u32 count = chunks / 4; count >= 1; count /= 4) own.pass<false>(part, span / count, top * count, count);
  }

  u32 vectors_;
  const void* by_node_;
  const u8* by_lane_;
  u8* work_;
};

/// Walks over the next chunk of both factors, a little at each step on this one, to have it fetched in time.
struct Prefetcher {
  CRYPTOSWEEP_HOST_DEVICE void step() {
    __builtin_prefetch(left += left_step, 0, 2);
    __builtin_prefetch(right += right_step, 0, 2);
  }

  const u8* left;
  const u8* right;
  u64 left_step;
  u64 right_step;
};

/// One chunk of Lefts x Rights sums, which stay in registers over all the terms.
template <class Arithmetic, u32 Lefts, u32 Rights>
CRYPTOSWEEP_HOST_DEVICE void accumulate_tile(const Accumulation& job, const u8* left, const u8* right, u8* sums,
                                             Prefetcher& prefetcher) {
  constexpr u64 size = Arithmetic::vector_bytes;
  constexpr u64 chunk = 4 * size;
  const u64 row = job.terms * chunk;
  for (u64 v = 0; v < chunk; v += size) {
    typename Arithmetic::Sum tile[Rights][Lefts] = {};
    const auto sum_at = [&](u32 i) { return sums + (i / Lefts * job.lefts + i % Lefts) * chunk + v; };
#pragma GCC unroll 4
    for (u32 i = 0; i < Lefts * Rights; ++i) __builtin_prefetch(sum_at(i) + job.sums.stride, 0, 2);
    for (u64 at = v; at < row; at += chunk) {
      prefetcher.step();
#pragma GCC unroll 4
      for (u32 a = 0; a < Lefts; ++a) {
        const auto factor = Arithmetic::get(left + a * row + at);
#pragma GCC unroll 4
        for (u32 b = 0; b < Rights; ++b) tile[b][a].add_product(factor, Arithmetic::get(right + b * row + at));
      }
    }
#pragma GCC unroll 16
    for (u32 i = 0; i < Lefts * Rights; ++i)
      Arithmetic::store_sum(sum_at(i), tile[i / Lefts][i % Lefts], job.starts_from_zero);
  }
}

template <class Arithmetic, u32 Rights>
CRYPTOSWEEP_HOST_DEVICE void accumulate_columns(const Accumulation& job, const u8* left, const u8* right, u8* sums,
                                                Prefetcher& prefetcher) {
  constexpr u64 chunk = 4 * Arithmetic::vector_bytes;
  const u64 row = job.terms * chunk;
  u32 a = 0;
  for (; a + 2 <= job.lefts; a += 2)
    accumulate_tile<Arithmetic, 2, Rights>(job, left + a * row, right, sums + a * chunk, prefetcher);
  if (a < job.lefts) accumulate_tile<Arithmetic, 1, Rights>(job, left + a * row, right, sums + a * chunk, prefetcher);
}

template <class Arithmetic>
void accumulate(const Twiddles& twiddles, const Accumulation& shared) {
  const Accumulation job = shared;
  constexpr u64 chunk = 4 * Arithmetic::vector_bytes;
  const u64 chunks = twiddles.n / Arithmetic::coefficients_per_point / Arithmetic::lanes / 4;
  const u64 tiles = ceil_div(job.lefts, 2) * ceil_div(job.rights, 2);
  const u64 left_step = ceil_div(job.lefts * Arithmetic::vector_bytes, tiles);
  const u64 right_step = ceil_div(job.rights * Arithmetic::vector_bytes, tiles);
  for (u64 c = 0; c < chunks; ++c) {
    const u8* left = job.left.first_chunk + c * job.left.stride;
    Prefetcher prefetcher{left + job.left.stride, job.right.first_chunk + (c + 1) * job.right.stride, left_step,
                          right_step};
    for (u32 b = 0; b < job.rights; b += 2) {
      const u8* right = job.right.first_chunk + c * job.right.stride + b * job.terms * chunk;
      u8* sums = job.sums.first_chunk + c * job.sums.stride + b * job.lefts * chunk;
      if (b + 2 <= job.rights)
        accumulate_columns<Arithmetic, 2>(job, left, right, sums, prefetcher);
      else
        accumulate_columns<Arithmetic, 1>(job, left, right, sums, prefetcher);
    }
  }
}

}  // namespace
}  // namespace cryptosweep::ring
