#include "kernels/lanes/miller.hpp"

#include <algorithm>
#include <bit>

#include "kernels/lanes/powers.hpp"

namespace cryptosweep::lanes {
namespace {

Affine<Fp2> twist_image(const MillerLoop& loop, const Affine<Fp2>& q) {
  return {conjugate(q.x) * loop.psi_x, conjugate(q.y) * loop.psi_y};
}

/// The other point of a chord.
Affine<Fp2> end_of_chord(const MillerLoop& loop, MillerStep step, const Affine<Fp2>& q) {
  switch (step) {
    case MillerStep::plus: return q;
    case MillerStep::minus: return -q;
    case MillerStep::plus_image: return twist_image(loop, q);
    default: return -twist_image(loop, twist_image(loop, q));
  }
}

/// The line a y - b x w + c w^3.
struct ProjectiveLine {
  Fp2 a;
  Fp2 b;
  Fp2 c;
};

/// T as (X / Z, Y / Z), by the formulas of Costello, Lange and Naehrig (2010). Each gives its line, and moves T to the
/// sum of the line's two points.
struct ProjectiveWalk {
  ProjectiveLine tangent(const Fp2& three_b) {
    const Fp2 YY = squared(Y);
    const Fp2 E = squared(Z) * three_b;
    ProjectiveLine line{(Y + Y) * Z, combination<3>(squared(X)), YY - E};
    X = X * Y * combination<2, -6>(YY, E);
    Y = combination<1, -3>(squared(combination<1, 3>(YY, E)), squared(E + E));
    Z = combination<4>(YY) * line.a;
    return line;
  }

  ProjectiveLine chord(const Affine<Fp2>& to) {
    const Fp2 rise = Y - to.y * Z;
    const Fp2 run = X - to.x * Z;
    const Fp2 run_squared = squared(run);
    const Fp2 run_cubed = run_squared * run;
    const Fp2 G = X * run_squared;
    const Fp2 H = combination<1, 1, -2>(run_cubed, Z * squared(rise), G);
    X = run * H;
    Y = dot(rise, G - H, -Y, run_cubed);
    Z *= run_cubed;
    return {run, rise, dot(rise, to.x, -run, to.y)};
  }

