#include "kernels/pairing/cyclotomic.hpp"

#include <functional>
#include <optional>
#include <utility>

#include "kernels/lanes/powers.hpp"
#include "kernels/pairing/endomorphisms.hpp"
#include "kernels/pairing/split_scalars.hpp"
#include "kernels/pairing/straus.hpp"
#include "kernels/pairing/tower_in_lanes.hpp"

#ifdef CRYPTOSWEEP_WIDEST_CURVES
#include "kernels/pairing/bn638/unreduced.hpp"
#endif

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

using mcl::Fp2;
using mcl::GT;

/// x + ys, with s = w^3 and s^2 = xi. An element of F_p^12 is A + Bw + Cw^2 over these.
struct Quartic {
  Fp2 x;
  Fp2 y;
};

#ifdef CRYPTOSWEEP_WIDEST_CURVES

Quartic fp4_square(const Fp2& x, const Fp2& y) {
  bn638::Unreduced2 xx = unreduced_square(x);
  const bn638::Unreduced2 yy = unreduced_square(y);
  bn638::Unreduced2 twice_xy = unreduced_square(x + y);
  (twice_xy -= xx) -= yy;
  return {xx.add_times_xi(yy).reduce(), twice_xy.reduce()};
}

#else

Quartic fp4_square(const Fp2& x, const Fp2& y) {
  using mcl::Fp2Dbl;
  Fp2Dbl xx, yy, twice_xy;
  Fp2Dbl::sqrPre(xx, x);
  Fp2Dbl::sqrPre(yy, y);
  Fp2Dbl::sqrPre(twice_xy, x + y);
  twice_xy -= xx;
  twice_xy -= yy;
  Fp2Dbl::mul_xi(yy, yy);
  xx += yy;
  Quartic square;
  Fp2Dbl::mod(square.y, twice_xy);
  Fp2Dbl::mod(square.x, xx);
  return square;
}

#endif

/// out = 3t + 2u and out = 3t - 2u, where `out` may be u.
void three_plus_two(Fp2& out, const Fp2& t, const Fp2& u) {
  Fp2::add(out, t, u);
  Fp2::mul2(out, out);
  out += t;
}

void three_minus_two(Fp2& out, const Fp2& t, const Fp2& u) {
  Fp2::sub(out, t, u);
  Fp2::mul2(out, out);
  out += t;
}

/// Granger and Scott's square is (3A^2 - 2A') + (3sC^2 + 2B')w + (3B^2 - 2C')w^2, where ' negates s. So B and C can be
/// squared without A, which follows from them by a division (Karabina). A is (a.a, b.b), B (b.a, a.c) and C (a.b, b.c).
void square_without_A(GT& out, const GT& f) {
  const Quartic BB = fp4_square(f.b.a, f.a.c);
  Quartic CC = fp4_square(f.a.b, f.b.c);
  three_minus_two(out.a.b, BB.x, f.a.b);
  three_plus_two(out.b.c, BB.y, f.b.c);
  Fp2::mul_xi(CC.y, CC.y);
  three_plus_two(out.b.a, CC.y, f.b.a);
  three_minus_two(out.a.c, CC.x, f.a.c);
}

/// A squares by itself too, as a third of the trace to F_p^4.
void square_A(GT& out, const GT& f) {
  const Quartic AA = fp4_square(f.a.a, f.b.b);
  three_minus_two(out.a.a, AA.x, f.a.a);
  three_plus_two(out.b.b, AA.y, f.b.b);
}

/// The divisor is 4 B.x.
void restore_A(GT& f, const Fp2& over_divisor) {
  const Fp2 &Bx = f.b.a, &By = f.a.c, &Cx = f.a.b, &Cy = f.b.c;
  Fp2 &Ax = f.a.a, &Ay = f.b.b;
  Fp2 t;
  Fp2::sqr(t, Cx);
  three_minus_two(Ay, t, By);
  Fp2::sqr(t, Cy);
  Fp2::mul_xi(t, t);
  Ay += t;
  Ay *= over_divisor;  // (xi C.y^2 + 3 C.x^2 - 2 B.y) / 4 B.x
  Fp2::sqr(t, Ay);
  three_minus_two(t, By * Cx, t);
  Fp2::mul_xi(Ax, Bx * Cy - t);
  Ax.a += mcl::Fp(1);  // xi (2 A.y^2 + B.x C.y - 3 B.y C.x) + 1
}

template <class F>
F gt_square(const F& f) {
  F square;
  cyclotomic_square(square, f);
  return square;
}

GT gt_conjugate(const GT& f) {
  GT image;
  GT::unitaryInv(image, f);
  return image;
}

