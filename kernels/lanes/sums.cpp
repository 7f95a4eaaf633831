#include "kernels/lanes/sums.hpp"

#include <numeric>

#include "kernels/core/parallel.hpp"
#include "kernels/lanes/odd_multiples.hpp"

namespace cryptosweep::lanes {
namespace {

/// Adds up each list. Long lists are cut into pieces, so that few rounds have too few terms to share an inversion.
void add_up(const BatchCurve& curve, RowAdder& adder, std::span<const TermList> lists) {
  u64 terms = 0;
  for (const TermList& list : lists) terms += list.terms.size();
  const u64 longest = std::clamp<u64>(terms / (80 * curve.lanes()), 2, 64);
  const auto pieces_in = [&](const TermList& list) { return ceil_div(list.terms.size(), longest); };
  u64 cut = 0;
  for (const TermList& list : lists) cut += pieces_in(list) > 1 ? pieces_in(list) : 0;

  PointRows partial_sums = curve.rows(cut);
  SecretVector<Summand> later_terms;
  later_terms.reserve(cut);
  SecretVector<TermList> later_lists;
  SecretVector<TermList> pieces;
  for (const TermList& list : lists) {
    const u64 count = pieces_in(list);
    if (count <= 1) pieces.push_back(list);
    if (count <= 1) continue;
    for (u64 piece = 0, size = list.terms.size(); piece < count; ++piece) {
      const u64 first = size * piece / count;
      pieces.push_back(
          {list.terms.subspan(first, size * (piece + 1) / count - first), partial_sums[later_terms.size()]});
      later_terms.push_back({pieces.back().sum});
    }
    later_lists.push_back({std::span(later_terms).last(count), list.sum});
  }
  std::ranges::sort(pieces, std::greater(), [](const TermList& list) { return list.terms.size(); });
  adder.add_up_each(pieces);
  if (cut > 0) add_up(curve, adder, later_lists);
}

/// Row j is the sum of those of `count` terms whose list_of(i) is j. A term whose list is `lists` is left out.
template <class ListOf, class TermAt>
PointRows sums_by_list(const BatchCurve& curve, RowAdder& adder, u64 lists, u64 count, const ListOf& list_of,
                       const TermAt& term_at) {
  SecretVector<u64> next(lists + 1);
  for (u64 i = 0; i < count; ++i) ++next[list_of(i)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), u64{0});
  SecretVector<Summand> terms(count);
  PointRows sums = curve.rows(lists);
  SecretVector<TermList> each(lists);
  for (u64 j = 0; j < lists; ++j) each[j] = {std::span(terms).subspan(next[j], next[j + 1] - next[j]), sums[j]};
  for (u64 i = 0; i < count; ++i) terms[next[list_of(i)]++] = term_at(i);
  add_up(curve, adder, each);
  return sums;
}

/// Straus's method, for one row: the points that count 2^place, for each place up to ks.bits().
PointRows places_by_tables(const BatchCurve& curve, const ScalarList& ks, ConstOuterPoints column) {
  const u64 bases = curve.count(column);
  const u64 parts = ks.size() / bases;
  const u64 places = ks.bits() + 1;
  const u64 window = sparse_window(parts * ks.bits());
  const u64 entries = u64{1} << (window - 2);
  const u64 shares = std::clamp(bases / (4 * curve.lanes()), u64{1}, available_threads());
  PointRows of_shares = curve.rows(shares * places);
  parallel_for(shares, [&](u64 share) {
    const u64 first = bases * share / shares;
    const u64 count = bases * (share + 1) / shares - first;
    const auto adder = curve.row_adder();
    const PointRows table =
        odd_multiples(curve, *adder, curve.rows_of(curve.some(column, first, count)), entries, parts);
    SecretVector<u64> first_rows(count * parts);
    for (u64 i = 0; i < first_rows.size(); ++i) first_rows[i] = i % parts * entries * count + i / parts;
    const auto digits = sparse_digits(ks, first * parts, count * parts, window);
    const auto place_of = [&](u64 i) { return digits[i].place; };
    const auto term_at = [&](u64 i) { return summand_of(digits[i].odd, table, first_rows[digits[i].scalar], count); };
    of_shares.set(share * places, sums_by_list(curve, *adder, places, digits.size(), place_of, term_at), 0, places);
  });
  if (shares == 1) return of_shares;
  return sums_by_list(
      curve, *curve.row_adder(), places, of_shares.size(), [&](u64 i) { return i % places; },
      [&](u64 i) { return Summand{of_shares[i]}; });
}

/// For each window there is one for each term, and for each bucket about one for every other bit of its digit.
u64 bucket_additions(u64 terms, u64 bits, u64 window) {
  return ceil_div(bits + 1, window) * (terms + ((window - 1) << window) / 4);
}

u64 bucket_window(u64 terms, u64 bits) {
  u64 best = 2;
  for (u64 window = 3; window <= 16; ++window)
    if (bucket_additions(terms, bits, window) < bucket_additions(terms, bits, best)) best = window;
  return best;
}

/// Pippenger's method. A strip is one window of one row of the matrix. Each gives a point for every bit of its window.
class Strips {
 public:
  Strips(const BatchCurve& curve, const ScalarList& matrix, u64 parts, ConstOuterPoints column)
      : curve_(curve),
        matrix_(matrix),
        parts_(parts),
        bases_(curve.count(column)),
        points_(curve.rows(parts_ * bases_)),
        window_(bucket_window(points_.size(), matrix_.bits())),
        windows_(ceil_div(matrix_.bits() + 1, window_)) {
    curve.in_chunks(bases_, [&](u64 first, u64 count) {
      PointRows images = curve.rows(parts_ * count);
      images.set(0, curve.rows_of(curve.some(column, first, count)), 0, count);
      curve.fill_with_images(images, count);
      for (u64 part = 0; part < parts_; ++part)
        for (u64 i = 0; i < count; ++i) points_.set((first + i) * parts_ + part, images, part * count + i, 1);
    });
  }

