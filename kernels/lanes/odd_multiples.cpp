#include "kernels/lanes/odd_multiples.hpp"

namespace cryptosweep::lanes {

PointRows odd_multiples(const BatchCurve& curve, RowAdder& adder, const PointRows& points, u64 entries, u64 parts) {
  const u64 count = points.size();
  PointRows table = curve.rows(parts * entries * count);
  table.set(0, points, 0, count);
  PointRows steps = points;
  SecretVector<Addition> additions;
  const auto add_round = [&](bool doubles_steps) {
    for (u64 i = 0; i < count && doubles_steps; ++i) additions.push_back({{steps[i]}, {steps[i]}, steps[i]});
    adder.add_each(additions);
    additions.clear();
  };
  add_round(entries > 1);
  // A round adds 2 * stride times each point to its last `stride` entries. A stride twice as long costs a doubling of
  // each point, and saves rounds, whose inversions each cost as much as five vectors of additions.
  for (u64 known = 1, stride = 1; known < entries;) {
    const u64 end = std::min(known + stride, entries);
    for (; known < end; ++known)
      for (u64 i = 0; i < count; ++i)
        additions.push_back({{table[(known - stride) * count + i]}, {steps[i]}, table[known * count + i]});
    const u64 rounds_saved = ceil_div(entries - known, stride) / 2;
    const bool doubles_stride = count < 5 * curve.lanes() * rounds_saved;
    add_round(doubles_stride);
    if (doubles_stride) stride *= 2;
  }
  curve.fill_with_images(table, entries * count);
  return table;
}

// A digit is Booth's, of a window that starts where a bit differs from the one below it.
SecretVector<PlacedDigit> sparse_digits(const ScalarList& ks, u64 first, u64 count, u64 window) {
  constexpr u64 reach = 48;  // the places that one look at the words serves
  const u64 end = ks.bits() + 1;
  SecretVector<PlacedDigit> digits;
  digits.reserve(count * ceil_div(end, window));
  for (u64 i = 0; i < count; ++i)
    for (u64 start = 0, at = 0; start < end; start += reach, at -= reach) {
      const u64 bits = ks.bits_and_one_below(first + i, start, reach + window);
      const u64 places = std::min(reach, end - start);
      const u64 changes = (bits ^ bits >> 1) | u64{1} << places;
      for (; at < places; at += window) {
        at += std::countr_zero(changes >> at);
        if (at == places) break;
        const i64 odd = ScalarList::booth_digit_of(bits >> at & ((u64{2} << window) - 1), window);
        digits.push_back({static_cast<u32>(start + at), static_cast<u32>(i), static_cast<std::int32_t>(odd)});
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