GT to_the_p(const GT& f) {
  GT image;
  GT::Frobenius(image, f);
  return image;
}

GT to_the_pp(const GT& f) {
  GT image;
  GT::Frobenius2(image, f);
  return image;
}

// The chains below serve GT and lanes::Fp12 alike, through these. In lanes a test asks about any lane, or about all.

lanes::Fp12 gt_conjugate(const lanes::Fp12& f) { return conjugate(f); }
lanes::Fp12 to_the_pp(const lanes::Fp12& f) { return to_the_p(to_the_p(f)); }
void invert_divisors(std::span<Fp2> xs) { mcl::invVec(xs.data(), xs.data(), xs.size()); }
void invert_divisors(std::span<lanes::Fp2> xs) { invert_each(xs); }

template <class Number>
bool is_zero_anywhere(const Number& x) {
  if constexpr (requires { x.isZero(); })
    return x.isZero();
  else
    return zeros(x) != 0;
}

void square_often_without_A(lanes::Fp12& f, u64 times) {
  for (u64 i = 0; i < times; ++i) square_without_A(f, f);
}

/// The four coefficients gain by a lane each, unless the numbers are so short that shuffles cost more than products.
void square_often_without_A(GT& f, u64 times) {
  const lanes::MillerLoop* loop = times >= 8 && mcl::Fp::getUnitSize() > 4 ? lane_loop() : nullptr;
  if (!lanes_pay(loop, 4)) {
    for (u64 i = 0; i < times; ++i) square_without_A(f, f);
    return;
  }
  lanes::Fp2 coefficients = load(loop->field(), PerLane<const Fp2*>{&f.b.a, &f.a.c, &f.a.b, &f.b.c});
  for (u64 i = 0; i < times; ++i) square_across_lanes(loop->tower, coefficients);
  store(coefficients, {&f.b.a, &f.a.c, &f.a.b, &f.b.c});
}

/// A number as its digits -1, 0 and 1, from the lowest up.
using SeedDigits = std::span<const std::int8_t>;

SeedDigits seed_digits() {
  const SignedDigits& z = curve_constants().z_digits;
  return {z.digits.data(), z.size};
}

/// The highest digit of z to reach without A. Restoring A costs as much as three squares of it.
u64 last_compressed(SeedDigits z) {
  u64 last = z.size() - 1;
  for (u64 bit = last; bit-- > 0 && last - bit <= 3;)
    if (z[bit] != 0) last = bit;
  return last;
}

/// f^z from the lowest digit up, whose squares go without A as far as the digit `last`.
template <class F>
F power_by_squares(const F& f, SeedDigits z, u64 last) {
  constexpr u64 max_kept = 5;
  std::array<F, max_kept> kept;  // the squares at the digits that are not zero
  std::array<decltype(f.a.a), max_kept> divisors;
  u64 count = 0;
  F square = f;
  for (u64 bit = 1, reached = 0; bit <= last; ++bit) {
    if (z[bit] == 0) continue;
    square_often_without_A(square, bit - std::exchange(reached, bit));
    if (is_zero_anywhere(square.b.a)) return power_by_squares(f, z, 0);  // as for f = 1
    kept.at(count) = square;
    divisors[count] = square.b.a + square.b.a;
    divisors[count] += divisors[count];
    ++count;
  }
  invert_divisors(std::span(divisors).first(count));

  std::optional<F> power;
  square = f;
  for (u64 bit = 0, term = 0; bit < z.size(); ++bit) {
    if (bit > last) cyclotomic_square(square, square);
    if (z[bit] == 0) continue;
    if (bit > 0 && bit <= last) {
      square = kept[term];
      restore_A(square, divisors[term++]);
    }
    const F factor = z[bit] > 0 ? square : gt_conjugate(square);
    power = power ? *power * factor : factor;
  }
  return *power;
}

template <class F>
F to_the_z(const F& f) {
  return power_by_squares(f, seed_digits(), last_compressed(seed_digits()));
}

/// Whether f^z has the A of f^p, which makes it f^p, f^(p^5) or f^(p^9). The zeros that end z then need only A.
template <class F>
bool seed_acts_as_p(const F& f) {
  const SeedDigits z = seed_digits();
  const SeedDigits odd(std::ranges::find_if(z, std::identity()), z.end());
  F fz = power_by_squares(f, odd, last_compressed(odd));
  for (u64 bit = odd.size(); bit < z.size(); ++bit) square_A(fz, fz);
  const F fp = to_the_p(f);
  return fz.a.a == fp.a.a && fz.b.b == fp.b.b;
}

