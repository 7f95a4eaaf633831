#pragma once

// The GPU's kernels, as code that the CPU can run too. A kernel is called once for each block, with:
//   block.index           its number
//   block.shared          its shared memory
//   block.each(n, work)   calls work(i) for every i below n, over its threads, and then waits for them all

#include "kernels/random/table_aes.hpp"
#include "kernels/ring/complex.hpp"
#include "kernels/ring/engine.hpp"

namespace cryptosweep::ring::device {

inline constexpr u32 block_threads = 256;
/// A transform takes 8n bytes of shared memory, and some GPUs give a block no more than 64 KiB.
inline constexpr u32 max_n = 8192;

struct alignas(16) Point : Complex<double> {};

/// Calls work(poly, i) for the block's part of `polys` times `each` items, one for each thread.
template <class Block, class Work>
CRYPTOSWEEP_HOST_DEVICE void for_items(Block& block, u64 polys, u32 each, const Work& work) {
  block.each(block_threads, [&](u32 thread) {
    const u64 item = u64{block.index} * block_threads + thread;
    if (item < polys * each) work(item / each, static_cast<u32>(item % each));
  });
}

template <class Block>
CRYPTOSWEEP_HOST_DEVICE const u32* shared_aes_table(Block& block, const u32* table) {
  auto* shared = static_cast<u32*>(block.shared);
  block.each(256, [&](u32 i) { shared[i] = table[i]; });
  return shared;
}

/// An item is four coefficients, which share their AES blocks.
struct Uniform {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    const u32* shared = shared_aes_table(block, table);
    const auto block_of = [&](u64 from, u64 index) { return aes.block(shared, from, index); };
    const u32 planes = (ring.bits + 31) / 32;
    for_items(block, polys, ring.n / 4, [&](u64 number, u32 item) {
      u32* poly = out + number * ring.poly_words();
      for (u32 i = 0; i < planes; ++i) {
        const AesWords random = block_of(stream, (number * planes + i) * (ring.n / 4) + item);
        for (u32 j = 0; j < 4; ++j) poly[u64{i} * ring.n + 4 * item + j] = random.column[j];
      }
      extend_sign(ring, poly, ring.bits, 4 * item, 4);
      for (u32 j = 0; j < 4; ++j) resample_out_of_range(ring, poly, number, 4 * item + j, stream, block_of);
    });
  }

  Ring ring;
  TableAes aes;
  const u32* table;
  u64 stream;
  u32* out;
  u64 polys;
};

/// An item is two coefficients.
struct Gaussian {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    const u32* shared = shared_aes_table(block, table);
    for_items(block, polys, ring.n / 2, [&](u64 number, u32 item) {
      u32* poly = out + number * ring.poly_words();
      const AesWords random = aes.block(shared, stream, number * (ring.n / 2) + item);
      for (u32 j = 0; j < 2; ++j)
        poly[2 * item + j] =
            GaussianTable::draw(columns, index_bits, random.column[2 * j] | u64{random.column[2 * j + 1]} << 32);
      extend_sign(ring, poly, 32, 2 * item, 2);
    });
  }

  Ring ring;
  TableAes aes;
  const u32* table;
  u64 stream;
  const u64* columns;
  u32 index_bits;
  u32* out;
  u64 polys;
};

struct Recombine {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    for_items(block, polys, ring.n, [&](u64 number, u32 j) {
      recombine<1, 1>(ring, advanced_by(job, number * ring.poly_words(), job.limbs + number * limb_stride), j);
    });
  }

  Ring ring;
  Recombination job;
  u64 limb_stride;
  u64 polys;
};

struct PrepareBits {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    for_items(block, polys, ring.n, [&](u64 number, u32 j) {
      prepare_bits<1>(ring, kind, in + number * ring.poly_words(), out + number * ring.poly_words(), j, 1);
    });
  }

  Ring ring;
  Digits::Kind kind;
  const u32* in;
  u32* out;
  u64 polys;
};

struct Pack {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    for_items(block, polys, ring.n / 32, [&](u64 number, u32 column) {
      pack_columns(ring, in + number * ring.poly_words(), bits, out + number * ring.packed_bytes(bits) / 4, column, 1);
    });
  }

  Ring ring;
  const u32* in;
  u32 bits;
  u32* out;
  u64 polys;
};

struct Unpack {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    for_items(block, polys, ring.n / 32, [&](u64 number, u32 column) {
      u32* poly = out + number * ring.poly_words();
      unpack_columns(ring, in + number * ring.packed_bytes(bits) / 4, bits, poly, column, 1);
      for (u32 j = column; j < ring.n; j += ring.n / 32) extend_sign(ring, poly, bits, j, 1);
    });
  }

  Ring ring;
  const u32* in;
  u32 bits;
  u32* out;
  u64 polys;
};

/// One FFT in a block's shared memory, over the tree that Twiddles describes.
struct SharedFft {
  /// Spreads the last passes' short strides over the memory's banks.
  CRYPTOSWEEP_HOST_DEVICE Point& at(u32 i) const { return points[i ^ (i >> 3 & 7)]; }

  /// One level, on the whole of the points.
  template <bool Forward, class Block>
  CRYPTOSWEEP_HOST_DEVICE void top_level(Block& block) const {
    block.each(count / 2, [&](u32 i) {
      Forward ? split(at(i), at(i + count / 2), by_node[1]) : merge(at(i), at(i + count / 2), by_node[1]);
    });
  }

