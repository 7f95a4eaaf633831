#pragma once

// The formulas of subgroups.hpp, for mcl's points and for points in vector lanes alike. A lane that meets a case which
// kernels/lanes/points.hpp leaves out ends with z = 0, and passes no test.

#include <utility>

#include "kernels/lanes/doublings.hpp"
#include "kernels/pairing/endomorphisms.hpp"
#include "kernels/pairing/in_lanes.hpp"
#include "kernels/pairing/subgroups.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)::subgroup_formulas {

// First the operations that the lanes lack, and two that mcl spells otherwise.

using pairing::phi;
using pairing::psi;
using pairing::times_z;

template <class F>
lanes::Jacobian<F> operator+(lanes::Jacobian<F> p, const lanes::Jacobian<F>& q) {
  add(p, q);
  return p;
}

template <class F>
lanes::Jacobian<F> operator-(const lanes::Jacobian<F>& p, const lanes::Jacobian<F>& q) {
  return p + -q;
}

template <class F>
lanes::Jacobian<F> doubled(lanes::Jacobian<F> p) {
  twice(p);
  return p;
}
inline mcl::G2 doubled(mcl::G2 q) {
  mcl::G2::dbl(q, q);
  return q;
}

template <class F>
lanes::Mask are_equal(const lanes::Jacobian<F>& p, const lanes::Jacobian<F>& q) {
  const F p_zz = squared(p.z);
  const F q_zz = squared(q.z);
  return zeros(dot(p.x, q_zz, -q.x, p_zz)) & zeros(dot(p.y, q.z * q_zz, -q.y, p.z * p_zz)) & ~zeros(p.z) & ~zeros(q.z);
}
template <class Point>
bool are_equal(const Point& p, const Point& q) {
  return p == q;
}

inline JacobianLanes<mcl::G1> phi(const JacobianLanes<mcl::G1>& p) {
  return {p.x * constant(field_of(p.x), curve_constants().beta), p.y, p.z};
}

inline JacobianLanes<mcl::G2> psi(const JacobianLanes<mcl::G2>& q) {
  const lanes::Field& field = field_of(q.x);
  return {conjugate(q.x) * constant(field, curve_constants().psi_x),
          conjugate(q.y) * constant(field, curve_constants().psi_y), conjugate(q.z)};
}

/// (X, Y) is an affine point of an isomorphic curve, where additions are cheaper. The factor Z leads back from there.
template <class F>
lanes::Jacobian<F> times_z(const lanes::Jacobian<F>& point) {
  const SignedDigits& z = curve_constants().z_digits;
  const lanes::Affine<F> affine{point.x, point.y};
  const auto term = [&](u64 bit) { return z.digits[bit] > 0 ? affine : -affine; };
  u64 last = z.size - 1;
  lanes::Jacobian<F> sum = jacobian(term(last));
  for (u64 bit = last; bit-- > 0;)
    if (z.digits[bit] != 0) {
      double_repeatedly(sum, std::exchange(last, bit) - bit);
      add(sum, term(bit));
    }
  double_repeatedly(sum, last);
  sum.z *= point.z;
  return sum;
}

template <class Point>
Point into_bls_g1(const Point& p) {
  return p - times_z(p);
}

/// After Budroni and Pintore (2017), and on BN curves Fuentes-Castaneda, Knapp and Rodriguez-Henriquez (2011).
template <class Point>
Point into_g2(const Point& q) {
  const Point zq = times_z(q);
  if (!curve_constants().is_bls) return zq + psi(doubled(zq) + zq + psi(zq + psi(q)));
  const Point difference = zq - q;
  return times_z(difference) - q + psi(difference + psi(doubled(q)));
}

/// phi^2 + phi + 1 = 0 makes phi = -z^2 into r = 0 (Scott, 2021).
template <class Point>
auto is_in_bls_g1(const Point& p) {
  return are_equal(phi(p), -times_z(times_z(p)));
}

/// psi - z on a BLS curve, and (z + 1) + z psi + z psi^2 - 2z psi^3 on a BN curve, send G2 to zero. Their degrees are
/// prime to the twist's cofactor, so they do that to no other point.
template <class Point>
auto is_in_g2(const Point& q) {
  const Point zq = times_z(q);
  if (curve_constants().is_bls) return are_equal(psi(q), zq);
  const Point image = psi(zq);
  const Point second_image = psi(image);
  return are_equal(zq + q + image + second_image, doubled(psi(second_image)));
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)::subgroup_formulas
