#pragma once

// Eight lanes of 52-bit limbs, as AVX-512's IFMA multiplies them. Limbs are carried, and a value is from 0 to 2p.
//
// An Isa has a Vector of `width` signed words with the operators of C++, and the few functions that they lack. It is a
// type of an unnamed namespace, so no code is shared between files of different instruction sets.

#include "kernels/lanes/kernels.hpp"

// Columns stay in registers only if loops are unrolled, which would make the twin slow to compile.
#ifdef __AVX512IFMA__
#define CRYPTOSWEEP_UNROLL _Pragma("GCC unroll 32")
#else
#define CRYPTOSWEEP_UNROLL _Pragma("GCC unroll 1")
#endif

namespace cryptosweep::lanes {

template <class Isa, int L>
struct Integers {
  using Vector = typename Isa::Vector;
  static constexpr int limb_bits = 52;

  /// The lanes from `first` on that one Vector holds, which with IFMA are all of them.
  struct Slice {
    u64 first;

    Vector get(const Limbs& x, int limb) const { return Isa::load(&x.words[limb * max_lanes + first]); }
    void set(Limbs& x, int limb, Vector value) const { Isa::store(&x.words[limb * max_lanes + first], value); }

    /// Carries, and drops what leaves the top limb.
    [[gnu::always_inline]] void set_carried(Limbs& out, Vector* x) const {
      CRYPTOSWEEP_UNROLL
      for (int i = 0; i < L; ++i) {
        if (i + 1 < L) x[i + 1] += x[i] >> limb_bits;
        set(out, i, x[i] & Isa::all((u64{1} << limb_bits) - 1));
      }
    }
  };

  [[gnu::always_inline]] static void add_product(Vector* columns, Vector a, Vector b) {
    columns[0] = Isa::add_low(columns[0], a, b);
    columns[1] = Isa::add_high(columns[1], a, b);
  }

  /// Montgomery's reduction of 2L columns.
  [[gnu::always_inline]] static void reduce(const Modulus& modulus, Slice lanes, Limbs& out, Vector* columns) {
    CRYPTOSWEEP_UNROLL
    for (int i = 0; i < L; ++i) {
      const Vector quotient = Isa::add_low(Vector{}, columns[i], Isa::all(modulus.inverse));
      CRYPTOSWEEP_UNROLL
      for (int j = 0; j < L; ++j) add_product(columns + i + j, quotient, lanes.get(modulus.p, j));
      columns[i + 1] += columns[i] >> limb_bits;
    }
    lanes.set_carried(out, columns + L);
  }

  static void dot(const Modulus& modulus, Limbs& out, const Limbs* const* factors, u64 terms) {
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width) {
      Vector columns[2 * L] = {};
      for (u64 term = 0; term < terms; ++term) CRYPTOSWEEP_UNROLL
      for (int i = 0; i < L; ++i) CRYPTOSWEEP_UNROLL
      for (int j = 0; j < L; ++j)
        add_product(columns + i + j, lanes.get(*factors[2 * term], i), lanes.get(*factors[2 * term + 1], j));
      reduce(modulus, lanes, out, columns);
    }
  }

  static void product(const Modulus& modulus, Limbs& out, const Limbs& a, const Limbs& b) {
    const Limbs* const factors[]{&a, &b};
    dot(modulus, out, factors, 1);
  }

