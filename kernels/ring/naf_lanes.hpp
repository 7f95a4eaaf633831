#pragma once

// The kernels of naf_kernels.hpp, for four or eight lanes. A file that is compiled for an instruction set includes
// this.

// No function here is called from another file, so it does not matter how vectors would be passed.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "kernels/ring/subtree_fft_lanes.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 Lanes>
struct NafLanes : SubtreeFft<Lanes> {
  using Base = SubtreeFft<Lanes>;
  using Base::chunk, Base::line, Base::size;
  using Base::get, Base::get_held, Base::held, Base::minus, Base::node, Base::plus, Base::prefetch, Base::put,
      Base::split_four;
  using typename Base::Fft, typename Base::Node, typename Base::Points, typename Base::Reals;
  using Words = Vector<u32, 2 * Lanes>;

  /// Where the codes of a bit begin: n/2 words, with those of coefficient j in the low half of word j and those of
  /// coefficient j + n/2 in its high half. A half has the codes of every other one of 16 bits.
  static CRYPTOSWEEP_HOST_DEVICE u64 first_code(u64 n, u64 bit) { return (bit / 16 * 2 + bit % 2) * (n / 2); }

  /// A bit's code is one more than its digit: that bit of 3y, plus that of the complement of y.
  static void encode(const Ring& ring, const u32* poly, u32* codes) {
    const u64 n = ring.n;
    const u64 words = ring.words;
    for (u64 j = 0; j < n / 2; j += 2 * Lanes) {
      Words below[2] = {};
      Words carry[2] = {};
      for (u64 i = 0; i < words; ++i) {
        Words fields[2][2];
        for (u64 half = 0; half < 2; ++half) {
          const Words y = load<Words>(poly + i * n + half * n / 2 + j);
          const Words three_y = add_words(y, y << 1 | below[half] >> 31, carry[half]);
          below[half] = y;
          for (u32 odd = 0; odd < 2; ++odd)
            fields[odd][half] = (three_y >> odd & 0x55555555) + (~y >> odd & 0x55555555);
        }
        for (u64 odd = 0; odd < 2; ++odd) {
          store(codes + first_code(n, 32 * i + odd) + j, (fields[odd][0] & 0xffff) | fields[odd][1] << 16);
          store(codes + first_code(n, 32 * i + 16 + odd) + j, fields[odd][0] >> 16 | (fields[odd][1] & 0xffff0000));
        }
      }
    }
  }

  /// The rows of NafTwiddles::table for one complex number, as offsets in doubles.
  struct Key {
    std::uint16_t re;
    std::uint16_t im;
  };

  static CRYPTOSWEEP_HOST_DEVICE void make_keys(u64 n, const u32* codes, u32 bit, Key* keys) {
    using Halves = Vector<std::uint16_t, 4 * Lanes>;
    codes += first_code(n, bit);
    const Halves five = held(Halves{} + 5);
    for (u64 j = 0; j < n / 8; j += 2 * Lanes) {
      Halves a[4];  // the codes of a_t and a_(t+4)
      for (u64 t = 0; t < 4; ++t) a[t] = (Halves)(load<Words>(codes + t * n / 8 + j) >> (bit & 14)) & 3;
      // In base 5, the real part's row is (a_0, a_1, a_2, a_3) + (2, 2, 2) - (a_7, a_6, a_5),
      // and the imaginary part's is (a_4, a_5, a_6, a_7) + (a_3, a_2, a_1).
      const auto own = (Words)(((a[0] * five + a[1]) * five + a[2]) * five + a[3]);
      const auto crossed = (Words)((a[3] * five + a[2]) * five + a[1]);
      store(keys + j, (own + 62 - (crossed >> 16) + (crossed << 16)) * 4);
    }
  }

  static CRYPTOSWEEP_HOST_DEVICE Reals look_up(const double* row) {
    const auto four = load<Vector<double, 4>>(row);
    if constexpr (Lanes == 4)
      return held(four);
    else
      return __builtin_shufflevector(four, four, 0, 1, 2, 3, 0, 1, 2, 3);
  }

