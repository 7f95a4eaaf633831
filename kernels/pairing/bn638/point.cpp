#include "kernels/pairing/bn638/point.hpp"

#include "kernels/pairing/bn638/unreduced.hpp"
#include "kernels/pairing/signed_digits.hpp"

namespace cryptosweep::bn638 {
namespace {

Fp times_b(const Fp& x) { return x.doubled().doubled() + x; }
Fp2 times_b(const Fp2& x) { return times_twist_b(x); }

/// The x and y of p, with its z multiplied by `factor`.
template <class Field>
std::pair<Field, Field> rescaled(const JacobianPoint<Field>& p, const Field& factor) {
  if (factor.isOne()) return {p.x, p.y};
  const Field square = factor.squared();
  return {p.x * square, p.y * square * factor};
}

/// x times a cube root of 1, which is 18z^3 + 18z^2 + 9z + 1.
G1 image_of(const G1& p) {
  static const Fp root = [] {
    Fp z;
    bool is_in_range = false;
    z.setArray(&is_in_range, seed().getUnit(), limb_count);
    return ((z * 18 + 18) * z + 9) * z + 1;
  }();
  return {p.x * root, p.y, p.z};
}

/// psi, which is Frobenius's map seen from the twist.
G2 image_of(const G2& q) {
  return {q.x.conjugated() * frobenius_factor(2), q.y.conjugated() * frobenius_factor(3), q.z.conjugated()};
}

}  // namespace

template <class Field>
void JacobianPoint<Field>::getWeierstrass(Field& square, const Field& x) {
  square = x.squared() * x + times_b(Field(1));
}

template <class Field>
bool JacobianPoint<Field>::isValid() const {
  return isZero() || (y.squared() == x.squared() * x + times_b((z.squared() * z).squared()) &&
                      pairing::sparse_multiple(*this, Fr::getOp().mp).isZero());
}

template <class Field>
bool JacobianPoint<Field>::operator==(const JacobianPoint& other) const {
  if (isZero() || other.isZero()) return isZero() == other.isZero();
  return rescaled(*this, other.z) == rescaled(other, z);
}

template <class Field>
std::string JacobianPoint<Field>::getStr(int base) const {
  if (isZero()) return "0";
  const auto [affine_x, affine_y] = rescaled(*this, z.inverted());
  return "1 " + affine_x.getStr(base) + " " + affine_y.getStr(base);
}

template <class Field>
void JacobianPoint<Field>::normalizeVec(JacobianPoint* out, const JacobianPoint* in, u64 count) {
  SecretVector<Field> over_z(count);
  for (u64 i = 0; i < count; ++i) over_z[i] = in[i].z;
  invVec(over_z.data(), over_z.data(), count);
  for (u64 i = 0; i < count; ++i) {
    const auto [affine_x, affine_y] = rescaled(in[i], over_z[i]);
    out[i] = {affine_x, affine_y, in[i].isZero() ? 0 : 1};
  }
}

template <class Field>
void JacobianPoint<Field>::add(JacobianPoint& out, const JacobianPoint& p, const JacobianPoint& q) {
  if (p.isZero() || q.isZero()) {
    out = p.isZero() ? q : p;
    return;
  }
  const auto [px, py] = rescaled(p, q.z);
  const auto [qx, qy] = rescaled(q, p.z);
  const Field run = qx - px;
  const Field rise = qy - py;
  if (run.isZero()) return rise.isZero() ? dbl(out, p) : out.clear();
  const Field run_squared = run.squared();
  const Field run_cubed = run_squared * run;
  const Field v = px * run_squared;
  const Field z_of_p = p.z.isOne() ? run : run * p.z;
  out.z = q.z.isOne() ? z_of_p : z_of_p * q.z;
  out.x = rise.squared() - run_cubed - v.doubled();
  out.y = (unreduced_product(rise, v - out.x) -= unreduced_product(py, run_cubed)).reduce();
}

template <class Field>
void JacobianPoint<Field>::dbl(JacobianPoint& out, const JacobianPoint& p) {
  if (p.isZero()) return out.clear();
  const Field slope = p.x.squared().tripled();
  const Field twice_yy = p.y.squared().doubled();
  const Field s = (p.x * twice_yy).doubled();
  const auto four_yyyy = unreduced_square(twice_yy);
  out.z = (p.y * p.z).doubled();
  out.x = slope.squared() - s.doubled();
  out.y = ((unreduced_product(slope, s - out.x) -= four_yyyy) -= four_yyyy).reduce();
}

template <class Field>
JacobianPoint<Field> JacobianPoint<Field>::endomorphism() const {
  return image_of(*this);
}

template <class Field>
void JacobianPoint<Field>::mulGeneric(JacobianPoint& out, const JacobianPoint& p, const Integer& k) {
  out = pairing::sparse_multiple(p, k);
}

template struct JacobianPoint<Fp>;
template struct JacobianPoint<Fp2>;

}  // namespace cryptosweep::bn638
