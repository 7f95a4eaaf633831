#pragma once

// What each vector back end provides for NafMultiplier. naf_lanes.hpp has the one source of them all.
//
// Their FFT is that of fft_lanes.hpp with its points in another order. Each lane has a subtree of its own, so the
// levels that cross lanes come first, where a table can do them. A spectrum is still in chunks of four vectors.

#include "kernels/ring/cpu_kernels.hpp"

namespace cryptosweep::ring {

/// The node at the top of a lane's subtree.
CRYPTOSWEEP_HOST_DEVICE constexpr u32 node_of_lane(u32 lane, u32 lanes) {
  return lanes + lane % 4 * (lanes / 4) + lane / 4;
}

struct NafTwiddles {
  u32 n;
  /// The first two levels turn the digits a_0 to a_7, which lie n/8 apart, into the sum of a_t z^t at each of the four
  /// z with z^4 = i. With c_t for the real part of z^t,
  ///   its real part is       a_0 + (a_1 - a_7) c_1 + (a_2 - a_6) c_2 + (a_3 - a_5) c_3,
  ///   its imaginary part is  a_4 + (a_3 + a_5) c_1 + (a_2 + a_6) c_2 + (a_1 + a_7) c_3.
  /// So either is one of this table's 3 * 5 * 5 * 5 rows, which have a double for each z.
  const double* table;
  const void* by_node;  ///< as in Twiddles
  /// Three vectors for each node of the subtrees: u, u^2 and u^3, where u^2 is the node's twiddle.
  /// For node 0, u is the twiddle of node 1.
  const u8* by_lane;
};

/// For each point: sums[b][a] += the sum over t of left[t][a] * digits[b][t], plus excess[a].
/// Terms come in pairs, for Winograd's inner product: l d + l' d' = (l + d')(l' + d) - d d' - l l'.
/// The excess is the sum of the l l', which is the same for every b.
struct NafAccumulation {
  Spectrum left;    ///< ordered by pair, then by a, then by term
  Spectrum digits;  ///< as forward_digit leaves them
  Spectrum sums;
  const Spectrum* start;  ///< if given, every sums[b][a] starts from start[a]
  u32 lefts;
  u32 columns;
  u32 pairs;  ///< from 1 to max_pairs

  static constexpr u32 max_pairs = 8;
};

/// `work` has room for one spectrum.
struct NafKernels {
  static constexpr u32 min_n = 1024;
  static constexpr u32 max_n = 8192;
  static constexpr bool take(u64 n) { return n >= min_n && n <= max_n; }

  u32 lanes;
  /// Writes a polynomial's non-adjacent form as 2 * ring.poly_words() words, in an order of its own.
  void (*encode)(const Ring&, const u32* poly, u32* codes);
  /// All but the last two levels of the transform of digit `bit` - 1. Digit -1 is zero.
  void (*forward_digit)(const NafTwiddles&, const u32* codes, u32 bit, Spectrum out, u8* work);
  /// The whole transform of a balanced digit times `scale`.
  void (*forward_limb)(const NafTwiddles&, const DigitSource&, double scale, Spectrum out, u8* work);
  /// out[a] -= excess[a], for one chunk of a NafAccumulation's left.
  void (*subtract_excess)(const u8* left, u32 lefts, u32 pairs, u8* out);
  void (*accumulate)(const NafTwiddles&, const NafAccumulation&);
  /// Transforms sums back to their n coefficients, times `scale`.
  void (*inverse)(const NafTwiddles&, Spectrum in, double scale, double* out, u8* work);
};

extern const NafKernels naf_kernels_avx2;
extern const NafKernels naf_kernels_avx512;

}  // namespace cryptosweep::ring