  /// Only the last two levels mix the vectors of a chunk. So the others are done for one place of all chunks at a time,
  /// which leaves the first-level cache room for the table.
  template <u64 N>
  static void forward_digit_at(const NafTwiddles& shared, const u32* codes, u32 bit, Spectrum out, u8* work) {
    const NafTwiddles twiddles = shared;  // stores cannot alias a copy
    constexpr u64 vectors = N / 2 / Lanes;
    constexpr u64 parts = std::countr_zero(vectors) % 2 == 1 ? 8 : 4;  // after the first pass
    constexpr u64 span = vectors / 4 / parts;
    constexpr u64 step = span * size + line;  // the odd line spreads the parts over the cache's sets
    alignas(line) Key keys[N / 8];
    make_keys(N, codes, bit, keys);
    const auto rows = [&](u64 v) __attribute__((always_inline)) {
      return Points{look_up(twiddles.table + keys[v].re), look_up(twiddles.table + keys[v].im)};
    };
    const Points third_level = node(twiddles, 0).u2;

    for (u64 place = 0; place < 4; ++place) {
      const Node root = node(twiddles, 1);
      for (u64 c = 0; c < span; ++c) {
        const auto input = [&](u64 part) __attribute__((always_inline)) {
          const u64 v = 4 * (part * span + c) + place;
          Points x = rows(v);
          if constexpr (Lanes == 8) x.add_product(rows(v + vectors), third_level);
          return x;
        };
        if constexpr (parts == 4) {
          put(work + c * size, step, split_four({input(0), input(1), input(2), input(3)}, root));
        } else {
          Points x[8];
#pragma GCC unroll 4
          for (u64 i = 0; i < 4; ++i) split(x[i] = input(i), x[i + 4] = input(i + 4), root.u2);
          put(work + c * size, step, split_four({x[0], x[1], x[2], x[3]}, node(twiddles, 2)));
          put(work + c * size + 4 * step, step, split_four({x[4], x[5], x[6], x[7]}, node(twiddles, 3)));
        }
      }
      u8* to = out.first_chunk + place * size;
      for (u64 top = parts; top < 2 * parts; ++top) {
        u8* part = work + (top - parts) * step;
        for (u64 count = 1; count < span / 4; count *= 4)
          Base::template pass<true>(twiddles, part, span / count, top * count, count);
        for (u64 i = 0; i < span / 4; ++i, to += 4 * out.stride)
          put(to, out.stride, split_four(get(part + i * chunk, size), node(twiddles, top * span / 4 + i)));
      }
    }
  }

  template <u64 N = NafKernels::min_n>
  static void forward_digit(const NafTwiddles& twiddles, const u32* codes, u32 bit, Spectrum out, u8* work) {
    if constexpr (N < NafKernels::max_n)
      if (twiddles.n > N) return forward_digit<2 * N>(twiddles, codes, bit, out, work);
    forward_digit_at<N>(twiddles, codes, bit, out, work);
  }

  static void subtract_excess(const u8* left, u32 lefts, u32 pairs, u8* out) {
    for (u64 a = 0; a < lefts; ++a)
      for (u64 v = 0; v < chunk; v += size) {
        Points excess{};
        for (u64 pair = 0; pair < pairs; ++pair) {
          const u8* at = left + 2 * (pair * lefts + a) * chunk + v;
          excess.add_product(Fft::get(at), Fft::get(at + chunk));
        }
        Fft::put(out + a * chunk + v, minus(Fft::get(out + a * chunk + v), excess));
      }
  }

  /// One chunk of one column of a NafAccumulation.
  struct Column {
    const u8* left;
    const u8* digits;
    const u8* digits_end;
    const u8* before;  ///< what the sums start from
    u8* sums;
    u8* digit_products;  ///< the sum of the d d'
    u64 sums_bytes;
    /// These two are fetched a little at each step.
    const u8* next_digits;
    const u8* next_left;
    u64 next_left_step;
  };

