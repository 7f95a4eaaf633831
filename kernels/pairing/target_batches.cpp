// Many elements of F_p^12 at once, one in each vector lane.

#include "kernels/pairing/cyclotomic.hpp"
#include "kernels/pairing/pairings.hpp"
#include "kernels/pairing/tower_in_lanes.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

/// Calls in_lanes(tower, first, count) for each vector of so many values, or alone(i) for those too few to repay one.
template <class InLanes, class Alone>
void for_vectors_of_values(u64 values, const InLanes& in_lanes, const Alone& alone) {
  const lanes::MillerLoop* loop = lane_loop();
  const u64 lanes = lanes_pay(loop, values) ? loop->field().lanes() : 1;
  parallel_for(ceil_div(values, lanes), [&](u64 vector) {
    const u64 first = vector * lanes;
    const u64 count = std::min(lanes, values - first);
    if (lanes_pay(loop, count)) return in_lanes(loop->tower, first, count);
    for (u64 i = first; i < first + count; ++i) alone(i);
  });
}

/// The powers of one element. A scalar splits into four parts, which go with the element's images under Frobenius.
class PowerTable {
 public:
  PowerTable(const lanes::Tower& tower, const GT& base) : entries_(parts * row) {
    entries_[0] = one_in(tower);
    entries_[1] = load_values(tower, {&base, 1});
    for (u64 i = 2; i < row; ++i) {
      if (i % 2 == 0)
        cyclotomic_square(entries_[i], entries_[i / 2]);
      else
        entries_[i] = entries_[i - 1] * entries_[1];
    }
    for (u64 i = row; i < entries_.size(); ++i) entries_[i] = to_the_p(entries_[i - row]);
  }

  /// A power in each lane, for at most as many scalars.
  lanes::Fp12 powers(std::span<const Fr> ks) const {
    PerLane<std::array<mcl::Vint, parts>> split;
    u64 bits = 0;
    for (u64 lane = 0; lane < ks.size(); ++lane)
      for (const mcl::Vint& part : split.at(lane) = split_by_p(ks[lane]))
        bits = std::max(bits, groups::bit_length({part.getUnit(), part.getUnitSize()}));
    lanes::Fp12 power = entries_[0];
    for (u64 windows = bits / window + 1, place = windows; place-- > 0;) {
      for (u64 i = 0; i < window && place + 1 < windows; ++i) cyclotomic_square(power, power);
      for (u64 j = 0; j < parts; ++j) {
        PerLane<i64> digits{};
        for (u64 lane = 0; lane < ks.size(); ++lane) digits[lane] = digit_at(split[lane].at(j), place);
        if (digits != PerLane<i64>{}) power = power * entry_for(j, digits);
      }
    }
    return power;
  }

 private:
  static constexpr u64 parts = 4;
  static constexpr u64 window = 4;
  static constexpr u64 row = (1 << (window - 1)) + 1;

  /// Booth's digit, from -8 to 8, with the sign of k.
  static i64 digit_at(const mcl::Vint& k, u64 place) {
    const auto bit = [&](u64 i) { return static_cast<i64>(groups::bit_of({k.getUnit(), k.getUnitSize()}, i)); };
    const u64 first = place * window;
    const i64 digit =
        (place > 0 ? bit(first - 1) : 0) + bit(first) + 2 * bit(first + 1) + 4 * bit(first + 2) - 8 * bit(first + 3);
    return k < 0 ? -digit : digit;
  }

  lanes::Fp12 entry_for(u64 part, const PerLane<i64>& digits) const {
    lanes::Mask negative = 0;
    for (u64 lane = 0; lane < digits.size(); ++lane) negative |= lanes::Mask{digits[lane] < 0} << lane;
    const auto of_power = [&](u64 k) {
      PerLane<const lanes::Fp2*> sources;
      for (u64 lane = 0; lane < digits.size(); ++lane)
        sources[lane] = &coefficient(entries_[part * row + magnitude(digits[lane])], k);
      return lanes::picked(sources);
    };
    const auto of_odd_power = [&](u64 k) {
      const lanes::Fp2 x = of_power(k);
      return select(negative, -x, x);
    };
    return {entries_[0].tower,
            {of_power(0), of_power(2), of_power(4)},
            {of_odd_power(1), of_odd_power(3), of_odd_power(5)}};
  }

  SecretVector<lanes::Fp12> entries_;  ///< for each part, the powers from 0 to 8
};

}  // namespace

void final_exponentiate_each(std::span<GT> values) {
  const auto in_lanes = [&](const lanes::Tower& tower, u64 first, u64 count) {
    store_values(final_power(load_values(tower, values.subspan(first, count))), values.subspan(first, count));
  };
  for_vectors_of_values(values.size(), in_lanes, [&](u64 i) { values[i] = final_exponentiation(values[i]); });
}

void TargetGroup::decode_each(const u8* in, std::span<GT> values) const {
  const auto in_lanes = [&](const lanes::Tower& tower, u64 first, u64 count) {
    bool is_sound = true;
    for (u64 i = first; i < first + count; ++i) is_sound &= values[i].deserialize(in + i * bytes(), bytes()) == bytes();
    require<CorruptObject>(is_sound && are_in_gt(load_values(tower, values.subspan(first, count))),
                           "a stored element is outside its group");
  };
  for_vectors_of_values(values.size(), in_lanes, [&](u64 i) { values[i] = decode(in + i * bytes()); });
}

SecretVector<GT> power_each(const groups::FixedBase<TargetGroup>& base, std::span<const Fr> ks) {
  SecretVector<GT> powers(ks.size());
  const auto alone = [&](u64 i) { powers[i] = base.times(ks[i]); };
  const lanes::MillerLoop* loop = lane_loop();
  if (base.is_prepared() || !lanes_pay(loop, ks.size())) {
    parallel_for(ks.size(), alone);
    return powers;
  }
  const PowerTable table(loop->tower, base.value());
  const auto in_lanes = [&](const lanes::Tower&, u64 first, u64 count) {
    store_values(table.powers(ks.subspan(first, count)), std::span(powers).subspan(first, count));
  };
  for_vectors_of_values(ks.size(), in_lanes, alone);
  return powers;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
