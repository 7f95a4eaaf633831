#include "kernels/lanes/bucket_sums.hpp"

#include <numeric>

#include "kernels/core/parallel.hpp"

namespace cryptosweep::lanes {
namespace {

/// Lists of terms, one after another.
struct TermLists {
  SecretVector<Summand> terms;
  SecretVector<u64> sizes;
};

/// Adds up each list in rounds of pairs, so that a round is one batch however uneven the lists are. A list that was
/// not empty is left with one term, which may lie in the rows that are returned.
PointRows add_up_each(const BatchCurve& curve, TermLists& lists) {
  auto& [terms, sizes] = lists;
  PointRows sums = curve.rows(terms.size() / 2);
  SecretVector<Addition> additions;
  additions.reserve(sums.size());
  // After the first round, a pair's first term is always an earlier sum, whose row takes the new one.
  for (bool is_first = true; is_first || !additions.empty(); is_first = false) {
    additions.clear();
    u64 kept = 0;
    u64 taken = 0;
    for (u64& size : sizes) {
      for (u64 pair = 0; pair < size / 2; ++pair, taken += 2) {
        u64* const sum = is_first ? sums[additions.size()] : sums[0] + (terms[taken].row - sums[0]);
        additions.push_back({terms[taken], terms[taken + 1], sum});
        terms[kept++] = {sum};
      }
      if (size % 2 == 1) terms[kept++] = terms[taken++];
      size = ceil_div(size, 2);
    }
    terms.resize(kept);
    curve.add_each(additions);
  }
  return sums;
}

/// The window that takes the fewest additions: one for each term, and for each bucket one for half of its bits.
u64 bucket_window(u64 terms, u64 bits) {
  const auto additions = [&](u64 window) {
    return ceil_div(bits + 1, window) * (4 * terms + (window << window) - (u64{3} << window));
  };
  u64 best = 2;
  for (u64 window = 3; window <= 16; ++window)
    if (additions(window) < additions(best)) best = window;
  return best;
}

/// A strip is one window of one row of the matrix. Each gives a point for every bit of its window.
class Strips {
 public:
  Strips(const BatchCurve& curve, const ScalarList& matrix, ConstOuterPoints column)
      : curve_(curve),
        matrix_(curve.split(matrix)),
        parts_(matrix_.size() / matrix.size()),
        bases_(curve.count(column)),
        points_(curve.rows(parts_ * bases_)),
        window_(bucket_window(points_.size(), matrix_.bits())),
        windows_(ceil_div(matrix_.bits() + 1, window_)) {
    curve.in_chunks(bases_, [&](u64 first, u64 count) {
      PointRows images = curve.rows(parts_ * count);
      images.set(0, curve.rows_of(curve.some(column, first, count)), 0, count);
      curve.fill_with_images(images, count);
      for (u64 part = 0; part < parts_; ++part) points_.set(part * bases_ + first, images, part * count, count);
    });
  }

  u64 places() const { return windows_ * window_; }

  /// Row r of the matrix gives the sum of 2^place times point r * places() + place.
  PointRows of_each_place() const {
    constexpr u64 most_terms = 4096;  // of the strips that are added together, for the cache
    const u64 strips = matrix_.size() / points_.size() * windows_;
    const u64 threads = available_threads();
    const u64 tasks = std::min(strips, threads * ceil_div(strips * points_.size(), threads * most_terms));
    PointRows out = curve_.rows(strips * window_);
    parallel_for(tasks, [&](u64 task) { add_up(strips * task / tasks, strips * (task + 1) / tasks, out); });
    return out;
  }

 private:
  u64 buckets() const { return u64{1} << (window_ - 1); }

  /// Appends a list for each size of digit from 1 up, by a counting sort.
  void sort_into_buckets(u64 strip, TermLists& lists) const {
    SecretVector<i64> digits(points_.size());
    SecretVector<u64> next(buckets() + 1);
    for (u64 i = 0; i < digits.size(); ++i) {
      digits[i] = matrix_.booth_digit(strip / windows_ * digits.size() + i, strip % windows_ * window_, window_);
      if (digits[i] != 0) ++next[magnitude(digits[i]) - 1];
    }
    lists.sizes.insert(lists.sizes.end(), next.begin(), next.end() - 1);
    std::exclusive_scan(next.begin(), next.end(), next.begin(), lists.terms.size());
    lists.terms.resize(next.back());
    for (u64 base = 0, i = 0; base < bases_; ++base)
      for (u64 part = 0; part < parts_; ++part, ++i)
        if (digits[i] != 0)
          lists.terms[next[magnitude(digits[i]) - 1]++] = {points_[part * bases_ + base], digits[i] < 0};
  }

  void add_up(u64 first, u64 end, PointRows& out) const {
    TermLists by_digit;
    by_digit.terms.reserve((end - first) * points_.size());
    for (u64 strip = first; strip < end; ++strip) sort_into_buckets(strip, by_digit);
    const PointRows bucket_rows = add_up_each(curve_, by_digit);

    TermLists by_bit;
    for (u64 strip = 0, next = 0; strip < end - first; ++strip) {
      const u64 first_bucket = next;
      for (u64 bit = 0; bit < window_; ++bit) {
        const u64 before = by_bit.terms.size();
        next = first_bucket;
        for (u64 digit = 1; digit <= buckets(); ++digit) {
          if (by_digit.sizes[strip * buckets() + digit - 1] == 0) continue;
          if ((digit >> bit & 1) != 0) by_bit.terms.push_back(by_digit.terms[next]);
          ++next;
        }
        by_bit.sizes.push_back(by_bit.terms.size() - before);
      }
    }
    const PointRows bit_rows = add_up_each(curve_, by_bit);

    SecretVector<Addition> copies;
    for (u64 i = 0, next = 0; i < by_bit.sizes.size(); ++i)
      copies.push_back({by_bit.sizes[i] == 0 ? Summand() : by_bit.terms[next++], {}, out[first * window_ + i]});
    curve_.add_each(copies);
  }

  const BatchCurve& curve_;
  ScalarList matrix_;
  u64 parts_;
  u64 bases_;
  PointRows points_;  ///< the column, and then its images
  u64 window_;
  u64 windows_;
};

}  // namespace

void matrix_times(const BatchCurve& curve, const ScalarList& matrix, ConstOuterPoints column, OuterPoints sums) {
  if (sums.empty()) return;
  const Strips strips(curve, matrix, column);
  const PointRows points = strips.of_each_place();
  const u64 places = strips.places();
  curve.in_chunks(curve.count(sums), [&](u64 first, u64 count) {
    const auto running = curve.running_sums(count, {places, places});
    SecretVector<Summand> terms(count);
    for (u64 place = places; place-- > 0;) {
      running->twice(1);
      for (u64 i = 0; i < count; ++i) terms[i] = {points[(first + i) * places + place]};
      running->add(terms);
    }
    running->finish(curve.some(sums, first, count), true);
  });
}

}  // namespace cryptosweep::lanes
