#pragma once

// The constants of the curve in use and of its two endomorphisms, in every build.

#include "kernels/pairing/library.hpp"
#include "kernels/pairing/signed_digits.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

struct CurveConstants {
  bool is_bls;
  mcl::Vint z;            ///< the seed
  SignedDigits z_digits;  ///< each -1, 0 or 1, with the sign of z
  /// phi(x, y) = (beta x, y). On G1 it multiplies by -z^2 on a BLS curve, and by 36z^3 + 18z^2 + 6z + 1 on a BN curve.
  mcl::Fp beta;
  /// psi(x, y) = (psi_x x^p, psi_y y^p). On G2 it multiplies by p, which is z on a BLS curve and 6z^2 on a BN curve.
  mcl::Fp2 psi_x;
  mcl::Fp2 psi_y;
};

/// They are found once for each curve, and stay.
const CurveConstants& curve_constants();

inline mcl::G1 phi(mcl::G1 p) {
  p.x *= curve_constants().beta;
  return p;
}

inline mcl::G2 psi(mcl::G2 q) {
  mcl::Frobenius(q, q);
  return q;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
