#include "kernels/lanes/points.hpp"

namespace cryptosweep::lanes {
namespace {

/// Adds the points whose coordinates, over the common denominator p.z, are (x, y) and (x + run, y + rise).
template <class F>
void finish_sum(Jacobian<F>& p, const F& x, const F& y, const F& run, const F& rise) {
  const F run_squared = squared(run);
  const F minus_run_cubed = -run * run_squared;
  const F v = x * run_squared;
  p.z *= run;
  p.x = combination<1, 1, -2>(squared(rise), minus_run_cubed, v);
  p.y = dot(rise, v - p.x, y, minus_run_cubed);
}

/// Doubles, given 3x^2 + az^4.
template <class F>
void finish_doubling(Jacobian<F>& p, const F& slope) {
  const F twice_yy = combination<2>(squared(p.y));
  const F half_s = p.x * twice_yy;
  p.z *= p.y + p.y;
  p.x = combination<1, -4>(squared(slope), half_s);
  p.y = combination<1, -2>(slope * combination<2, -1>(half_s, p.x), squared(twice_yy));
}

}  // namespace

template <class F>
void twice(Jacobian<F>& p) {
  finish_doubling(p, combination<3>(squared(p.x)));
}

template <class F>
void twice_with_a_minus_3(Jacobian<F>& p) {
  const F zz = squared(p.z);
  finish_doubling(p, combination<3, -3>(p.x, zz) * (p.x + zz));
}

template <class F>
void add(Jacobian<F>& p, const Jacobian<F>& q) {
  const F p_zz = squared(p.z);
  const F q_zz = squared(q.z);
  const F x = p.x * q_zz;
  const F y = p.y * (q.z * q_zz);
  const F run = q.x * p_zz - x;
  const F rise = q.y * (p.z * p_zz) - y;
  p.z *= q.z;
  finish_sum(p, x, y, run, rise);
}

template <class F>
void add(Jacobian<F>& p, const Affine<F>& q) {
  const F zz = squared(p.z);
  finish_sum(p, p.x, p.y, q.x * zz - p.x, q.y * (p.z * zz) - p.y);
}

template void twice(Jacobian<Fp>&);
template void twice(Jacobian<Fp2>&);
template void twice_with_a_minus_3(Jacobian<Fp>&);
template void twice_with_a_minus_3(Jacobian<Fp2>&);
template void add(Jacobian<Fp>&, const Jacobian<Fp>&);
template void add(Jacobian<Fp2>&, const Jacobian<Fp2>&);
template void add(Jacobian<Fp>&, const Affine<Fp>&);
template void add(Jacobian<Fp2>&, const Affine<Fp2>&);

}  // namespace cryptosweep::lanes
