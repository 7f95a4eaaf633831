#pragma once

#include <memory>

#include "kernels/groups/comb.hpp"
#include "kernels/groups/sums.hpp"

namespace cryptosweep::groups {

/// Entries of the table of a generator, and of an element of a public key.
inline constexpr u64 generator_entries = 1 << 13;
inline constexpr u64 key_entries = 1 << 10;

/// An element with a table for fixed-base multiplication. Until it is prepared, each call builds what pays for that
/// call alone.
template <Group G>
class FixedBase {
 public:
  using Element = typename G::Element;
  using Scalar = typename G::Scalar;

  FixedBase() = default;
  FixedBase(const G& group, Element value) : group_(group), value_(std::move(value)) {}

  const Element& value() const { return value_; }
  bool is_prepared() const { return table_ != nullptr; }

  /// Builds a table for scalars of up to `bits` bits, unless the group's own method is quicker.
  void prepare(u64 bits, u64 max_entries);

  /// k times the element, for a k that is not negative.
  Element times(const Scalar& k) const;

  /// The multiple for each scalar, normalized.
  std::vector<Element> times_each(std::span<const Scalar> ks) const;

 private:
  std::shared_ptr<const Comb<G>> table_for(u64 bits, double uses, u64 max_entries) const {
    const CombShape shape = CombShape::best(bits, uses, max_entries);
    if (shape.cost(uses) >= uses * group_.multiple_cost(value_, bits)) return nullptr;
    return std::make_shared<const Comb<G>>(group_, value_, shape);
  }

  Element times(const Scalar& k, const Comb<G>* table) const {
    const auto words = group_.words_of(k);
    return table != nullptr && bit_length(words) <= table->bits() ? table->times(words) : group_.multiple(value_, k);
  }

  G group_;
  Element value_;
  std::shared_ptr<const Comb<G>> table_;
};

// Outside the class, because `extern template` does not hold back an inline function.
template <Group G>
void FixedBase<G>::prepare(u64 bits, u64 max_entries) {
  table_ = table_for(bits, 1e6, max_entries);
}

template <Group G>
typename G::Element FixedBase<G>::times(const Scalar& k) const {
  return times(k, table_.get());
}

template <Group G>
std::vector<typename G::Element> FixedBase<G>::times_each(std::span<const Scalar> ks) const {
  u64 bits = 0;
  for (const Scalar& k : ks) bits = std::max(bits, bit_length(group_.words_of(k)));
  const auto table = table_ ? table_ : table_for(bits, static_cast<double>(ks.size()), generator_entries);
  std::vector<Element> multiples(ks.size());
  parallel_for(ks.size(), [&](u64 i) { multiples[i] = times(ks[i], table.get()); });
  group_.normalize(multiples);
  return multiples;
}

template <Group G>
using FixedBases = std::vector<FixedBase<G>>;

template <Group G>
FixedBases<G> bases_of(const G& group, std::span<const typename G::Element> elements) {
  FixedBases<G> bases;
  for (const auto& element : elements) bases.emplace_back(group, element);
  return bases;
}

/// The table size for each base, which is smaller where there are so many bases that memory would suffer.
inline u64 entries_for_each(u64 bases) { return std::clamp<u64>((1 << 19) / (bases + 1), 32, key_entries); }

template <Group G>
void prepare_each(FixedBases<G>& bases, u64 bits) {
  const u64 entries = entries_for_each(bases.size());
  parallel_for(bases.size(), [&](u64 i) { bases[i].prepare(bits, entries); });
}

/// Every base times the one scalar. Not normalized.
template <Group G>
std::vector<typename G::Element> each_times(const G& group, std::type_identity_t<std::span<const FixedBase<G>>> bases,
                                            const typename G::Scalar& k) {
  std::vector<typename G::Element> multiples(bases.size());
  if constexpr (requires { group.multiply_each(std::span(multiples), k); })
    if (!bases.empty() && !bases.back().is_prepared()) {
      std::ranges::transform(bases, multiples.begin(), &FixedBase<G>::value);
      group.multiply_each(multiples, k);
      return multiples;
    }
  parallel_for(bases.size(), [&](u64 i) { multiples[i] = bases[i].times(k); });
  return multiples;
}

/// elements[i] += factors[i] * base, for small signed factors.
template <Group G>
void add_short_multiples(const G& group, std::span<typename G::Element> elements, const typename G::Element& base,
                         std::span<const i64> factors) {
  require(elements.size() == factors.size(), "there are ", elements.size(), " elements and ", factors.size(),
          " factors");
  u64 sizes = 0;
  for (const i64 factor : factors) sizes |= magnitude(factor);
  const auto shape = CombShape::best(std::bit_width(sizes), static_cast<double>(factors.size()) / 2, key_entries);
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

  G group;
};

}  // namespace cryptosweep::groups