  /// Two levels of every node that has 4 << log_step points.
  template <bool Forward, class Block>
  CRYPTOSWEEP_HOST_DEVICE void two_levels(Block& block, u32 log_step) const {
    block.each(count / 4, [&](u32 i) {
      const u32 step = 1U << log_step;
      const u32 first = (i >> log_step << (log_step + 2)) + (i & (step - 1));
      const u64 node = (count / 4 + i) >> log_step;
      const Point own = by_node[node];
      const Point left = by_node[2 * node];
      Point x[4];
      for (u32 k = 0; k < 4; ++k) x[k] = at(first + k * step);
      if constexpr (Forward) {
        split(x[0], x[2], own);
        split(x[1], x[3], own);
        split(x[0], x[1], left);
        split(x[2], x[3], left.times_i());
      } else {
        merge(x[0], x[1], left);
        merge(x[2], x[3], left.times_i());
        merge(x[0], x[2], own);
        merge(x[1], x[3], own);
      }
      for (u32 k = 0; k < 4; ++k) at(first + k * step) = x[k];
    });
  }

  CRYPTOSWEEP_HOST_DEVICE u32 levels() const {
    u32 log = 0;
    while (1U << log < count) ++log;
    return log;
  }

  Point* points;
  const Point* by_node;
  u32 count;
};

/// Block p * digits.count + h transforms digit h of polynomial p, reading it straight from there.
struct Forward {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    const SharedFft fft{static_cast<Point*>(block.shared), by_node, ring.n / 2};
    const u64 poly = block.index / digits.count;
    const u32 h = block.index % digits.count;
    const DigitSource source(ring, digits, in + poly * ring.poly_words(), prepared + poly * ring.poly_words(), h);
    block.each(fft.count, [&](u32 j) { fft.at(j) = {{source.at(j), source.at(j + fft.count)}}; });
    if (fft.levels() % 2 == 1) fft.top_level<true>(block);
    for (u32 pass = fft.levels() / 2; pass-- > 0;) fft.two_levels<true>(block, 2 * pass);
    Point* spectrum = out + (poly * poly_stride + h) * fft.count;
    block.each(fft.count, [&](u32 j) { spectrum[j] = fft.at(j); });
  }

  Ring ring;
  Digits digits;
  const u32* in;
  const u32* prepared;
  const Point* by_node;
  Point* out;
  u32 poly_stride;  ///< in spectra
};

/// Block i turns spectrum i into its coefficients, in place.
struct Inverse {
  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    const SharedFft fft{static_cast<Point*>(block.shared), by_node, points};
    Point* spectrum = spectra + u64{block.index} * points;
    block.each(points, [&](u32 j) { fft.at(j) = spectrum[j]; });
    for (u32 pass = 0; pass < fft.levels() / 2; ++pass) fft.two_levels<false>(block, 2 * pass);
    if (fft.levels() % 2 == 1) fft.top_level<false>(block);
    auto* coefficients = reinterpret_cast<double*>(spectrum);
    const double scale = 1.0 / points;
    block.each(points, [&](u32 j) {
      coefficients[j] = fft.at(j).re * scale;
      coefficients[j + points] = fft.at(j).im * scale;
    });
  }

  const Point* by_node;
  Point* spectra;
  u32 points;
};

/// sums[b][a] = the sum over t of left[t][a] * right[b][t], at each point. A thread keeps a square of sums
/// for one point. Neighbouring blocks take the same points, so that they share what they read in the cache.
struct Accumulate {
  static constexpr u32 side = 4;

  CRYPTOSWEEP_HOST_DEVICE u32 squares_across() const { return (lefts + side - 1) / side; }
  CRYPTOSWEEP_HOST_DEVICE u32 squares() const { return squares_across() * ((rights + side - 1) / side); }
  CRYPTOSWEEP_HOST_DEVICE u32 points_per_block() const { return points < block_threads ? points : block_threads; }
  CRYPTOSWEEP_HOST_DEVICE u32 blocks() const { return squares() * (points / points_per_block()); }

  template <class Block>
  CRYPTOSWEEP_HOST_DEVICE void operator()(Block& block) const {
    const u32 first_a = block.index % squares() % squares_across() * side;
    const u32 first_b = block.index % squares() / squares_across() * side;
    block.each(points_per_block(), [&](u32 thread) {
      const u32 point = block.index / squares() * points_per_block() + thread;
      Point square[side][side] = {};
      for (u64 t = 0; t < terms; ++t) {
        Point x[side] = {};
        Point y[side] = {};
        for (u32 i = 0; i < side; ++i) {
          if (first_a + i < lefts) x[i] = left[(t * lefts + first_a + i) * points + point];
          if (first_b + i < rights) y[i] = right[(u64{first_b + i} * terms + t) * points + point];
        }
        for (u32 b = 0; b < side; ++b)
          for (u32 a = 0; a < side; ++a) square[b][a].add_product(x[a], y[b]);
      }
      for (u32 b = 0; b < side; ++b)
        for (u32 a = 0; a < side; ++a)
          if (first_a + a < lefts && first_b + b < rights)
            sums[(u64{first_b + b} * lefts + first_a + a) * points + point] = square[b][a];
    });
  }

  const Point* left;
  const Point* right;
  Point* sums;
  u32 lefts;
  u32 rights;
  u32 terms;
  u32 points;
};

}  // namespace cryptosweep::ring::device
