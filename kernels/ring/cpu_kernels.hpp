#pragma once

// What each CPU back end provides. cpu_kernels_lanes.hpp has the one source of them all.

#include "kernels/core/backend.hpp"
#include "kernels/ring/coefficients.hpp"

namespace cryptosweep::ring {

/// The NTT's prime, 2^30 - 2^18 + 1. Four times it fits a word, which lazy reduction needs.
inline constexpr u32 ntt_prime = 0x3ffc0001;

/// A transform halves x^len - w^2 into x^(len/2) - w and x^(len/2) + w, down a tree whose root is node 1
/// and in which node i has the children 2i and 2i + 1. A twiddle is a node's w, as two numbers: real and
/// imaginary part, or residue and Shoup's quotient.
struct Twiddles {
  u32 n;
  const void* by_node;
  const void* by_lane;  ///< as vectors, for the levels within each pair of vectors
  const void* inverse_by_node;
  const void* inverse_by_lane;
};

/// A transformed polynomial, in chunks of four vectors. The order of its points is the back end's own.
struct Spectrum {
  u8* first_chunk;
  u64 stride;
};

/// For each point: sums[b][a] += the sum over t of left[a][t] * right[b][t].
/// Each array is a Spectrum whose polynomials lie one chunk apart.
struct Accumulation {
  Spectrum left;
  Spectrum right;
  Spectrum sums;
  u32 lefts;
  u32 rights;
  u32 terms;  ///< at most max_terms
  bool starts_from_zero;

  static constexpr u32 max_terms = 16;
};

struct TransformKernels {
  u32 lanes;
  u32 point_bytes;
  /// `work` has room for one spectrum.
  void (*forward)(const Twiddles&, const DigitSource&, Spectrum out, u8* work);
  void (*accumulate)(const Twiddles&, const Accumulation&);
  /// Transforms accumulated sums back to their n coefficients.
  void (*inverse)(const Twiddles&, Spectrum in, double* out, u8* work);
};

struct CpuKernels {
  TransformKernels fft;
  TransformKernels ntt;
  void (*fft_of_reals)(const Twiddles&, const double* coefficients, u8* out);
  void (*ntt_in_place)(const Twiddles&, u32* values);
  void (*inverse_ntt_in_place)(const Twiddles&, u32* values);

  // The functions of coefficients.hpp, on a whole polynomial.
  bool (*recombine)(const Ring&, const Recombination&);
  void (*subtract_unreduced)(const Ring&, const u32* a, const u32* b, u32* out);
  void (*prepare_bits)(const Ring&, Digits::Kind, const u32* poly, u32* prepared);
  /// Extends the sign of ring.bits random bits, and returns may_be_out_of_range.
  bool (*narrow)(const Ring&, u32* poly);
  /// The bits of the widest coefficient, with its sign.
  u32 (*significant_bits)(const Ring&, const u32* poly);
  void (*pack)(const Ring&, const u32* poly, u32 bits, u8* out);
  void (*unpack)(const Ring&, const u8* in, u32 bits, u32* poly);
};

extern const CpuKernels cpu_kernels_portable;
extern const CpuKernels cpu_kernels_avx2;
extern const CpuKernels cpu_kernels_avx512;

/// The vector back ends need this many coefficients.
inline constexpr u32 min_vector_n = 128;

/// Whether this CPU runs `backend`. avx2 needs FMA too, and avx512 the F, BW, VL and DQ parts.
bool cpu_supports(Backend backend);
Backend fastest_cpu_backend();
/// Throws Unavailable unless cpu_supports(backend), and BadInput if n is too small for it.
const CpuKernels& cpu_kernels_for(Backend backend, u64 n);

}  // namespace cryptosweep::ring
