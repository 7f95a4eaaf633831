#include "kernels/lanes/complete_sums.hpp"

#include <utility>

#include "kernels/lanes/doublings.hpp"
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

void scale(Fp& x, const Fp& factor) { x *= factor; }
void scale(Fp2& x, const Fp& factor) { x.a *= factor, x.b *= factor; }

/// This spares the copy of out = a * b.
void set_product(Fp& out, const Fp& a, const Fp& b) {
  out.field = a.field;
  a.field->kernels.product(a.field->modulus, out.limbs, a.limbs, b.limbs);
}

/// Adds the other point of the line through p with this slope, whose x is so much larger.
template <class F>
void follow_line(Affine<F>& p, const F& x_difference, const F& slope) {
  if constexpr (std::same_as<F, Fp>)
    if (const auto kernel = slope.field->kernels.affine_addition)
      return kernel(p.x.limbs, p.y.limbs, x_difference.limbs, slope.limbs);
  const F x_drop = combination<3, 1, -1>(p.x, x_difference, squared(slope));
  p.x -= x_drop;
  p.y = slope * x_drop - p.y;
}

void add_by_formula(Jacobian<Fp2>& p, const Affine<Fp2>& q) { add(p, q); }

void add_by_formula(Jacobian<Fp>& p, const Affine<Fp>& q) {
  const auto kernel = p.x.field->kernels.addition;
  kernel != nullptr ? kernel(p.x.limbs, p.y.limbs, p.z.limbs, q.x.limbs, q.y.limbs) : add(p, q);
}

/// Where the two have the same x, the formula gives z = 0, and also x = 0 if they are equal.
template <class F>
Mask add_where_present(Mask both, Jacobian<F>& p, const Affine<F>& q, bool a_is_minus_3) {
  add_by_formula(p, q);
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
  if (p.present == 0 || times == 0) return;
  if (!a_is_minus_3) return double_repeatedly(p.point, times);
  if constexpr (std::same_as<F, Fp>) {
    auto& [x, y, z] = p.point;
    const Kernels& kernels = x.field->kernels;
    if (const auto kernel = p.present == 1 && times > 1 ? kernels.lone_doublings : kernels.doublings)
      return kernel(x.limbs, y.limbs, z.limbs, times);
  }
  for (u64 i = 0; i < times; ++i) twice_with_a_minus_3(p.point);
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
Scratch<OrZero<Affine<F>>> normalized(std::span<const OrZero<Jacobian<F>>> points) {
  Scratch<F> inverses;
  inverses.reserve(points.size());
  for (const auto& [p, present] : points)
    if (present != 0) inverses.push_back(p.z);
  invert_each(inverses);
  Scratch<OrZero<Affine<F>>> affine(points.size());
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
F AffineSums<F>::tangent_rise(const F& x) const {
  return a_is_minus_3_ ? combination<3, -3>(squared(x), one_in<F>(field_of(x))) : combination<3>(squared(x));
}

// A run becomes a number of Fp that is not zero. Most often it is the difference of the two x, where that lies.
template <class F>
void AffineSums<F>::set_run(u64 i, const F& run) {
  Line& line = lines_[i];
  const Field& field = field_of(run);
  line.run = &line.own_run;
  if constexpr (std::same_as<F, Fp2>) {
    line.term.point.y *= conjugate(run);
    line.own_run = norm(run);
  } else if (&run == &line.term.point.x) {
    line.run = &run;
  } else {
    line.own_run = run;
  }
  if (line.term.present != field.all_lanes()) {
    line.own_run = select(line.term.present, *line.run, field.one());
    line.run = &line.own_run;
  }
  set_product(line.runs_so_far, begun_.empty() ? field.one() : lines_[begun_.back()].runs_so_far, *line.run);
  begun_.push_back(i);
}

template <class F>
void AffineSums<F>::begin_addition(u64 i) {
  auto& [p, present] = sums_[i];
  auto& [q, has_line] = lines_[i].term;
  if (const Mask only_q = has_line & ~present; only_q != 0) p = present == 0 ? q : select_points(only_q, q, p);
  has_line &= std::exchange(present, present ^ has_line);
  if (has_line == 0) return;
  q.x -= p.x;
  q.y -= p.y;
  if (const Mask same_x = zeros(q.x) & has_line; same_x != 0) {
    has_line &= ~same_x | zeros(q.y);
    q.y = select(same_x, tangent_rise(p.x), q.y);
    set_run(i, select(same_x, p.y + p.y, q.x));
  } else {
    set_run(i, q.x);
  }
  present |= has_line;
}

template <class F>
bool AffineSums<F>::began_addition([[maybe_unused]] u64 i, [[maybe_unused]] const LaneRows& term) {
  if constexpr (std::same_as<F, Fp>) {
    const auto& [p, present] = sums_[i];
    if (term.present == 0 || (term.present & ~present) != 0) return false;
    const auto kernel = p.x.field->kernels.chord;
    if (kernel == nullptr) return false;
    auto& [q, has_line] = lines_[i].term;
    q.x.field = q.y.field = p.x.field;
    if ((kernel(q.x.limbs, q.y.limbs, p.x.limbs, p.y.limbs, term.rows.data(), term.negated) & term.present) != 0)
      return false;
    has_line = term.present;
    set_run(i, q.x);
    return true;
  }
  return false;
}

template <class F>
void AffineSums<F>::begin_doubling(u64 i) {
  const auto& [p, present] = sums_[i];
  if (present == 0) return;
  auto& [q, has_line] = lines_[i].term;
  has_line = present;
  q.x = p.x - p.x;
  q.y = tangent_rise(p.x);
  set_run(i, p.y + p.y);
}

template <class F>
void AffineSums<F>::finish_steps() {
  if (begun_.empty()) return;
  Fp& inverse = lines_[begun_.back()].runs_so_far;
  invert_each({&inverse, 1});
  for (u64 step = begun_.size(); step-- > 0;) {
    auto& [p, present] = sums_[begun_[step]];
    Line& line = lines_[begun_[step]];
    Fp& over_run = step > 0 ? lines_[begun_[step - 1]].runs_so_far : inverse;
    if (step > 0) over_run *= inverse, inverse *= *line.run;
    auto& [x_difference, slope] = line.term.point;
    scale(slope, over_run);
    if (present == line.term.present) {
      follow_line(p, x_difference, slope);
    } else {
      Affine<F> sum = p;
      follow_line(sum, x_difference, slope);
      p = select_points(line.term.present, sum, p);
    }
  }
  begun_.clear();
}

template void twice(OrZero<Jacobian<Fp>>&, u64, bool);
template void twice(OrZero<Jacobian<Fp2>>&, u64, bool);
template void add(OrZero<Jacobian<Fp>>&, const OrZero<Affine<Fp>>&, bool);
template void add(OrZero<Jacobian<Fp2>>&, const OrZero<Affine<Fp2>>&, bool);
template Scratch<OrZero<Affine<Fp>>> normalized(std::span<const OrZero<Jacobian<Fp>>>);
template Scratch<OrZero<Affine<Fp2>>> normalized(std::span<const OrZero<Jacobian<Fp2>>>);
template class AffineSums<Fp>;
template class AffineSums<Fp2>;

}  // namespace cryptosweep::lanes
