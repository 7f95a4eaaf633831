#pragma once

// What RFC 9380 fixes for BLS12381G1_XMD:SHA-256_SSWU_RO_, where Field is Fp, and for its suite to G2, where Field is
// Fp2. bls-381 must be in use, so only the narrow build has these.

#include <array>
#include <string_view>
#include <vector>

#include "kernels/pairing/library.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// Section 5.2, for two elements. A tag has at most 255 bytes.
template <class Field>
std::array<Field, 2> hash_to_field(std::string_view tag, std::string_view message);

/// Section 4.1.
inline bool sgn0(const mcl::Fp& x) { return x.isOdd(); }
inline bool sgn0(const mcl::Fp2& x) { return (x.a.isZero() ? x.b : x.a).isOdd(); }

/// The simplified SWU map goes to the curve y^2 = x^3 + Ax + B. From there an isogeny leads to ours:
/// (x, y) becomes (x_numerator(x) / kernel(x)^2, y y_numerator(x) / kernel(x)^3).
template <class Field>
struct HashSuite {
  Field A;
  Field B;
  Field Z;
  mcl::Fp root;  ///< of -Z in F_p, and in F_p^2 of minus the norm of Z
  /// Each from its constant up. The kernel's last coefficient is 1.
  std::vector<Field> x_numerator;
  std::vector<Field> y_numerator;
  std::vector<Field> kernel;
};

template <class Field>
const HashSuite<Field>& hash_suite();
template <>
const HashSuite<mcl::Fp>& hash_suite();
template <>
const HashSuite<mcl::Fp2>& hash_suite();

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
