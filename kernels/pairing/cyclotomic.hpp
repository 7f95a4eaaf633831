#pragma once

// The subgroup of order p^4 - p^2 + 1 in F_p^12, which holds GT. There the conjugate is the inverse, and squares are
// cheap. The references are mcl's finalExp, isValidGT and pow, and on bn-638 plain powers.

#include "kernels/pairing/library.hpp"

namespace cryptosweep::lanes {
struct Fp12;
}

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// For an element of that subgroup. `out` may be f.
void cyclotomic_square(mcl::GT& out, const mcl::GT& f);
/// An element of that subgroup to the power z.
mcl::GT power_of_seed(const mcl::GT& f);

/// Any f to the power (p^12 - 1) / r. To agree with mcl, that is times 3 on a BLS curve, and times 2z(6z^2 + 3z + 1) on
/// a BN curve other than bn-638.
mcl::GT final_power(const mcl::GT& f);
lanes::Fp12 final_power(const lanes::Fp12& f);
/// Whether f^r = 1, for any f.
bool is_in_gt(const mcl::GT& f);
/// The same, in every lane.
bool are_in_gt(const lanes::Fp12& f);
/// k as a polynomial in p with short coefficients, from the constant up.
std::array<mcl::Vint, 4> split_by_p(const mcl::Fr& k);
/// For f in GT.
mcl::GT power_in_gt(const mcl::GT& f, const mcl::Fr& k);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