  /// Lefts sums from sum `a` on, which stay in registers over all the terms. The first also sum the d d'.
  /// Returns the next `a`.
  template <u64 Lefts, bool AreFirst>
  static CRYPTOSWEEP_HOST_DEVICE u64 accumulate_lefts(Column& column, u64 a) {
    for (u64 v = 0; v < chunk; v += size) {
      Points sums[Lefts] = {};  // from zero, since each step's rounding error grows with the sum
      Points digit_products{};
#pragma GCC unroll 3
      for (u64 i = 0; i < Lefts; ++i) prefetch(column.sums + column.sums_bytes + (a + i) * chunk + v, size);
      const u8* left = column.left + 2 * a * chunk + v;
      for (const u8* at = column.digits + v; at < column.digits_end; at += 2 * chunk, left += 2 * column.sums_bytes) {
        if (AreFirst) prefetch(column.next_digits += 2 * size, 2 * size);
        prefetch(column.next_left += column.next_left_step, size);
        const Points d = get_held(at);
        const Points d_prime = get_held(at + chunk);
        if (AreFirst) digit_products.add_product(d, d_prime);
#pragma GCC unroll 3
        for (u64 i = 0; i < Lefts; ++i)
          sums[i].add_product(plus(Fft::get(left + 2 * i * chunk), d_prime),
                              plus(Fft::get(left + (2 * i + 1) * chunk), d));
      }
      if (AreFirst)
        Fft::put(column.digit_products + v, digit_products);
      else
        digit_products = Fft::get(column.digit_products + v);
#pragma GCC unroll 3
      for (u64 i = 0; i < Lefts; ++i) {
        const u64 at = (a + i) * chunk + v;
        Fft::put(column.sums + at, plus(Fft::get(column.before + at), minus(sums[i], digit_products)));
      }
    }
    return a + Lefts;
  }

  static void accumulate(const NafTwiddles& twiddles, const NafAccumulation& shared) {
    const NafAccumulation job = shared;
    const u64 chunks = Base::vectors_of(twiddles) / 4;
    const u64 digit_bytes = 2 * chunk * job.pairs;
    alignas(line) u8 digits[2 * chunk * NafAccumulation::max_pairs];
    alignas(line) u8 digit_products[chunk];
    Column column{};
    column.digits = digits;
    column.digits_end = digits + digit_bytes;
    column.digit_products = digit_products;
    column.sums_bytes = job.lefts * chunk;
    column.next_left_step = 2 * size * job.lefts / (ceil_div(job.lefts, 3) * job.columns);
    for (u64 c = 0; c < chunks; ++c) {
      column.left = job.left.first_chunk + c * job.left.stride;
      column.next_left = column.left + job.left.stride;
      for (u64 b = 0; b < job.columns; ++b) {
        const u8* in = job.digits.first_chunk + c * job.digits.stride + b * digit_bytes;
        const Node w = node(twiddles, chunks + c);
        for (u64 at = 0; at < digit_bytes; at += chunk) put(digits + at, size, split_four(get(in + at, size), w));
        column.next_digits = in + digit_bytes;
        column.sums = job.sums.first_chunk + c * job.sums.stride + b * column.sums_bytes;
        column.before = job.start != nullptr ? job.start->first_chunk + c * job.start->stride : column.sums;
        // In threes, after as many twos as that takes.
        u64 a = job.lefts == 1       ? accumulate_lefts<1, true>(column, 0)
                : job.lefts % 3 == 0 ? accumulate_lefts<3, true>(column, 0)
                                     : accumulate_lefts<2, true>(column, 0);
        if ((job.lefts - a) % 3 == 2) a = accumulate_lefts<2, false>(column, a);
        while (a < job.lefts) a = accumulate_lefts<3, false>(column, a);
      }
    }
  }

  static constexpr NafKernels kernels{.lanes = Lanes,
                                      .encode = encode,
                                      .forward_digit = forward_digit<>,
                                      .forward_limb = Base::forward,
                                      .subtract_excess = subtract_excess,
                                      .accumulate = accumulate,
                                      .inverse = Base::inverse};
};

}  // namespace
}  // namespace cryptosweep::ring
