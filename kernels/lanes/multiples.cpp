#include "kernels/lanes/multiples.hpp"

#include <utility>

#include "kernels/lanes/odd_multiples.hpp"

namespace cryptosweep::lanes {
namespace {

/// Where each point has its own scalar, all digits are odd and have this many places.
constexpr u64 digit_places = 5;

}  // namespace

void combine_each(const BatchCurve& curve, std::span<const ConstOuterPoints> columns, const ScalarList& ks,
                  OuterPoints out) {
  const ScalarList split = curve.split(ks);
  const u64 parts = ks.size() == 0 ? 1 : split.size() / ks.size();
  const u64 window = sparse_window(parts * split.bits());
  const u64 entries = u64{1} << (window - 2);
  SecretVector<PlacedDigit> digits = sparse_digits(split, 0, split.size(), window);
  std::ranges::sort(digits, std::greater(), &PlacedDigit::place);
  const u64 top = digits.empty() ? 0 : digits.front().place;

  curve.in_chunks(curve.count(out), [&](u64 first, u64 count) {
    PointRows points = curve.rows(columns.size() * count);
    for (u64 j = 0; j < columns.size(); ++j)
      points.set(j * count, curve.rows_of(curve.some(columns[j], first, count)), 0, count);
    const PointRows table = odd_multiples(curve, *curve.row_adder(), points, entries, parts);
    const auto sums = curve.running_sums(count, {top, digits.size()});
    SecretVector<Summand> terms(count);
    u64 place = top;
    for (const PlacedDigit& digit : digits) {
      sums->twice(std::exchange(place, digit.place) - digit.place);
      const u64 row = digit.scalar % parts * entries * points.size() + digit.scalar / parts * count;
      for (u64 i = 0; i < count; ++i) terms[i] = summand_of(digit.odd, table, row + i, points.size());
      sums->add(terms);
    }
    sums->twice(place);
    sums->finish(curve.some(out, first, count), true);
  });
}

double multiples_cost(const BatchCurve& curve, u64 count, u64 bits) {
  const u64 window = sparse_window(bits);
  return curve.cost(count, {bits < 64 ? bits : bits / curve.parts(), sparse_additions(bits, window)});
}

void multiply_each(const BatchCurve& curve, OuterPoints points, const ScalarList& ks) {
  if (ks.size() == 1) return combine_each(curve, std::array<ConstOuterPoints, 1>{points}, ks, points);
  constexpr u64 entries = 1 << (digit_places - 1);
  const ScalarList split = curve.split(ks);
  const u64 windows = split.bits() / digit_places + 1;
  curve.in_chunks(ks.size(), [&](u64 first, u64 count) {
    const u64 parts = split.size() / ks.size();
    const OuterPoints own = curve.some(points, first, count);
    const PointRows table = odd_multiples(curve, *curve.row_adder(), curve.rows_of(own), entries, parts);
    const auto sums = curve.running_sums(count, {(windows - 1) * digit_places, (windows + 1) * parts});
    SecretVector<Summand> terms(count);
    // Adds digit_of(part) times its point, for each part of each scalar.
    const auto add_digits = [&](const auto& digit_of) {
      for (u64 part = 0; part < parts; ++part) {
        for (u64 i = 0; i < count; ++i) {
          const i64 digit = digit_of((first + i) * parts + part);
          terms[i] = digit == 0 ? Summand() : summand_of(digit, table, part * entries * count + i, count);
        }
        sums->add(terms);
      }
    };
    for (u64 window = windows; window-- > 0;) {
      sums->twice(digit_places);
      add_digits(
          [&](u64 k) { return split.odd_digit(k, window * digit_places, digit_places, 1, windows * digit_places); });
    }
    add_digits([&](u64 k) { return split.bit_at(k, 0) == 0 ? -1 : 0; });
    sums->finish(own, true);
  });
}

}  // namespace cryptosweep::lanes
