#include "kernels/groups/lane_comb.hpp"

#include "kernels/core/parallel.hpp"
#include "kernels/lanes/multiples.hpp"

namespace cryptosweep::groups {

using lanes::Addition;
using lanes::BatchCurve;
using lanes::ScalarList;
using lanes::Summand;

namespace {

lanes::Steps steps_of(CombShape shape, u64 blocks) { return {shape.spacing - 1, shape.spacing * blocks + 1}; }

}  // namespace

std::optional<CombShape> LaneComb::planned(const BatchCurve& curve, u64 bases, u64 bits, const TablePlan& plan) {
  const u64 count = bases * plan.at_once;
  const bool is_batch = count >= curve.lanes();
  // The tables of a batch are all read at once, and so should fit the cache together.
  const u64 max_entries = bases < curve.lanes() ? plan.max_entries : plan.max_entries / 4;
  const auto uses = static_cast<double>(plan.uses);
  const auto cost = [&](CombShape shape) {
    const u64 entries = shape.entries() / 2;
    if (entries > max_entries) return CombShape::too_large;
    const double to_build = curve.cost(bases, {shape.bits(), 2 * shape.teeth}) +
                            curve.cost(bases * (entries + 3 * shape.blocks * shape.teeth), {0, 1});
    const u64 own_blocks = is_batch ? shape.blocks : ceil_div(shape.blocks, curve.lanes());
    return to_build + uses * curve.cost(count, steps_of(shape, own_blocks));
  };
  // A lone multiple without a table is taken in scalar code, in about half the time of a whole vector.
  const double without = uses * lanes::multiples_cost(curve, count, bits) / (is_batch ? 1 : 2);
  const CombShape shape = CombShape::cheapest(bits, cost);
  return cost(shape) < without ? std::optional(shape) : std::nullopt;
}

LaneComb::LaneComb(const BatchCurve& curve, CombShape shape)
    : curve_(&curve), shape_(shape), rows_(curve.rows(1 + shape.entries() / 2)) {}

std::vector<LaneComb> LaneComb::of_each(const BatchCurve& curve, lanes::ConstOuterPoints bases, CombShape shape) {
  std::vector<LaneComb> combs;
  while (combs.size() < curve.count(bases)) combs.push_back(LaneComb(curve, shape));
  constexpr u64 most_vectors = 8;  // of bases, whose tables then stay in the cache while they grow
  curve.in_chunks(
      combs.size(), [&](u64 first, u64 count) { fill({&combs[first], count}, curve.some(bases, first, count)); },
      most_vectors);
  return combs;
}

// The first entry of a block is its top tooth less all the others. Twice a tooth then turns its sign.
void LaneComb::fill(std::span<LaneComb> combs, lanes::ConstOuterPoints bases) {
  const BatchCurve& curve = combs[0].curve();
  const CombShape shape = combs[0].shape();
  const lanes::PointRows teeth = curve.doubled_rows_of(bases, shape.blocks * shape.teeth, shape.spacing);
  for (u64 i = 0; i < combs.size(); ++i) combs[i].rows_.set(0, teeth, i, 1);

  std::vector<Addition> doublings;
  lanes::PointRows doubled = curve.rows(teeth.size());
  for (u64 row = 0; row < teeth.size(); ++row) doublings.push_back({{teeth[row]}, {teeth[row]}, doubled[row]});
  curve.row_adder()->add_each(doublings);

  const u64 blocks = combs.size() * shape.blocks;
  const u64 shares = std::min(blocks, blocks * combs[0].entries_in_block() < 1024 ? 1 : available_threads());
  parallel_for(shares, [&](u64 share) {
    const auto adder = curve.row_adder();
    std::vector<Addition> additions;
    // Takes addition_at(entry, row of that tooth), where entry(n) is n after each of the first `count` of a block.
    const auto in_each_block = [&](u64 tooth, u64 count, const auto& addition_at) {
      constexpr u64 most_waiting = 4096;
      for (u64 at = blocks * share / shares; at < blocks * (share + 1) / shares; ++at) {
        const u64 i = at / shape.blocks;
        const u64 block = at % shape.blocks;
        for (u64 index = 0; index < count; ++index) {
          const auto entry = [&](u64 offset) { return combs[i].entry(block, index + offset); };
          additions.push_back(addition_at(entry, (block * shape.teeth + tooth) * combs.size() + i));
          if (additions.size() == most_waiting) adder->add_each(additions), additions.clear();
        }
      }
      adder->add_each(additions);
      additions.clear();
    };
    const u64 top = shape.teeth - 1;
    in_each_block(top, 1, [&](auto entry, u64 row) { return Addition{{teeth[row]}, {}, entry(0)}; });
    for (u64 t = 0; t < top; ++t)
      in_each_block(t, 1, [&](auto entry, u64 row) { return Addition{{entry(0)}, {teeth[row], true}, entry(0)}; });
    for (u64 t = 0, known = 1; t < top; ++t, known *= 2)
      in_each_block(t, known, [&](auto entry, u64 row) { return Addition{{entry(0)}, {doubled[row]}, entry(known)}; });
  });
}

i64 LaneComb::digit(const ScalarList& ks, u64 i, u64 block, u64 step) const {
  return ks.odd_digit(i, block * shape_.teeth * shape_.spacing + step, shape_.teeth, shape_.spacing, shape_.bits());
}

Summand LaneComb::summand(i64 digit, u64 block) const {
  return lanes::summand_of(digit, rows_, 1 + block * entries_in_block(), 1);
}

Summand LaneComb::correction(const ScalarList& ks, u64 i) const {
  return {ks.bit_at(i, 0) == 0 ? rows_[0] : nullptr, true};
}

void LaneComb::add_multiples(std::span<const LaneComb* const> combs, const ScalarList& ks, lanes::OuterPoints sums) {
  const BatchCurve& curve = combs[0]->curve();
  const CombShape shape = combs[0]->shape();
  curve.in_chunks(curve.count(sums), [&](u64 first, u64 count) {
    const auto comb = [&](u64 i) { return combs[combs.size() == 1 ? 0 : first + i]; };
    const auto scalar = [&](u64 i) { return ks.size() == 1 ? 0 : first + i; };
    const auto running = curve.running_sums(count, steps_of(shape, shape.blocks));
    SecretVector<Summand> terms(count);
    for (u64 step = shape.spacing; step-- > 0;) {
      running->twice(1);
      for (u64 block = 0; block < shape.blocks; ++block) {
        i64 digit = 0;
        for (u64 i = 0; i < count; ++i) {
          if (i == 0 || ks.size() > 1) digit = comb(i)->digit(ks, scalar(i), block, step);
          terms[i] = comb(i)->summand(digit, block);
        }
        running->add(terms);
      }
    }
    for (u64 i = 0; i < count; ++i) terms[i] = comb(i)->correction(ks, scalar(i));
    running->add(terms);
    const lanes::OuterPoints own = curve.some(sums, first, count);
    const lanes::PointRows before = curve.rows_of(own);
    for (u64 i = 0; i < count; ++i) terms[i] = {before[i]};
    running->add(terms);
    running->finish(own, true);
  });
}

void LaneComb::shares_of_multiple(const ScalarList& ks, u64 i, lanes::OuterPoints shares) const {
  const u64 count = curve_->lanes();
  const auto running = curve_->running_sums(count, steps_of(shape_, ceil_div(shape_.blocks, count)));
  SecretVector<Summand> terms;
  for (u64 step = shape_.spacing; step-- > 0;) {
    running->twice(1);
    terms.clear();
    for (u64 block = 0; block < shape_.blocks; ++block) terms.push_back(summand(digit(ks, i, block, step), block));
    if (step == 0) terms.push_back(correction(ks, i));
    for (u64 first = 0; first < terms.size(); first += count)
      running->add(std::span(terms).subspan(first, std::min(count, terms.size() - first)));
  }
  running->finish(shares, false);
}

}  // namespace cryptosweep::groups
