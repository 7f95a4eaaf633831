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
  constexpr u64 reach = 48;  // the places that one look at the words serves
  const u64 end = ks.bits() + 1;
  SecretVector<PlacedDigit> digits;
  digits.reserve(count * ceil_div(end, window));
  for (u64 i = 0; i < count; ++i)
    for (u64 start = 0, at = 0, carry = 0; start < end; start += reach, at -= reach) {
      const u64 bits = ks.bits_at(first + i, start, reach + window);
      const u64 places = std::min(reach, end - start);
      for (; at < places; at += window) {
        at += std::countr_zero(((bits ^ -carry) | u64{1} << places) >> at);
        if (at == places) break;
        const u64 value = (bits >> at & ((u64{1} << window) - 1)) + carry;
        carry = value >> (window - 1);
        digits.push_back({start + at, i, static_cast<i64>(value - (carry << window))});
      }
    }
  return digits;
}

u64 sparse_window(u64 bits) {
  u64 window = 2;
  while (sparse_additions(bits, window + 1) < sparse_additions(bits, window)) ++window;
  return window;
}

}  // namespace cryptosweep::lanes
