#include "kernels/lanes/odd_multiples.hpp"

namespace cryptosweep::lanes {

PointRows odd_multiples(const BatchCurve& curve, RowAdder& adder, const PointRows& points, u64 entries, u64 parts) {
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
    adder.add_each(additions);
  }
  curve.fill_with_images(table, entries * count);
  return table;
}

SecretVector<PlacedDigit> sparse_digits(const ScalarList& ks, u64 first, u64 count, u64 window) {
  constexpr u64 reach = 48;  // the bits that are searched at once
  const u64 bits = ks.bits();
  SecretVector<PlacedDigit> digits;
  digits.reserve(count * (bits / window + 1));
  for (u64 i = 0; i < count; ++i)
    for (u64 place = 0, carry = 0; place <= bits;) {
      const u64 ahead = ks.bits_at(first + i, place, reach + window);
      const u64 skipped = std::countr_zero((ahead ^ -carry) | u64{1} << reach);
      place += skipped;
      if (skipped == reach || place > bits) continue;
      const u64 value = (ahead >> skipped & ((u64{1} << window) - 1)) + carry;
      carry = value >> (window - 1);
      digits.push_back({place, i, static_cast<i64>(value - (carry << window))});
      place += window;
    }
  return digits;
}

u64 sparse_window(u64 bits) {
  u64 window = 2;
  while (sparse_additions(bits, window + 1) < sparse_additions(bits, window)) ++window;
  return window;
}

}  // namespace cryptosweep::lanes