  /// For each row of the matrix in turn, the points that count 1, 2, 4 and so on.
  PointRows of_each_place() const {
    constexpr u64 most_terms = 8192;  // of the strips that are added together, for the cache
    const u64 strips = matrix_.size() / points_.size() * windows_;
    const u64 threads = available_threads();
    const u64 tasks = std::min(strips, threads * ceil_div(strips * points_.size(), threads * most_terms));
    PointRows out = curve_.rows(strips * window_);
    parallel_for(tasks, [&](u64 task) { add_strips(strips * task / tasks, strips * (task + 1) / tasks, out); });
    return out;
  }

 private:
  u64 buckets() const { return u64{1} << (window_ - 1); }

  void add_strips(u64 first, u64 end, PointRows& out) const {
    const u64 lists = (end - first) * buckets();
    SecretVector<u64> list_of_term((end - first) * points_.size());
    SecretVector<Summand> terms(list_of_term.size());
    for (u64 strip = first, at = 0; strip < end; ++strip) {
      const u64 row = strip / windows_ * points_.size();
      const u64 place = strip % windows_ * window_;
      for (u64 i = 0; i < points_.size(); ++i, ++at) {
        const i64 digit = matrix_.booth_digit(row + i, place, window_);
        list_of_term[at] = digit == 0 ? lists : (strip - first) * buckets() + magnitude(digit) - 1;
        terms[at] = {points_[i], digit < 0};
      }
    }
    const auto adder = curve_.row_adder();
    const PointRows sums = sums_by_list(
        curve_, *adder, lists, terms.size(), [&](u64 i) { return list_of_term[i]; }, [&](u64 i) { return terms[i]; });

    SecretVector<Summand> with_bit;
    with_bit.reserve(lists * window_);
    SecretVector<TermList> by_bit;
    for (u64 strip = first; strip < end; ++strip)
      for (u64 bit = 0; bit < window_; ++bit) {
        const u64 before = with_bit.size();
        for (u64 digit = 1; digit <= buckets(); ++digit)
          if (const Summand bucket{sums[(strip - first) * buckets() + digit - 1]};
              (digit >> bit & 1) != 0 && !bucket.is_zero())
            with_bit.push_back(bucket);
        by_bit.push_back({std::span(with_bit).subspan(before), out[strip * window_ + bit]});
      }
    add_up(curve_, *adder, by_bit);
  }

  const BatchCurve& curve_;
  const ScalarList& matrix_;  ///< split into parts
  u64 parts_;
  u64 bases_;
  PointRows points_;  ///< each point of the column, with its images
  u64 window_;
  u64 windows_;
};

/// Horner's rule: each sum takes `places` terms, from the lowest up, and each term counts 2^spacing times the last.
void evaluate_each(const BatchCurve& curve, std::span<const Summand> terms, u64 places, u64 spacing, OuterPoints sums) {
  curve.in_chunks(curve.count(sums), [&](u64 first, u64 count) {
    const auto running = curve.running_sums(count, {places * spacing, places});
    SecretVector<Summand> own(count);
    for (u64 place = places; place-- > 0;) {
      running->twice(spacing);
      for (u64 i = 0; i < count; ++i) own[i] = terms[(first + i) * places + place];
      running->add(own);
    }
    running->finish(curve.some(sums, first, count), true);
  });
}

SecretVector<Summand> summands_of(const PointRows& rows) {
  SecretVector<Summand> summands(rows.size());
  for (u64 i = 0; i < rows.size(); ++i) summands[i] = {rows[i]};
  return summands;
}

}  // namespace

void matrix_times(const BatchCurve& curve, const ScalarList& matrix, ConstOuterPoints column, OuterPoints sums) {
  if (sums.empty()) return;
  const ScalarList split = curve.split(matrix);
  const u64 parts = split.size() / matrix.size();
  const u64 bits = split.bits();
  const bool are_tables_quicker =
      curve.count(sums) == 1 && matrix.size() * sparse_additions(parts * bits, sparse_window(parts * bits)) <
                                    bucket_additions(split.size(), bits, bucket_window(split.size(), bits));
  const PointRows points =
      are_tables_quicker ? places_by_tables(curve, split, column) : Strips(curve, split, parts, column).of_each_place();
  const u64 places = points.size() / curve.count(sums);
  SecretVector<Summand> terms = summands_of(points);
  if (curve.count(sums) > 1 || places < 8 * curve.lanes()) return evaluate_each(curve, terms, places, 1, sums);
  // For a lone sum each lane first takes a run of the places.
  const u64 run = ceil_div(places, curve.lanes());
  terms.resize(run * curve.lanes());
  SecretVector<u64> of_runs(curve.lanes() * curve.point_words());
  evaluate_each(curve, terms, run, 1, of_runs);
  const PointRows runs = curve.rows_of(of_runs);
  evaluate_each(curve, summands_of(runs), curve.lanes(), run, sums);
}

}  // namespace cryptosweep::lanes
