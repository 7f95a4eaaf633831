#pragma once

// A scalar as a polynomial in an endomorphism's eigenvalue, with short signed coefficients from the constant up, for
// the integers of any build. A small scalar, or the negative of one, is its own constant.

#include <array>

#include "kernels/core/block.hpp"

namespace cryptosweep::pairing {

/// The polynomials that vanish mod r at the eigenvalue.
template <class Integer, u64 N>
struct ScalarLattice {
  using Vector = std::array<Integer, N>;

  std::array<Vector, N> basis;
  Vector coordinates_of_order;  ///< those of (r, 0, ...) in the basis

  /// Takes a near point of the lattice from (k, 0, ...), by Babai's rounding.
  template <class Fr>
  Vector split(const Fr& k) const {
    const Integer& r = Fr::getOp().mp;
    const Integer half = r >> 1;
    const Integer whole = k.getMpz();
    Vector parts{whole};
    for (u64 row = 0; row < N; ++row) {
      const Integer scaled = whole * coordinates_of_order[row];
      const Integer nearest = (scaled < 0 ? scaled - half : scaled + half) / r;
      for (u64 i = 0; i < N; ++i) parts[i] = parts[i] - nearest * basis[row][i];
    }
    return parts;
  }
};

/// For G1, where the eigenvalue is 36z^3 + 18z^2 + 6z + 1 (Gallant, Lambert and Vanstone).
template <class Integer>
ScalarLattice<Integer, 2> bn_lattice_of_phi(const Integer& z) {
  const Integer a = z * 2 + 1;
  const Integer b = z * z * 6 + z * 2;
  return {{{{a + b, a}, {a, -b}}}, {b, a}};
}

/// The same on a BLS curve, where it is -z^2.
template <class Integer>
ScalarLattice<Integer, 2> bls_lattice_of_phi(const Integer& z) {
  return {{{{z * z, 1}, {1, -z * z + 1}}}, {z * z - 1, 1}};
}

/// For G2 and GT, where the eigenvalue is p (Galbraith and Scott). A part has at most 3 bits more than z.
template <class Integer>
ScalarLattice<Integer, 4> bn_lattice_of_p(const Integer& z) {
  const Integer a = z * 2 + 1;
  return {{{{z + 1, z, z, z * -2}, {a, -z, -z - 1, -z}, {z * 2, a, a, a}, {z - 1, a * 2, -a + 2, z - 1}}},
          {a * (z + 1), ((z * 12 + 8) * z + 1) * z, ((z * 6 + 4) * z + 1) * z, -a * z}};
}

/// The same on a BLS curve, where p is z mod r.
template <class Integer>
ScalarLattice<Integer, 4> bls_lattice_of_p(const Integer& z) {
  return {{{{z, -1, 0, 0}, {0, z, -1, 0}, {0, 0, z, -1}, {1, 0, -1, z}}}, {(z * z - 1) * z, z * z - 1, z, 1}};
}

}  // namespace cryptosweep::pairing
