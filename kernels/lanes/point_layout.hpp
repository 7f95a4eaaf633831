#pragma once

// The way of points between vector lanes, rows and the scalar code.

#include "kernels/lanes/batch_curve.hpp"
#include "kernels/lanes/complete_sums.hpp"

namespace cryptosweep::lanes {

inline auto numbers_in(Fp& x) { return std::array{&x}; }
inline auto numbers_in(const Fp& x) { return std::array{&x}; }
inline auto numbers_in(Fp2& x) { return std::array{&x.a, &x.b}; }
inline auto numbers_in(const Fp2& x) { return std::array{&x.a, &x.b}; }

/// Calls visit(number, index) for the numbers of Fp in these coordinates, in the order that memory has them.
template <class Visit>
void each_number(const Visit& visit, auto&... coordinates) {
  u64 index = 0;
  const auto visit_all = [&](const auto& numbers) {
    for (auto* number : numbers) visit(*number, index++);
  };
  (visit_all(numbers_in(coordinates)), ...);
}

template <class F>
class PointLayout {
 public:
  using Affines = OrZero<Affine<F>>;
  using Jacobians = OrZero<Jacobian<F>>;
  static constexpr u64 degree = std::same_as<F, Fp> ? 1 : 2;
  /// Rows are asked for this many vectors early, as a large table is not in the cache.
  static constexpr u64 lookahead = 3;

  /// The numbers of OuterPoints lie `number_words` apart.
  PointLayout(const Field& field, u64 number_words)
      : field_(field), number_words_(number_words), outer_one_(degree * number_words) {
    field.store(field.one(), {outer_one_.data()}, Form::outer);
  }

  u64 lanes() const { return field_.lanes(); }
  u64 point_words() const { return 3 * degree * number_words_; }
  u64 row_words() const { return 2 * degree * field_.kernels.limbs; }

  template <class Item>
  std::span<Item> vector_at(std::span<Item> items, u64 vector) const {
    const u64 first = std::min(vector * lanes(), items.size());
    return items.subspan(first, std::min(lanes(), items.size() - first));
  }

  /// The first `used` lanes take summand_at(lane), and the others are zero.
  template <class SummandAt>
  static LaneRows lane_rows(u64 used, const SummandAt& summand_at) {
    static constexpr u64 no_row[2 * degree * max_words / 4]{};
    LaneRows from;
    from.rows.fill(no_row);
    for (u64 lane = 0; lane < used; ++lane) {
      const Summand summand = summand_at(lane);
      if (summand.is_zero()) continue;
      from.rows[lane] = summand.row;
      from.present |= Mask{1} << lane;
      from.negated |= Mask{summand.is_negated} << lane;
    }
    return from;
  }

  LaneRows lane_rows(std::span<const Summand> terms, u64 vector) const {
    for (u64 later = vector == 0 ? 0 : vector + lookahead; later <= vector + lookahead; ++later)
      for (const Summand& term : vector_at(terms, later)) prefetch(term);
    const auto own = vector_at(terms, vector);
    return lane_rows(own.size(), [&](u64 lane) { return own[lane]; });
  }

  void prefetch(Summand summand) const {
    for (u64 word = 0; summand.row != nullptr && word < row_words(); word += 8) __builtin_prefetch(summand.row + word);
  }

  void gather(Affines& out, const LaneRows& from) const {
    out.present = from.present;
    if (out.present == 0) return;
    const Kernels& kernels = field_.kernels;
    const auto take = [&](Fp& number, u64 index) {
      PerLane<const u64*> rows;
      for (u64 lane = 0; lane < lanes(); ++lane) rows[lane] = from.rows[lane] + index * kernels.limbs;
      number.field = &field_;
      kernels.gather(number.limbs, rows.data(), 1);
      if (index >= degree && from.negated != 0)
        kernels.select(number.limbs, from.negated, (-number).limbs, number.limbs);
    };
    each_number(take, out.point.x, out.point.y);
  }

  void begin_addition(AffineSums<F>& sums, u64 i, const LaneRows& term) const {
    if (sums.began_addition(i, term)) return;
    gather(sums.term(i), term);
    sums.begin_addition(i);
  }

  void scatter(const Affines& p, u64 lane, u64* row) const {
    if ((p.present >> lane & 1) == 0) {
      *row = zero_mark;
      return;
    }
    const auto put = [&, limbs = field_.kernels.limbs, stride = lanes()](const Fp& number, u64 index) {
#pragma GCC unroll 8
      for (u64 limb = 0; limb < limbs; ++limb) row[index * limbs + limb] = number.limbs.words[limb * stride + lane];
    };
    each_number(put, p.point.x, p.point.y);
  }

  void scatter(const Affines& p, PointRows& rows, u64 first, u64 used) const {
    for (u64 lane = 0; lane < used; ++lane) scatter(p, lane, rows[first + lane]);
  }

  /// Number `index` of each of at most lanes() points that the mask names.
  template <class Word>
  PerLane<Word*> numbers_at(std::span<Word> points, u64 index, Mask mask) const {
    PerLane<Word*> numbers{};
    for (u64 lane = 0; lane < count(points); ++lane)
      if ((mask >> lane & 1) != 0) numbers[lane] = &points[lane * point_words() + index * number_words_];
    return numbers;
  }

  void load_coordinates(ConstOuterPoints points, auto&... coordinates) const {
    const auto take = [&](Fp& number, u64 index) {
      number = field_.load(numbers_at(points, index, field_.all_lanes()), Form::outer);
    };
    each_number(take, coordinates...);
  }

  Jacobians load(ConstOuterPoints points) const {
    Jacobians p;
    if (std::ranges::none_of(points, std::identity())) return p;
    load_coordinates(points, p.point.x, p.point.y, p.point.z);
    p.present = field_.all_lanes() & ~zeros(p.point.z);
    return p;
  }

  Affines load_affine(ConstOuterPoints points) const {
    Affines p;
    load_coordinates(points, p.point.x, p.point.y);
    p.present = (Mask{1} << count(points)) - 1;
    return p;
  }

  /// Whether every z is 1.
  bool are_normalized(ConstOuterPoints points) const {
    for (u64 i = 0; i < count(points); ++i)
      for (u64 at = 0; at < outer_one_.size(); at += number_words_)
        if (!std::equal(&outer_one_[at], &outer_one_[at] + field_.words(),
                        &points[(i + 1) * point_words() - outer_one_.size() + at]))
          return false;
    return true;
  }

  template <class Point>
  void store(std::span<const OrZero<Point>> vectors, OuterPoints out) const {
    std::ranges::fill(out, 0);
    for (u64 first = 0; first < count(out); first += lanes()) {
      const OrZero<Point>& p = vectors[first / lanes()];
      if (p.present == 0) continue;
      const OuterPoints own = out.subspan(first * point_words(), std::min(lanes(), count(out) - first) * point_words());
      const auto put = [&](const Fp& number, u64 index) {
        field_.store(number, numbers_at(own, index, p.present), Form::outer);
      };
      if constexpr (std::same_as<Point, Jacobian<F>>) {
        each_number(put, p.point.x, p.point.y, p.point.z);
      } else {
        each_number(put, p.point.x, p.point.y);
        for (u64* const z : numbers_at(own, 2 * degree, p.present))
          if (z != nullptr) std::ranges::copy(outer_one_, z);
      }
    }
  }

 private:
  u64 count(ConstOuterPoints points) const { return points.size() / point_words(); }

  const Field& field_;
  u64 number_words_;
  std::vector<u64> outer_one_;  ///< in F
};

}  // namespace cryptosweep::lanes
