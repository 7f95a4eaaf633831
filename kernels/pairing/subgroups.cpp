#include "kernels/pairing/subgroups.hpp"

#include <utility>

#include "kernels/pairing/subgroup_formulas.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

using mcl::G1;
using mcl::G2;

#ifdef CRYPTOSWEEP_WIDEST_CURVES

template <class Point>
void double_repeatedly(Point& point, u64 count) {
  for (u64 i = 0; i < count; ++i) Point::dbl(point, point);
}

#else

/// Jacobian doublings that hold W = 2Y, which saves additions, and reduce the two products of the next W as one.
template <class Point>
void double_repeatedly(Point& point, u64 count) {
  using Field = typename Point::Fp;
  using Unreduced = std::conditional_t<std::is_same_v<Point, G1>, mcl::FpDbl, mcl::Fp2Dbl>;
  Field &X = point.x, &W = point.y, &Z = point.z;
  Field M, WW, S, T;
  Unreduced product, WWWW;
  const auto square = [&](Field& out, const Field& x) {  // quicker than Field::sqr
    Unreduced::sqrPre(product, x);
    Unreduced::mod(out, product);
  };
  Field::mul2(W, W);
  for (u64 i = 0; i < count; ++i) {
    square(T, X);
    square(WW, W);
    Field::mul2(M, T);
    M += T;  // 3X^2
    Field::mul(S, X, WW);
    square(X, M);
    Z *= W;
    X -= S;
    X -= S;  // M^2 - 2S
    Unreduced::sqrPre(WWWW, WW);
    S -= X;
    Field::mul2(M, M);
    Unreduced::mulPre(product, M, S);
    product -= WWWW;
    Unreduced::mod(W, product);  // 2M(S - X) - W^4
  }
  Field::divBy2(W, W);
}

#endif

}  // namespace

// (X, Y) is an affine point of an isomorphic curve, where additions are cheaper. The factor Z leads back from there.
template <class Point>
Point times_z(const Point& point) {
  const SignedDigits& z = curve_constants().z_digits;
  Point affine;
  affine.set(point.x, point.y, false);
  const Point negative = -affine;
  const auto term = [&](u64 bit) -> const Point& { return z.digits[bit] > 0 ? affine : negative; };
  u64 last = z.size - 1;
  Point sum = term(last);
  for (u64 bit = last; bit-- > 0;)
    if (z.digits[bit] != 0) {
      double_repeatedly(sum, std::exchange(last, bit) - bit);
      sum += term(bit);
    }
  double_repeatedly(sum, last);
  sum.z *= point.z;
  return sum;
}

template G1 times_z(const G1&);
template G2 times_z(const G2&);

// A BN curve has r points.
G1 without_cofactor(const G1& p) { return curve_constants().is_bls ? subgroup_formulas::into_bls_g1(p) : p; }
bool is_in_group(const G1& p) { return !curve_constants().is_bls || subgroup_formulas::is_in_bls_g1(p); }

G2 without_cofactor(const G2& q) { return subgroup_formulas::into_g2(q); }
bool is_in_group(const G2& q) { return subgroup_formulas::is_in_g2(q); }

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
