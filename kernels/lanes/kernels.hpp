#pragma once

// The few operations on residues that are written for an instruction set. Each works on one residue in every lane of a
// vector, and all else in this folder is plain C++ that calls them. A result may take the place of an operand.
//
// A number is a vector for each limb, in Montgomery's form. Every operation leaves its limbs and its value within the
// bounds that every operation takes, so a formula needs no analysis of its own.

#include "kernels/core/block.hpp"

namespace cryptosweep::lanes {

inline constexpr u64 max_lanes = 8;
/// The limbs of the widest number, in all of its lanes.
inline constexpr u64 max_words = 13 * max_lanes;
/// The products in a dot product.
inline constexpr u64 max_terms = 12;
/// The terms of a linear combination, and the sum of the sizes of their factors.
inline constexpr u64 max_summands = 4;
inline constexpr int max_weight = 8;

/// A bit for each lane.
using Mask = u32;

struct Limbs {
  alignas(64) u64 words[max_words];
};

/// What the kernels need of the prime p, the same in every lane. A limb has w bits, and a number has L limbs.
struct Modulus {
  Limbs p;
  u64 inverse;  ///< -1/p mod 2^w

  // For limbs that are doubles.
  double top_inverse;  ///< 2^(w (L - 1)) / p
  Limbs folds[13];     ///< folds[k] = 2^(w (k + 1 - L)) mod p

  // For limbs that are integers.
  Limbs offset;        ///< (2 max_weight + 1) p, whose top limb may be longer than the others
  Limbs complement;    ///< 2^(w L) - p
  u64 top_shift;       ///< leaves at most 20 bits of the top limb of p
  u64 top_reciprocal;  ///< 2^w over one more than those bits
};

struct Kernels {
  u64 lanes;
  u64 limbs;
  u64 limb_bits;
  /// The primes that fit.
  u64 least_bits;
  u64 most_bits;
  /// Whether limbs are doubles of either sign, or else integers that are not negative.
  bool has_doubles;

  void (*product)(const Modulus&, Limbs& out, const Limbs& a, const Limbs& b);
  void (*square)(const Modulus&, Limbs& out, const Limbs& a);
  /// The sum of factors[2 i] factors[2 i + 1], for i below `terms`.
  void (*dot)(const Modulus&, Limbs& out, const Limbs* const* factors, u64 terms);
  void (*sum)(const Modulus&, Limbs& out, const Limbs& a, const Limbs& b);
  void (*difference)(const Modulus&, Limbs& out, const Limbs& a, const Limbs& b);
  void (*negative)(const Modulus&, Limbs& out, const Limbs& a);
  /// Entry n - 1 gives the sum of n small multiples, from -p to p in doubles and from 0 to 2p in integers.
  void (*combination[max_summands])(const Modulus&, Limbs& out, const Limbs* const* terms, const int* factors);
  Mask (*zeros)(const Modulus&, const Limbs& a);

  void (*copy)(Limbs& out, const Limbs& a);
  void (*select)(Limbs& out, Mask mask, const Limbs& where_set, const Limbs& elsewhere);
  /// Each lane takes the limbs that start at its row, and lie `stride` words apart.
  void (*gather)(Limbs& out, const u64* const* rows, u64 stride);

  // Only a prime with kernels of its own has these: formulas of points.hpp and complete_sums.hpp, for a = -3.
  void (*doublings)(Limbs& x, Limbs& y, Limbs& z, u64 times) = nullptr;
  /// The same for lane 0 alone, whose products are spread over the lanes. The others end as copies of it.
  void (*lone_doublings)(Limbs& x, Limbs& y, Limbs& z, u64 times) = nullptr;
  void (*addition)(Limbs& x, Limbs& y, Limbs& z, const Limbs& affine_x, const Limbs& affine_y) = nullptr;
  /// The affine point at each lane's row, or its negative, less (x, y). The mask has every lane whose run is 0, and
  /// very seldom another. The results are not carried, and are only fit for product, select and affine_addition.
  Mask (*chord)(Limbs& run, Limbs& rise, const Limbs& x, const Limbs& y, const u64* const* rows,
                Mask negated) = nullptr;
  void (*affine_addition)(Limbs& x, Limbs& y, const Limbs& x_difference, const Limbs& slope) = nullptr;
};

/// Each of these has an entry for each size of prime that the project uses.
inline constexpr u64 size_count = 4;
extern const Kernels avx2_kernels[size_count];
extern const Kernels ifma_kernels[size_count];
/// The twin of ifma_kernels, in plain C++.
extern const Kernels emulated_kernels[size_count];

}  // namespace cryptosweep::lanes
