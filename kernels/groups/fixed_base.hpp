#pragma once

#include <memory>

#include "kernels/groups/lane_comb.hpp"
#include "kernels/groups/sums.hpp"
#include "kernels/lanes/multiples.hpp"

namespace cryptosweep::groups {

/// The tables of a generator, and of an element of a public key.
inline constexpr TablePlan generator_table{.uses = 1000, .max_entries = 1 << 13};
inline constexpr TablePlan key_table{.uses = 100, .max_entries = 1 << 10};

/// An element with a table for fixed-base multiplication. Until it is prepared, each call builds what pays for that
/// call alone. Scalars are not negative.
template <Group G>
class FixedBase {
 public:
  using Element = typename G::Element;
  using Scalar = typename G::Scalar;

  FixedBase() = default;
  FixedBase(const G& group, Element value) : group_(group), value_(std::move(value)) {}

  const Element& value() const { return value_; }
  bool is_prepared() const { return table_ != nullptr || lane_table_ != nullptr; }

  /// Builds a table for scalars of up to `bits` bits, if the plan's uses repay it.
  void prepare(u64 bits, const TablePlan& plan) { prepare_each({this, 1}, bits, plan); }
  /// The same for bases that are used together.
  static void prepare_each(std::span<FixedBase> bases, u64 bits, const TablePlan& plan);

  /// k times the element.
  Element times(const Scalar& k) const;
  /// The multiple for each scalar, normalized.
  std::vector<Element> times_each(std::span<const Scalar> ks) const;
  /// sums[i] += ks[i] times the element, normalized.
  void add_multiples(std::span<Element> sums, std::span<const Scalar> ks) const;
  /// sums[i] += ks[i] times bases[i], normalized. One base, or one scalar, may stand for all. No table is built.
  static void add_multiples(std::span<Element> sums, std::span<const FixedBase> bases, std::span<const Scalar> ks);

 private:
  static void add_one_by_one(std::span<Element> sums, std::span<const FixedBase> bases, std::span<const Scalar> ks);
  /// Does add_multiples as one batch in lanes, if that is quicker.
  static bool added_in_lanes(std::span<Element> sums, std::span<const FixedBase> bases, std::span<const Scalar> ks);