  Fp2 X;
  Fp2 Y;
  Fp2 Z;
};

}  // namespace

SecretVector<LineArguments> line_arguments(std::span<const Jacobian<Fp>> ps) {
  SecretVector<Fp> inverses(ps.size());
  std::ranges::transform(ps, inverses.begin(), &Jacobian<Fp>::y);
  invert_each(inverses);
  SecretVector<LineArguments> arguments(ps.size());
  for (u64 i = 0; i < ps.size(); ++i) {
    const Fp z_over_y = ps[i].z * inverses[i];
    arguments[i] = {-ps[i].x * z_over_y, squared(ps[i].z) * z_over_y};
  }
  return arguments;
}

LineTable::LineTable(const MillerLoop& loop, u64 points, bool is_monic)
    : loop_(loop),
      points_(points),
      vectors_(ceil_div(points, loop.field().lanes())),
      is_monic_(is_monic),
      words_((loop.steps.size() * vectors_ + 1) * line_words()) {
  const Fp2 one = one_in<Fp2>(loop.field());
  const Fp2 zero{one.b, one.b};
  put(loop.steps.size(), 0, is_monic ? nullptr : &one, zero, zero);
}

u64 LineTable::place_of(u64 step, u64 point) const {
  const u64 lanes = loop_.field().lanes();
  if (step >= loop_.steps.size()) return words_.size() - line_words();
  return (step * vectors_ + (point >> std::countr_zero(lanes))) * line_words() + (point & (lanes - 1));
}

void LineTable::put(u64 step, u64 point, const Fp2* a, const Fp2& b, const Fp2& c) {
  u64* out = &words_[place_of(step, point)];
  for (const Fp2* part : {&b, &c, a})
    if (part != nullptr)
      for (const Fp* number : {&part->a, &part->b}) out = std::copy_n(number->limbs.words, number_words(), out);
}

void LineTable::fill(u64 first, std::span<const Jacobian<Fp2>> qs) {
  SecretVector<Fp2> inverses(qs.size());
  std::ranges::transform(qs, inverses.begin(), &Jacobian<Fp2>::z);
  invert_each(inverses);
  SecretVector<Affine<Fp2>> affine(qs.size());  // the point zero becomes (0, 0)
  for (u64 i = 0; i < qs.size(); ++i) {
    const Fp2 square = squared(inverses[i]);
    affine[i] = {qs[i].x * square, qs[i].y * (square * inverses[i])};
  }
  if (is_monic_) return walk_affine(first, affine);
  for (u64 i = 0; i < qs.size(); ++i) walk_projective(first + i * loop_.field().lanes(), affine[i]);
}

// A point of G2 meets no vertical line. From (0, 0) every slope is 0, and so every line is 1.
void LineTable::walk_affine(u64 first, std::span<const Affine<Fp2>> qs) {
  SecretVector<Affine<Fp2>> ts(qs.size());
  for (u64 i = 0; i < qs.size(); ++i) ts[i] = loop_.is_negative ? -qs[i] : qs[i];
  SecretVector<Fp> over_norms(qs.size());
  for (u64 step = 0; step < loop_.steps.size(); ++step) {
    const MillerStep kind = loop_.steps[step];
    const bool is_tangent = kind == MillerStep::tangent;
    for (u64 i = 0; i < qs.size(); ++i)
      over_norms[i] = is_tangent ? combination<2>(norm(ts[i].y)) : norm(ts[i].x - end_of_chord(loop_, kind, qs[i]).x);
    invert_each(over_norms);
    for (u64 i = 0; i < qs.size(); ++i) {
      Affine<Fp2>& t = ts[i];
      const auto follow = [&](const Fp2& rise, const Fp2& run, const Fp& scale, const Fp2& other_x) {
        const Fp2 slope = Fp2{dot(rise.a, run.a, rise.b, run.b), dot(rise.b, run.a, -rise.a, run.b)} * scale;
        const Fp2 c = slope * t.x - t.y;
        put(step, first + i * loop_.field().lanes(), nullptr, slope, c);
        t.x = combination<1, -1, -1>(squared(slope), t.x, other_x);
        t.y = c - slope * t.x;
      };
      if (is_tangent) {
        follow(squared(t.x), t.y, combination<3>(over_norms[i]), t.x);
      } else {
        const Affine<Fp2> to = end_of_chord(loop_, kind, qs[i]);
        follow(t.y - to.y, t.x - to.x, over_norms[i], to.x);
      }
    }
  }
}

void LineTable::walk_projective(u64 point, const Affine<Fp2>& q) {
  const Fp2 one = one_in<Fp2>(loop_.field());
  const Mask is_zero = zeros(q.y);
  // There T is (0, 0, 0), and b and c stay 0.
  ProjectiveWalk t{q.x, loop_.is_negative ? -q.y : q.y, select(is_zero, q.y, one)};
  for (u64 step = 0; step < loop_.steps.size(); ++step) {
    const MillerStep kind = loop_.steps[step];
    const ProjectiveLine line =
        kind == MillerStep::tangent ? t.tangent(loop_.three_b) : t.chord(end_of_chord(loop_, kind, q));
    const Fp2 a = select(is_zero, one, line.a);
    put(step, point, &a, line.b, line.c);
  }
}

void LineTable::multiply(Fp12& f, std::span<const LineArguments> ps, const PerLane<u64>& steps,
                         const PerLane<PairOfPoints>& pairs) const {
  const Field& field = loop_.field();
  PerLane<const u64*> rows{};
  PerLane<const Fp*> of_b{};
  PerLane<const Fp*> of_c{};
  PerLane<u8> from{};
  for (u64 lane = 0; lane < field.lanes(); ++lane) {
    rows[lane] = &words_[place_of(steps[lane], pairs[lane].q)];
    const LineArguments& p = ps[pairs[lane].p >> std::countr_zero(field.lanes())];
    of_b[lane] = &p.minus_x_over_y;
    of_c[lane] = &p.over_y;
    from[lane] = static_cast<u8>(pairs[lane].p & (field.lanes() - 1));
  }
  const auto stored = [&](u64 index) {
    PerLane<const u64*> starts{};
    for (u64 lane = 0; lane < field.lanes(); ++lane) starts[lane] = rows[lane] + index * number_words();
    Fp number(field);
    field.kernels.gather(number.limbs, starts.data(), field.lanes());
    return number;
  };
  const Fp2 b = Fp2{stored(0), stored(1)} * shuffled(of_b, from);
  const Fp2 c = Fp2{stored(2), stored(3)} * shuffled(of_c, from);
  if (is_monic_) return multiply_by_line(f, nullptr, b, c, loop_.is_m_twist);
  const Fp2 a{stored(4), stored(5)};
  multiply_by_line(f, &a, b, c, loop_.is_m_twist);
}

Fp12 LineTable::product_in_each_lane(std::span<const LineArguments> ps, std::span<const PairOfPoints> pairs,
                                     u64 terms) const {
  Fp12 f = one_in(loop_.tower);
  for (u64 step = 0; step < loop_.steps.size(); ++step) {
    if (step > 0 && loop_.steps[step] == MillerStep::tangent) f = squared(f);
    PerLane<u64> steps;
    steps.fill(step);
    for (u64 term = 0; term < terms; ++term) {
      PerLane<PairOfPoints> own{};
      for (u64 lane = 0; lane * terms < pairs.size(); ++lane) own.at(lane) = pairs[lane * terms + term];
      multiply(f, ps, steps, own);
    }
  }
  return f;
}

auto LineTable::one_product(std::span<const LineArguments> ps, std::span<const PairOfPoints> pairs) const -> Pieces {
  const u64 lanes = loop_.field().lanes();
  const u64 rounds = ceil_div(loop_.steps.size(), lanes);
  Pieces pieces{one_in(loop_.tower), {}};
  Fp12& f = pieces.factors;
  for (u64 round = 0; round < rounds; ++round) {
    PerLane<u64> steps{};
    Mask tangents = 0;
    for (u64 lane = 0; lane < lanes; ++lane) {
      steps[lane] = lane * rounds + round;
      if (steps[lane] >= loop_.steps.size() || loop_.steps[steps[lane]] != MillerStep::tangent) continue;
      tangents |= Mask{1} << lane;
      ++pieces.squares[lane];
    }
    if (round > 0) f = select(tangents, squared(f), f);
    for (const PairOfPoints& pair : pairs) {
      PerLane<PairOfPoints> same;
      same.fill(pair);
      multiply(f, ps, steps, same);
    }
  }
  return pieces;
}

}  // namespace cryptosweep::lanes
