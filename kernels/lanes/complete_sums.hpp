#pragma once

// Sums of points in vector lanes that are right in every case. Rare cases cost time only in a vector that has one.

#include <span>

#include "kernels/lanes/scratch.hpp"

namespace cryptosweep::lanes {

/// The lanes that are not `present` stand for zero.
template <class Point>
struct OrZero {
  OrZero() {}  // NOLINT(modernize-use-equals-default): a vector would then zero all of its words
  OrZero(const Point& value, Mask where) : point(value), present(where) {}

  friend void erase(OrZero& p) { erase(p.point), p.present = 0; }

  Point point;
  Mask present = 0;
};

/// The row of an affine point for each lane. Those that are not `present` can be read, and stand for zero.
struct LaneRows {
  PerLane<const u64*> rows;
  Mask present = 0;
  Mask negated = 0;
};

/// p = 2^times p, for a = 0 or -3.
template <class F>
void twice(OrZero<Jacobian<F>>& p, u64 times, bool a_is_minus_3);
/// p += q
template <class F>
void add(OrZero<Jacobian<F>>& p, const OrZero<Affine<F>>& q, bool a_is_minus_3);

/// With one inversion for all.
template <class F>
Scratch<OrZero<Affine<F>>> normalized(std::span<const OrZero<Jacobian<F>>> points);

/// Affine sums whose steps share an inversion, by Montgomery's trick: in Fp, an addition takes six products.
template <class F>
class AffineSums {
 public:
  /// Of the room for so many vectors, only what is used is touched, and wiped.
  AffineSums(u64 most_vectors, bool a_is_minus_3) : a_is_minus_3_(a_is_minus_3) {
    sums_.reserve(most_vectors);
    lines_.reserve(most_vectors);
  }

  /// It only grows. New sums are zero.
  void make_room(u64 vectors) {
    if (vectors > sums_.size()) sums_.resize(vectors), lines_.resize(vectors);
  }
  OrZero<Affine<F>>& sum(u64 i) { return sums_[i]; }
  std::span<const OrZero<Affine<F>>> sums() const { return sums_; }

  /// Each sum may begin one step before finish_steps(). The term of an addition is to be set first.
  OrZero<Affine<F>>& term(u64 i) { return lines_[i].term; }
  void begin_addition(u64 i);
  /// The same straight from the rows, unless the field has no kernel for that or the case is a rare one.
  bool began_addition(u64 i, const LaneRows& term);
  void begin_doubling(u64 i);
  void finish_steps();

 private:
  /// The chord or tangent through a sum.
  struct Line {
    Line() {}  // NOLINT(modernize-use-equals-default): as for OrZero
    friend void erase(Line& line) { erase(line.term), erase(line.own_run), erase(line.runs_so_far); }

    /// Once the step has begun: the difference of the two x, the slope times the run, and the lanes that have a line.
    OrZero<Affine<F>> term;
    const Fp* run = nullptr;
    Fp own_run;
    Fp runs_so_far;
  };

  F tangent_rise(const F& x) const;
  void set_run(u64 i, const F& run);

  bool a_is_minus_3_;
  Scratch<OrZero<Affine<F>>> sums_;
  Scratch<Line> lines_;
  std::vector<u64> begun_;
};

}  // namespace cryptosweep::lanes