/// m to the power (z - 1)^2 (z + p) (z^2 + p^2 - 1) + 3 (Hayashida, Hayasaka and Teruya, 2020).
template <class F>
F hard_part_of_bls(const F& m) {
  const F a = to_the_z(m) * gt_conjugate(m);
  const F b = to_the_z(a) * gt_conjugate(a);
  const F c = to_the_z(b) * to_the_p(b);
  return to_the_z(to_the_z(c)) * to_the_pp(c) * gt_conjugate(c) * gt_square(m) * m;
}

/// The chain of Fuentes-Castaneda, Knapp and Rodriguez-Henriquez (2011). Names give the powers of m.
template <class F>
F hard_part_of_bn(const F& m) {
  const F two_z = gt_square(to_the_z(m));
  const F six_z = gt_square(two_z) * two_z;
  const F six_zz = to_the_z(six_z);
  const F a = six_z * six_zz * to_the_z(gt_square(six_zz));
  const F b = a * gt_conjugate(two_z);
  return a * six_zz * m * to_the_p(b) * to_the_pp(a * to_the_p(b * gt_conjugate(m)));
}

/// y0 y1^2 y2^6 y3^12 y4^18 y5^30 y6^36, by the chain of Scott, Benger, Charlemagne, Dominguez Perez and Kachisa.
template <class F>
F exact_hard_part_of_bn(const F& m) {
  const F mz = to_the_z(m);
  const F mzz = to_the_z(mz);
  const F mzzz = to_the_z(mzz);
  const F mzzp = to_the_p(mzz);

  const F y0 = to_the_p(m * to_the_p(m * to_the_p(m)));
  const F y1 = gt_conjugate(m);
  const F y2 = to_the_p(mzzp);
  const F y3 = gt_conjugate(to_the_p(mz));
  const F y4 = gt_conjugate(mz * mzzp);
  const F y5 = gt_conjugate(mzz);
  const F y6 = gt_conjugate(mzzz * to_the_p(mzzz));

  const F t0 = gt_square(y6) * y4 * y5;
  const F t1 = gt_square(gt_square(y3 * y5 * t0) * t0 * y2);
  return gt_square(t1 * y1) * t1 * y0;
}

template <class F>
F to_the_final_power(const F& f) {
  const F unitary = gt_conjugate(f) / f;
  const F m = to_the_pp(unitary) * unitary;
  if (build_width == Width::widest) return exact_hard_part_of_bn(m);
  return curve_constants().is_bls ? hard_part_of_bls(m) : hard_part_of_bn(m);
}

// The greatest common divisor of p^4 - p^2 + 1 with p - z on a BLS curve, and with (z + 1) + zp + zp^2 - 2zp^3 on a BN
// curve, is r. With p^5 - z and p^9 - z it is 1.
template <class F>
bool has_order_r(const F& f) {
  const F fpp = to_the_pp(f);
  if (is_zero_anywhere(f) || to_the_pp(fpp) * f != fpp) return false;
  if (curve_constants().is_bls) return seed_acts_as_p(f);
  const F fz = to_the_z(f);
  const F fzp = to_the_p(fz);
  return f * fz * fzp * to_the_pp(fz) == gt_square(to_the_pp(fzp));
}

struct GtSteps {
  using Element = GT;
  static GT zero() { return 1; }
  static void add(GT& sum, const GT& term) { sum *= term; }
  static void subtract(GT& sum, const GT& term) { sum *= gt_conjugate(term); }
  static void twice(GT& sum) { cyclotomic_square(sum, sum); }
  static void normalize(std::span<GT>) {}
  static GT image(const GT& f) { return to_the_p(f); }
  static auto split(const mcl::Fr& k) { return split_by_p(k); }
};

}  // namespace

void cyclotomic_square(GT& out, const GT& f) {
  square_A(out, f);
  square_without_A(out, f);
}

GT power_of_seed(const GT& f) { return to_the_z(f); }

GT final_power(const GT& f) { return f.isZero() ? f : to_the_final_power(f); }
lanes::Fp12 final_power(const lanes::Fp12& f) { return to_the_final_power(f); }
bool is_in_gt(const GT& f) { return has_order_r(f); }
bool are_in_gt(const lanes::Fp12& f) { return has_order_r(f); }

std::array<mcl::Vint, 4> split_by_p(const mcl::Fr& k) {
  const CurveConstants& curve = curve_constants();
  return (curve.is_bls ? bls_lattice_of_p(curve.z) : bn_lattice_of_p(curve.z)).split(k);
}

GT power_in_gt(const GT& f, const mcl::Fr& k) { return straus_sum<GtSteps>(std::span(&f, 1), &k); }

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