  /// Each product of two different limbs is taken once, and doubled.
  static void square(const Modulus& modulus, Limbs& out, const Limbs& a) {
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width) {
      Vector columns[2 * L] = {};
      CRYPTOSWEEP_UNROLL
      for (int i = 0; i < L; ++i) CRYPTOSWEEP_UNROLL
      for (int j = i + 1; j < L; ++j) add_product(columns + i + j, lanes.get(a, i), lanes.get(a, j));
      CRYPTOSWEEP_UNROLL
      for (Vector& column : columns) column += column;
      CRYPTOSWEEP_UNROLL
      for (int i = 0; i < L; ++i) add_product(columns + i + i, lanes.get(a, i), lanes.get(a, i));
      reduce(modulus, lanes, out, columns);
    }
  }

  /// Brings limb(i), the limbs of a combination, to a value above 0 and below 2p. The offset makes it positive. The top
  /// limb then tells how many times p may be taken off, once it is lowered by more than the others can borrow from it.
  template <class Limb>
  [[gnu::always_inline]] static void settle(const Modulus& modulus, Limbs& out, const Limb& limb) {
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width) {
      Vector x[L + 1] = {};
      CRYPTOSWEEP_UNROLL
      for (int i = 0; i < L; ++i) x[i] = limb(lanes, i) + lanes.get(modulus.offset, i);
      const Vector top = (x[L - 1] - Isa::all(max_weight + 1)) >> Isa::all(modulus.top_shift);
      const Vector multiple = Isa::add_high(Vector{}, top, Isa::all(modulus.top_reciprocal));
      CRYPTOSWEEP_UNROLL
      for (int i = 0; i < L; ++i) add_product(x + i, multiple, lanes.get(modulus.complement, i));
      lanes.set_carried(out, x);
    }
  }

  static void sum(const Modulus& modulus, Limbs& out, const Limbs& a, const Limbs& b) {
    settle(modulus, out, [&](Slice lanes, int i) { return lanes.get(a, i) + lanes.get(b, i); });
  }

  static void difference(const Modulus& modulus, Limbs& out, const Limbs& a, const Limbs& b) {
    settle(modulus, out, [&](Slice lanes, int i) { return lanes.get(a, i) - lanes.get(b, i); });
  }

  static void negative(const Modulus& modulus, Limbs& out, const Limbs& a) {
    settle(modulus, out, [&](Slice lanes, int i) { return -lanes.get(a, i); });
  }

  template <int Terms>
  static void combination(const Modulus& modulus, Limbs& out, const Limbs* const* terms, const int* factors) {
    settle(modulus, out, [&](Slice lanes, int i) {
      Vector x{};
      CRYPTOSWEEP_UNROLL
      for (int term = 0; term < Terms; ++term) x += lanes.get(*terms[term], i) * Isa::all(factors[term]);
      return x;
    });
  }

  /// Of the multiples of p only p is left by settling.
  static Mask zeros(const Modulus& modulus, const Limbs& a) {
    Limbs settled;
    settle(modulus, settled, [&](Slice lanes, int i) { return lanes.get(a, i); });
    Mask mask = 0;
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width) {
      Vector bits{};
      for (int i = 0; i < L; ++i) bits |= lanes.get(settled, i) ^ lanes.get(modulus.p, i);
      mask |= Isa::zeros(bits) << lanes.first;
    }
    return mask;
  }

  static void copy(Limbs& out, const Limbs& a) {
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width) CRYPTOSWEEP_UNROLL
    for (int i = 0; i < L; ++i) lanes.set(out, i, lanes.get(a, i));
  }

  static void select(Limbs& out, Mask mask, const Limbs& where_set, const Limbs& elsewhere) {
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width) CRYPTOSWEEP_UNROLL
    for (int i = 0; i < L; ++i)
      lanes.set(out, i, Isa::select(mask >> lanes.first, lanes.get(where_set, i), lanes.get(elsewhere, i)));
  }

  static void gather(Limbs& out, const u64* const* rows, u64 stride) {
    for (Slice lanes{0}; lanes.first < max_lanes; lanes.first += Isa::width)
      for (int i = 0; i < L; ++i) lanes.set(out, i, Isa::gather(rows + lanes.first, i * stride));
  }

  static constexpr Kernels kernels{
      .lanes = max_lanes,
      .limbs = L,
      .limb_bits = limb_bits,
      .least_bits = limb_bits * (L - 1) + 10,
      .most_bits = limb_bits * L - 4,
      .has_doubles = false,
      .product = product,
      .square = square,
      .dot = dot,
      .sum = sum,
      .difference = difference,
      .negative = negative,
      .combination = {combination<1>, combination<2>, combination<3>, combination<4>},
      .zeros = zeros,
      .copy = copy,
      .select = select,
      .gather = gather,
  };
};

}  // namespace cryptosweep::lanes
