#include "kernels/lanes/multiples.hpp"

#include <utility>

namespace cryptosweep::lanes {
namespace {

/// Digits are odd and below 2^5 in size. Narrower ones serve short scalars that all points share.
constexpr u64 widest_digit = 5;

/// Row (part * entries + j) * points.size() + i is (2j + 1) points[i], taken `part` times through the endomorphism.
PointRows odd_multiples(const BatchCurve& curve, const PointRows& points, u64 entries, u64 parts) {
  const u64 count = points.size();
  PointRows table = curve.rows(parts * entries * count);
  table.set(0, points, 0, count);
  PointRows steps = points;
  SecretVector<Addition> additions;
  // A round adds 2 * known times each point to the entries that are known, and doubles that step for the next round.
  for (u64 known = 0; known < entries && entries > 1; known = std::max(2 * known, u64{1})) {
    additions.clear();
    for (u64 row = 0; row < known * count; ++row)
      additions.push_back({{table[row]}, {steps[row % count]}, table[known * count + row]});
    for (u64 i = 0; i < count && 2 * known < entries; ++i) additions.push_back({{steps[i]}, {steps[i]}, steps[i]});
    curve.add_each(additions);
  }
  curve.fill_with_images(table, entries * count);
  return table;
}

struct PlacedDigit {
  u64 place;
  u64 scalar;
  i64 odd;
};

/// The digits of all the scalars' non-adjacent forms, from the highest place down. Each is below 2^(window - 1) in
/// size.
SecretVector<PlacedDigit> sparse_digits(const ScalarList& ks, u64 window) {
  SecretVector<PlacedDigit> digits;
  const u64 bits = ks.bits();
  for (u64 i = 0; i < ks.size(); ++i)
    for (u64 place = 0, carry = 0; place <= bits; ++place) {
      if (ks.bits_at(i, place, 1) == carry) continue;
      const u64 value = ks.bits_at(i, place, window) + carry;
      carry = value >> (window - 1);
      digits.push_back({place, i, static_cast<i64>(value - (carry << window))});
      place += window - 1;
    }
  std::ranges::sort(digits, std::greater(), &PlacedDigit::place);
  return digits;
}

/// The window that takes the fewest additions for a point's table and for all its parts, with so many bits together.
u64 sparse_window(u64 bits) {
  const auto additions = [&](u64 window) { return (u64{1} << (window - 2)) + bits / (window + 1); };
  u64 window = 2;
  while (window < widest_digit && additions(window + 1) < additions(window)) ++window;
  return window;
}

}  // namespace

void combine_each(const BatchCurve& curve, std::span<const ConstOuterPoints> columns, const ScalarList& ks,
                  OuterPoints out) {
  const ScalarList split = curve.split(ks);
  const u64 parts = ks.size() == 0 ? 1 : split.size() / ks.size();
  const u64 window = sparse_window(parts * split.bits());
  const u64 entries = u64{1} << (window - 2);
  const SecretVector<PlacedDigit> digits = sparse_digits(split, window);
  const u64 top = digits.empty() ? 0 : digits.front().place;

  curve.in_chunks(curve.count(out), [&](u64 first, u64 count) {
    PointRows points = curve.rows(columns.size() * count);
    for (u64 j = 0; j < columns.size(); ++j)
      points.set(j * count, curve.rows_of(curve.some(columns[j], first, count)), 0, count);
    const PointRows table = odd_multiples(curve, points, entries, parts);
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
  return curve.cost(count, {bits < 64 ? bits : bits / curve.parts(), bits / (window + 1) + (u64{1} << (window - 2))});
}

void multiply_each(const BatchCurve& curve, OuterPoints points, const ScalarList& ks) {
  if (ks.size() == 1) return combine_each(curve, std::array<ConstOuterPoints, 1>{points}, ks, points);
  constexpr u64 entries = 1 << (widest_digit - 1);
  const ScalarList split = curve.split(ks);
  const u64 windows = split.bits() / widest_digit + 1;
  curve.in_chunks(ks.size(), [&](u64 first, u64 count) {
    const u64 parts = split.size() / ks.size();
    const OuterPoints own = curve.some(points, first, count);
    const PointRows table = odd_multiples(curve, curve.rows_of(own), entries, parts);
    const auto sums = curve.running_sums(count, {(windows - 1) * widest_digit, (windows + 1) * parts});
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
      sums->twice(widest_digit);
      add_digits(
          [&](u64 k) { return split.odd_digit(k, window * widest_digit, widest_digit, 1, windows * widest_digit); });
    }
    add_digits([&](u64 k) { return split.bits_at(k, 0, 1) == 0 ? -1 : 0; });
    sums->finish(own, true);
  });
}

}  // namespace cryptosweep::lanes