  G group_;
  Element value_;
  std::shared_ptr<const Comb<G>> table_;
  std::shared_ptr<const LaneComb> lane_table_;
};

// Outside the class, because `extern template` does not hold back an inline function.
template <Group G>
void FixedBase<G>::prepare_each(std::span<FixedBase> bases, u64 bits, const TablePlan& plan) {
  if (bases.empty()) return;
  for (FixedBase& base : bases) base.table_ = nullptr, base.lane_table_ = nullptr;
  if constexpr (HasLanes<G>)
    if (const lanes::BatchCurve* const curve = bases[0].group_.batch_curve();
        LaneComb::suits(curve, bases.size() * plan.at_once)) {
      const auto shape = LaneComb::planned(*curve, bases.size(), bits, plan);
      if (!shape) return;
      SecretVector<Element> values(bases.size());
      std::ranges::transform(bases, values.begin(), &FixedBase::value);
      std::vector<LaneComb> combs = LaneComb::of_each(*curve, lanes::outer(values), *shape);
      for (u64 i = 0; i < bases.size(); ++i) bases[i].lane_table_ = std::make_shared<LaneComb>(std::move(combs[i]));
      return;
    }
  const auto uses = static_cast<double>(plan.uses * plan.at_once);
  const CombShape shape = CombShape::best(bits, uses, plan.max_entries);
  parallel_for(bases.size(), [&](u64 i) {
    FixedBase& base = bases[i];
    if (shape.cost(uses) < uses * base.group_.multiple_cost(base.value_, bits))
      base.table_ = std::make_shared<Comb<G>>(base.group_, base.value_, shape);
  });
}

template <Group G>
typename G::Element FixedBase<G>::times(const Scalar& k) const {
  const auto words = group_.words_of(k);
  if (table_ && bit_length(words) <= table_->bits()) return table_->times(words);
  if constexpr (HasLanes<G>)
    if (lane_table_ && bit_length(words) <= lane_table_->shape().bits()) {
      SecretVector<Element> shares(lane_table_->curve().lanes());
      lane_table_->shares_of_multiple(scalar_list(group_, {&k, 1}), 0, lanes::outer(shares));
      for (u64 i = 1; i < shares.size(); ++i) group_.add(shares[0], shares[0], shares[i]);
      return shares[0];
    }
  return group_.multiple(value_, k);
}

template <Group G>
std::vector<typename G::Element> FixedBase<G>::times_each(std::span<const Scalar> ks) const {
  std::vector<Element> multiples(ks.size(), group_.zero());
  add_multiples(multiples, ks);
  return multiples;
}

template <Group G>
void FixedBase<G>::add_multiples(std::span<Element> sums, std::span<const Scalar> ks) const {
  require(sums.size() == ks.size(), "there are ", sums.size(), " elements and ", ks.size(), " scalars");
  if constexpr (requires { G::own_table_batch; })
    if (!is_prepared() && ks.size() < G::own_table_batch && group_.has_own_table(value_))
      return add_one_by_one(sums, {this, 1}, ks);
  FixedBase base = *this;
  if (!is_prepared() && ks.size() > 1) {
    u64 bits = 0;
    for (const Scalar& k : ks) bits = std::max(bits, bit_length(group_.words_of(k)));
    base.prepare(bits, {.uses = 1, .max_entries = generator_table.max_entries, .at_once = ks.size()});
  }
  add_multiples(sums, {&base, 1}, ks);
}

template <Group G>
void FixedBase<G>::add_multiples(std::span<Element> sums, std::span<const FixedBase> bases,
                                 std::span<const Scalar> ks) {
  for (const u64 count : {bases.size(), ks.size()})
    require(count == 1 || count == sums.size(), "there are ", count, " bases or scalars for ", sums.size(), " sums");
  if (!sums.empty() && !added_in_lanes(sums, bases, ks)) add_one_by_one(sums, bases, ks);
}

template <Group G>
void FixedBase<G>::add_one_by_one(std::span<Element> sums, std::span<const FixedBase> bases,
                                  std::span<const Scalar> ks) {
  const G& group = bases[0].group_;
  parallel_for(sums.size(), [&](u64 i) {
    const Element multiple = bases[bases.size() == 1 ? 0 : i].times(ks[ks.size() == 1 ? 0 : i]);
    group.add(sums[i], sums[i], multiple);
  });
  group.normalize(sums);
}

template <Group G>
bool FixedBase<G>::added_in_lanes([[maybe_unused]] std::span<Element> sums,
                                  [[maybe_unused]] std::span<const FixedBase> bases,
                                  [[maybe_unused]] std::span<const Scalar> ks) {
  if constexpr (HasLanes<G>) {
    const G& group = bases[0].group_;
    const LaneComb* const first = bases[0].lane_table_.get();
    const auto is_like_first = [&](const FixedBase& base) {
      return base.lane_table_ && base.lane_table_->shape() == first->shape() &&
             &base.lane_table_->curve() == &first->curve();
    };
    const lanes::ScalarList list = scalar_list(group, ks);
    if (std::ranges::all_of(bases, is_like_first) && list.bits() <= first->shape().bits()) {
      if (sums.size() < first->curve().lanes()) return false;
      std::vector<const LaneComb*> combs;
      for (const FixedBase& base : bases) combs.push_back(base.lane_table_.get());
      LaneComb::add_multiples(combs, list, lanes::outer(sums));
      return true;
    }
    const lanes::BatchCurve* const curve = group.batch_curve();
    if (std::ranges::all_of(bases, &FixedBase::is_prepared) || !lanes::multiples_pay(curve, sums.size())) return false;
    SecretVector<Element> multiples(sums.size(), bases[0].value_);
    std::ranges::transform(bases, multiples.begin(), &FixedBase::value);
    lanes::multiply_each(*curve, lanes::outer(multiples), list);
    for (u64 i = 0; i < sums.size(); ++i) group.add(sums[i], sums[i], multiples[i]);
    group.normalize(sums);
    return true;
  }
  return false;
}

template <Group G>
using FixedBases = std::vector<FixedBase<G>>;

template <Group G>
FixedBases<G> bases_of(const G& group, std::span<const typename G::Element> elements) {
  FixedBases<G> bases;
  for (const auto& element : elements) bases.emplace_back(group, element);
  return bases;
}

/// The most entries for each base of a key, which are fewer where there are so many bases that memory would suffer.
inline u64 entries_for_each(u64 bases) { return std::clamp<u64>((1 << 19) / (bases + 1), 32, key_table.max_entries); }

template <Group G>
void prepare_each(FixedBases<G>& bases, u64 bits) {
  FixedBase<G>::prepare_each(bases, bits, {.uses = key_table.uses, .max_entries = entries_for_each(bases.size())});
}

/// Every base times the one scalar, normalized.
template <Group G>
std::vector<typename G::Element> each_times(const G& group, std::type_identity_t<std::span<const FixedBase<G>>> bases,
                                            const typename G::Scalar& k) {
  std::vector<typename G::Element> multiples(bases.size(), group.zero());
  FixedBase<G>::add_multiples(multiples, bases, {&k, 1});
  return multiples;
}

/// elements[i] += factors[i] * base, for small signed factors. Not normalized.
template <Group G>
void add_short_multiples(const G& group, std::span<typename G::Element> elements, const typename G::Element& base,
                         std::span<const i64> factors) {
  require(elements.size() == factors.size(), "there are ", elements.size(), " elements and ", factors.size(),
          " factors");
  if constexpr (HasLanes<G>)
    if (const lanes::BatchCurve* const curve = group.batch_curve(); lanes::short_sums_pay(curve, elements.size())) {
      const lanes::ScalarList list(factors);
      const TablePlan plan{.uses = 1, .max_entries = generator_table.max_entries, .at_once = list.size()};
      if (const auto shape = LaneComb::planned(*curve, 1, list.bits(), plan)) {
        const auto combs = LaneComb::of_each(*curve, lanes::outer(std::span(&base, 1)), *shape);
        return LaneComb::add_multiples(std::array{combs.data()}, list, lanes::outer(elements));
      }
    }
  u64 sizes = 0;
  for (const i64 factor : factors) sizes |= magnitude(factor);
  const auto shape =
      CombShape::best(std::bit_width(sizes), static_cast<double>(factors.size()) / 2, key_table.max_entries);
  const Comb<G> positive(group, base, shape);
  std::optional<Comb<G>> negative;
  if (!G::negation_is_free && std::ranges::any_of(factors, [](i64 factor) { return factor < 0; }))
    negative.emplace(group, group.negated(base), shape);
  parallel_for(factors.size(), [&](u64 i) {
    const u64 size = magnitude(factors[i]);
    const auto multiple = (factors[i] < 0 && negative ? *negative : positive).times({&size, 1});
    group.add(elements[i], elements[i], factors[i] < 0 && !negative ? group.negated(multiple) : multiple);
  });
}

/// The Codec of a FixedBase, from that of its group. Tables are not stored.
template <Group G>
struct FixedBaseCodec {
  u64 bytes() const { return group.bytes(); }
  void encode(const FixedBase<G>& base, u8* out) const { group.encode(base.value(), out); }
  FixedBase<G> decode(const u8* in) const { return {group, group.decode(in)}; }
  void decode_each(const u8* in, std::span<FixedBase<G>> bases) const
    requires requires(G codec, std::span<typename G::Element> elements) { codec.decode_each(in, elements); }
  {
    std::vector<typename G::Element> elements(bases.size());
    group.decode_each(in, elements);
    for (u64 i = 0; i < bases.size(); ++i) bases[i] = {group, std::move(elements[i])};
  }

  G group;
};

}  // namespace cryptosweep::groups
