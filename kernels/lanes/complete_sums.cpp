#include "kernels/lanes/complete_sums.hpp"

#include "kernels/lanes/powers.hpp"

namespace cryptosweep::lanes {
namespace {

template <class F>
Affine<F> select_points(Mask mask, const Affine<F>& p, const Affine<F>& q) {
  return {select(mask, p.x, q.x), select(mask, p.y, q.y)};
}

template <class F>
Jacobian<F> select_points(Mask mask, const Jacobian<F>& p, const Jacobian<F>& q) {
  return {select(mask, p.x, q.x), select(mask, p.y, q.y), select(mask, p.z, q.z)};
}

/// Where the two have the same x, the formula gives z = 0, and also x = 0 if they are equal.
template <class F>
Mask add_where_present(Mask both, Jacobian<F>& p, const Affine<F>& q, bool a_is_minus_3) {
  add(p, q);
  const Mask same_x = zeros(p.z) & both;
  if (same_x == 0) return both;
  OrZero<Jacobian<F>> doubled{jacobian(q), same_x & zeros(p.x)};
  twice(doubled, 1, a_is_minus_3);
  p = select_points(same_x, doubled.point, p);
  return (both & ~same_x) | doubled.present;
}

}  // namespace

template <class F>
void twice(OrZero<Jacobian<F>>& p, u64 times, bool a_is_minus_3) {
  if (p.present == 0) return;
  for (u64 i = 0; i < times; ++i) a_is_minus_3 ? twice_with_a_minus_3(p.point) : twice(p.point);
}

template <class F>
void add(OrZero<Jacobian<F>>& p, const OrZero<Affine<F>>& q, bool a_is_minus_3) {
  if (q.present == 0) return;
  if (p.present == 0) {
    p = {jacobian(q.point), q.present};
  } else if (p.present == q.present) {
    p.present = add_where_present(p.present, p.point, q.point, a_is_minus_3);
  } else {
    const Jacobian<F> only = select_points(p.present, p.point, jacobian(q.point));
    const Mask summed = add_where_present(p.present & q.present, p.point, q.point, a_is_minus_3);
    p = {select_points(summed, p.point, only), summed | (p.present ^ q.present)};
  }
}

template <class F>
SecretVector<OrZero<Affine<F>>> normalized(std::span<const OrZero<Jacobian<F>>> points) {
  SecretVector<F> inverses;
  inverses.reserve(points.size());
  for (const auto& [p, present] : points)
    if (present != 0) inverses.push_back(p.z);
  invert_each(inverses);
  SecretVector<OrZero<Affine<F>>> affine(points.size());
  for (u64 i = 0, taken = 0; i < points.size(); ++i) {
    const auto& [p, present] = points[i];
    if (present == 0) continue;
    const F& inverse = inverses[taken++];
    const F square = squared(inverse);
    affine[i] = {{p.x * square, p.y * (square * inverse)}, present};
  }
  return affine;
}

template <class F>
void AffineAdder<F>::draw(Line& line, const OrZero<Affine<F>>& p, const OrZero<Affine<F>>& q) const {
  const Affine<F>& at = p.point;
  const Field& field = field_of(at.x);
  const auto set_slope = [&](const F& rise, const F& run) {
    if constexpr (std::same_as<F, Fp>) {
      line.rise = rise;
      line.run = run;
    } else {
      line.rise = rise * conjugate(run);
      line.run = norm(run);
    }
  };
  const auto tangent_rise = [&] {
    return a_is_minus_3_ ? combination<3, -3>(squared(at.x), one_in<F>(field)) : combination<3>(squared(at.x));
  };
  if (&p == &q) {
    set_slope(tangent_rise(), at.y + at.y);
  } else {
    const F run = q.point.x - at.x;
    const F rise = q.point.y - at.y;
    if (const Mask same_x = zeros(run) & line.exists; same_x != 0) {
      line.exists &= ~same_x | zeros(rise);
      set_slope(select(same_x, tangent_rise(), rise), select(same_x, at.y + at.y, run));
    } else {
      set_slope(rise, run);
    }
  }
  if (line.exists != field.all_lanes()) line.run = select(line.exists, line.run, field.one());
}

template <class F>
void AffineAdder<F>::add(std::span<OrZero<Affine<F>>> sums, std::span<const OrZero<Affine<F>>> terms) {
  Fp runs;
  for (u64 i = 0; i < sums.size(); ++i) {
    Line& line = lines_.at(i);
    line.exists = sums[i].present & terms[i].present;
    if (line.exists != 0) draw(line, sums[i], terms[i]);
    if (line.exists == 0) continue;
    line.runs_before = runs.field != nullptr ? runs : line.run.field->one();
    runs = line.runs_before * line.run;
  }
  if (runs.field != nullptr) invert_each({&runs, 1});

  for (u64 i = sums.size(); i-- > 0;) {
    const Line& line = lines_[i];
    auto& [p, present] = sums[i];
    const auto& [q, q_present] = terms[i];
    const Mask only_p = present & ~q_present;
    const Mask only_q = q_present & ~present;
    if (only_q != 0) p = present == 0 ? q : select_points(only_q, q, p);
    present = line.exists | only_p | only_q;
    if (line.exists == 0) continue;
    const Fp over_run = runs * line.runs_before;
    runs *= line.run;
    const F slope = line.rise * over_run;
    const F x = combination<1, -1, -1>(squared(slope), p.x, q.x);
    const F y = slope * (p.x - x) - p.y;
    if (present == line.exists) {
      p.x = x;
      p.y = y;
    } else {
      p = select_points(line.exists, {x, y}, p);
    }
  }
}

template void twice(OrZero<Jacobian<Fp>>&, u64, bool);
template void twice(OrZero<Jacobian<Fp2>>&, u64, bool);
template void add(OrZero<Jacobian<Fp>>&, const OrZero<Affine<Fp>>&, bool);
template void add(OrZero<Jacobian<Fp2>>&, const OrZero<Affine<Fp2>>&, bool);
template SecretVector<OrZero<Affine<Fp>>> normalized(std::span<const OrZero<Jacobian<Fp>>>);
template SecretVector<OrZero<Affine<Fp2>>> normalized(std::span<const OrZero<Jacobian<Fp2>>>);
template class AffineAdder<Fp>;
template class AffineAdder<Fp2>;

}  // namespace cryptosweep::lanes
