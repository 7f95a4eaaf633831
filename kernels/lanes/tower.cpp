#include "kernels/lanes/tower.hpp"

#include <optional>

#include "kernels/lanes/powers.hpp"

namespace cryptosweep::lanes {
namespace {

/// As `combination`, with factors that depend on the tower. `out` may be a term.
template <std::same_as<Fp>... Terms>
void combine_into(Fp& out, const std::array<int, sizeof...(Terms) + 1>& factors, const Fp& first,
                  const Terms&... others) {
  const Limbs* const terms[]{&first.limbs, &others.limbs...};
  out.field = first.field;
  out.field->kernels.combination[sizeof...(Terms)](out.field->modulus, out.limbs, terms, factors.data());
}

Fp2 times_xi(const Tower& tower, const Fp2& x) {
  Fp2 out;
  combine_into(out.a, {tower.xi_a, -1}, x.a, x.b);
  combine_into(out.b, {tower.xi_a, 1}, x.b, x.a);
  return out;
}

/// x + (k + li) y
Fp2 plus_gaussian_multiple(const Fp2& x, int k, int l, const Fp2& y) {
  Fp2 out;
  combine_into(out.a, {1, k, -l}, x.a, y.a, y.b);
  combine_into(out.b, {1, k, l}, x.b, y.b, y.a);
  return out;
}

Fp2 plus_xi_times(const Tower& tower, const Fp2& x, const Fp2& y) {
  return plus_gaussian_multiple(x, tower.xi_a, 1, y);
}

/// A factor of several products, with the sum of its parts. In a sum of products Karatsuba's method does pay.
struct KaratsubaFactor {
  explicit KaratsubaFactor(const Fp2& of) : x(of), sum(of.a + of.b) {}

  const Fp2& x;
  Fp sum;
};

/// out = xy + zw + ..., plus the addend if there is one. `out` may be any of them.
template <std::same_as<KaratsubaFactor>... Factors>
void sum_products_into(Fp2& out, const Fp2* addend, const Factors&... factors) {
  const Fp aa = dot(factors.x.a...);
  const Fp bb = dot(factors.x.b...);
  const Fp sums = dot(factors.sum...);
  if (addend == nullptr) {
    combine_into(out.a, {1, -1}, aa, bb);
    combine_into(out.b, {1, -1, -1}, sums, aa, bb);
  } else {
    combine_into(out.a, {1, -1, 1}, aa, bb, addend->a);
    combine_into(out.b, {1, -1, -1, 1}, sums, aa, bb, addend->b);
  }
}

Fp6 operator+(const Fp6& x, const Fp6& y) { return {x.a + y.a, x.b + y.b, x.c + y.c}; }
Fp6 operator-(const Fp6& x) { return {-x.a, -x.b, -x.c}; }

/// x - y - z
Fp6 minus_both(const Fp6& x, const Fp6& y, const Fp6& z) {
  return {combination<1, -1, -1>(x.a, y.a, z.a), combination<1, -1, -1>(x.b, y.b, z.b),
          combination<1, -1, -1>(x.c, y.c, z.c)};
}

Fp6 plus_v_times(const Tower& tower, const Fp6& x, const Fp6& y) {
  return {plus_xi_times(tower, x.a, y.c), x.b + y.a, x.c + y.b};
}

Fp6 fp6_product(const Tower& tower, const Fp6& x, const Fp6& y) {
  const Fp2 xi_yb = times_xi(tower, y.b);
  const Fp2 xi_yc = times_xi(tower, y.c);
  const KaratsubaFactor x0(x.a), x1(x.b), x2(x.c), y0(y.a), y1(y.b), y2(y.c), xi_y1(xi_yb), xi_y2(xi_yc);
  Fp6 out;
  sum_products_into(out.a, nullptr, x0, y0, x1, xi_y2, x2, xi_y1);
  sum_products_into(out.b, nullptr, x0, y1, x1, y0, x2, xi_y2);
  sum_products_into(out.c, nullptr, x0, y2, x1, y1, x2, y0);
  return out;
}

/// The adjugate over the norm.
Fp6 fp6_inverse(const Tower& tower, const Fp6& x) {
  const Fp2 xi_c = times_xi(tower, x.c);
  const Fp6 adjugate{squared(x.a) - x.b * xi_c, x.c * xi_c - x.a * x.b, squared(x.b) - x.a * x.c};
  Fp2 scale = x.a * adjugate.a + times_xi(tower, dot(x.c, adjugate.b, x.b, adjugate.c));
  invert_each({&scale, 1});
  return {adjugate.a * scale, adjugate.b * scale, adjugate.c * scale};
}

/// (x + ys)^2 = even + 2 xy s, where s^2 = xi.
struct QuarticSquare {
  QuarticSquare(const Tower& tower, const Fp2& x, const Fp2& y)
      : xy(x * y), even(plus_gaussian_multiple((x + y) * plus_xi_times(tower, x, y), -tower.xi_a - 1, -1, xy)) {}

