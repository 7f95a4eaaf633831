#pragma once

// The steps that all batches of multiples are made of, for y^2 = x^3 + ax + b of odd order, over Fp or Fp2, with a = 0
// or -3. Unlike the formulas of points.hpp, they are right for all points: zero, equal and opposite ones too.

#include <functional>
#include <memory>
#include <span>

#include "kernels/lanes/point_rows.hpp"
#include "kernels/lanes/scalar_list.hpp"

namespace cryptosweep::lanes {

/// The words of an array of the scalar code's points. Each has Jacobian x, y and z in Form::outer, and zero has z = 0.
using OuterPoints = std::span<u64>;
using ConstOuterPoints = std::span<const u64>;

template <class Points>
auto outer(Points&& points) {
  const std::span all(points);
  using Word = std::conditional_t<std::is_const_v<typename decltype(all)::element_type>, const u64, u64>;
  return std::span(reinterpret_cast<Word*>(all.data()), all.size_bytes() / sizeof(u64));
}

/// The row `sum` becomes a + b.
struct Addition {
  Summand a;
  Summand b;
  u64* sum;
};

/// The row `sum` becomes the sum of the terms.
struct TermList {
  std::span<const Summand> terms;
  u64* sum;
};

/// It keeps its scratch space from call to call, as that costs much to wipe.
class RowAdder {
 public:
  virtual ~RowAdder() = default;
  /// With one inversion for many. No addition reads a row that an earlier one writes.
  virtual void add_each(std::span<const Addition> additions) = 0;
  /// A round takes a term from every list that has one left, so the lists go from the longest to the shortest.
  virtual void add_up_each(std::span<const TermList> lists) = 0;
};

/// Many sums that all take the same steps, as in Horner's rule. They start as zero.
class RunningSums {
 public:
  virtual ~RunningSums() = default;
  virtual void twice(u64 times) = 0;
  /// The first sums each take a term.
  virtual void add(std::span<const Summand> terms) = 0;
  /// Writes the sums, which ends their use.
  virtual void finish(OuterPoints out, bool are_normalized) = 0;
};

/// What each of some running sums goes through.
struct Steps {
  u64 doublings;
  u64 additions;
};

class BatchCurve {
 public:
  virtual ~BatchCurve() = default;

  virtual u64 lanes() const = 0;
  /// The points from which on a batch clearly beats scalar code. That is one vector, unless lanes are barely quicker.
  virtual u64 good_batch() const = 0;
  /// The words of one of the OuterPoints.
  virtual u64 point_words() const = 0;
  u64 count(ConstOuterPoints points) const { return points.size() / point_words(); }
  template <class Word>
  std::span<Word> some(std::span<Word> points, u64 first, u64 count) const {
    return points.subspan(first * point_words(), count * point_words());
  }

  virtual PointRows rows(u64 size) const = 0;
  /// The points need not be normalized.
  virtual PointRows rows_of(ConstOuterPoints points) const = 0;
  /// For i below `places`, the rows from i * count(points) on are the points times 2^(i * spacing).
  virtual PointRows doubled_rows_of(ConstOuterPoints points, u64 places, u64 spacing) const = 0;
  virtual std::unique_ptr<RowAdder> row_adder() const = 0;
  /// They are affine, with an inversion in each step, where there are enough of them for that to be quicker.
  virtual std::unique_ptr<RunningSums> running_sums(u64 count, Steps steps) const = 0;

  /// How many parts a long scalar is split into.
  virtual u64 parts() const = 0;
  /// See Splitter. The multiple by a scalar is the sum of the multiples of a point and its images by the parts.
  virtual ScalarList split(const ScalarList& ks) const = 0;
  /// Each row from `first` on becomes the image, under the endomorphism, of the one `first` rows before it.
  virtual void fill_with_images(PointRows& rows, u64 first) const = 0;

  /// What running sums cost in all, in products of a whole vector in Fp. It takes them in chunks.
  virtual double cost(u64 count, Steps steps) const = 0;

  /// The vectors in a chunk: enough to share an inversion well, and few enough for the cache.
  static constexpr u64 chunk_vectors = 32;
  /// Calls work(first, count) for chunks of at most so many whole vectors, which the threads share evenly.
  void in_chunks(u64 count, const std::function<void(u64, u64)>& work, u64 most_vectors = chunk_vectors) const;
};

}  // namespace cryptosweep::lanes