  Fp2 xy;
  Fp2 even;
};

/// out = kt + lu
void combine_parts_into(Fp2& out, int k, const Fp2& t, int l, const Fp2& u) {
  combine_into(out.a, {k, l}, t.a, u.a);
  combine_into(out.b, {k, l}, t.b, u.b);
}

}  // namespace

Fp12 one_in(const Tower& tower) {
  const Field& field = field_of(tower.frobenius[0]);
  const Fp2 zero{field.zero(), field.zero()};
  return {&tower, {one_in<Fp2>(field), zero, zero}, {zero, zero, zero}};
}

Fp12 operator*(const Fp12& f, const Fp12& g) {
  const Tower& tower = *f.tower;
  const Fp6 aa = fp6_product(tower, f.a, g.a);
  const Fp6 bb = fp6_product(tower, f.b, g.b);
  return {&tower, plus_v_times(tower, aa, bb), minus_both(fp6_product(tower, f.a + f.b, g.a + g.b), aa, bb)};
}

Fp12 operator/(const Fp12& f, const Fp12& g) {
  const Tower& tower = *f.tower;
  const Fp6 scale =
      fp6_inverse(tower, plus_v_times(tower, fp6_product(tower, g.a, g.a), fp6_product(tower, g.b, -g.b)));
  return f * Fp12{&tower, fp6_product(tower, g.a, scale), fp6_product(tower, -g.b, scale)};
}

// a^2 + v b^2 = (a + b)(a + vb) - ab - vab
Fp12 squared(const Fp12& f) {
  const Tower& tower = *f.tower;
  const Fp6 ab = fp6_product(tower, f.a, f.b);
  const Fp6 mixed = fp6_product(tower, f.a + f.b, plus_v_times(tower, f.a, f.b));
  return {&tower, minus_both(mixed, ab, {times_xi(tower, ab.c), ab.a, ab.b}), ab + ab};
}

Fp12 conjugate(const Fp12& f) { return {f.tower, f.a, -f.b}; }

Fp12 to_the_p(const Fp12& f) {
  const auto image = [&](u64 k) { return conjugate(coefficient(f, k)) * f.tower->frobenius.at(k); };
  return {f.tower, {conjugate(f.a.a), image(2), image(4)}, {image(1), image(3), image(5)}};
}

Mask zeros(const Fp12& f) {
  Mask mask = ~Mask{0};
  for (u64 k = 0; k < 6; ++k) mask &= zeros(coefficient(f, k));
  return mask;
}

bool operator==(const Fp2& x, const Fp2& y) { return zeros(x - y) == field_of(x).all_lanes(); }

bool operator==(const Fp12& f, const Fp12& g) {
  for (u64 k = 0; k < 6; ++k)
    if (coefficient(f, k) != coefficient(g, k)) return false;
  return true;
}

Fp12 select(Mask mask, const Fp12& where_set, const Fp12& elsewhere) {
  const auto part = [&](u64 k) { return select(mask, coefficient(where_set, k), coefficient(elsewhere, k)); };
  return {where_set.tower, {part(0), part(2), part(4)}, {part(1), part(3), part(5)}};
}

void multiply_by_line(Fp12& f, const Fp2* a, const Fp2& b, const Fp2& c, bool is_m_twist) {
  using Factor = KaratsubaFactor;
  const Fp6 wrapped{times_xi(*f.tower, f.b.b), times_xi(*f.tower, f.a.c), times_xi(*f.tower, f.b.c)};
  // The coefficients of f from w^-3 to w^5. That of w^k in the product needs none above its own, so it can replace it.
  const std::array of_f{Factor(wrapped.a), Factor(wrapped.b), Factor(wrapped.c), Factor(f.a.a), Factor(f.b.a),
                        Factor(f.a.b),     Factor(f.b.b),     Factor(f.a.c),     Factor(f.b.c)};
  const Factor of_b(b), of_c(c);
  const std::optional<Factor> of_a = a == nullptr ? std::nullopt : std::optional<Factor>(std::in_place, *a);
  for (u64 k = 6; k-- > 0;) {
    const auto meeting = [&](u64 power) -> const Factor& { return of_f[k + 3 - (is_m_twist ? 3 - power : power)]; };
    if (of_a)
      sum_products_into(coefficient(f, k), nullptr, *of_a, meeting(0), of_b, meeting(1), of_c, meeting(3));
    else
      sum_products_into(coefficient(f, k), &meeting(0).x, of_b, meeting(1), of_c, meeting(3));
  }
}

void cyclotomic_square(Fp12& out, const Fp12& f) {
  square_A(out, f);
  square_without_A(out, f);
}

void square_A(Fp12& out, const Fp12& f) {
  const QuarticSquare AA(*f.tower, f.a.a, f.b.b);
  out.tower = f.tower;
  combine_parts_into(out.a.a, 3, AA.even, -2, f.a.a);
  combine_parts_into(out.b.b, 6, AA.xy, 2, f.b.b);
}

void square_without_A(Fp12& out, const Fp12& f) {
  const QuarticSquare BB(*f.tower, f.b.a, f.a.c);
  const QuarticSquare CC(*f.tower, f.a.b, f.b.c);
  out.tower = f.tower;
  combine_parts_into(out.a.b, 3, BB.even, -2, f.a.b);
  combine_parts_into(out.b.c, 6, BB.xy, 2, f.b.c);
  combine_parts_into(out.b.a, 6, times_xi(*f.tower, CC.xy), 2, f.b.a);
  combine_parts_into(out.a.c, 3, CC.even, -2, f.a.c);
}

// The lanes are (B.x, B.y, C.x, C.y), and one product gives both of a QuarticSquare's, for B and for C.
void square_across_lanes(const Tower& tower, Fp2& coefficients) {
  constexpr Mask x_lanes = 0b0101;
  constexpr Mask outer_lanes = 0b1001;
  const Fp2& own = coefficients;
  const Fp2 other = swapped(own, 1);
  const Fp2 products = select(x_lanes, own + other, own) * select(x_lanes, plus_xi_times(tower, own, other), other);
  const Fp2 even = plus_gaussian_multiple(products, -tower.xi_a - 1, -1, swapped(products, 1));
  const Fp2 with_xi = times_xi(tower, products);
  const auto in_order = [&](Fp Fp2::* part) {
    PerLane<const Fp*> sources;
    sources.fill(&(products.*part));
    sources[0] = &(with_xi.*part);
    sources[1] = sources[2] = &(even.*part);
    return shuffled(sources, {3, 2, 0, 1});
  };
  const Fp2 t{in_order(&Fp2::a), in_order(&Fp2::b)};
  coefficients = select(outer_lanes, combination<6, 2>(t, own), combination<3, -2>(t, own));
}

void restore_A(Fp12& f, const Fp2& over_divisor) {
  const Fp2 &Bx = f.b.a, &By = f.a.c, &Cx = f.a.b, &Cy = f.b.c;
  f.b.b = plus_xi_times(*f.tower, combination<3, -2>(squared(Cx), By), squared(Cy)) * over_divisor;
  f.a.a = plus_xi_times(*f.tower, one_in<Fp2>(field_of(Bx)), combination<2, 1, -3>(squared(f.b.b), Bx * Cy, By * Cx));
}

}  // namespace cryptosweep::lanes
