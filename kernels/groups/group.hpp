#pragma once

// What this folder's algorithms ask of a group. Every group is written additively here, and is cheap to copy.

#include <bit>
#include <concepts>
#include <optional>
#include <span>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::groups {

/// A number, from its lowest word up.
using Words = std::span<const u64>;

template <class G>
concept Group = requires(const G& group, typename G::Element& out, const typename G::Element& a,
                         const typename G::Scalar& k, std::span<typename G::Element> many) {
  { G::negation_is_free } -> std::convertible_to<bool>;
  { group.zero() } -> std::convertible_to<typename G::Element>;
  group.add(out, a, a);  // `out` may be an operand
  group.twice(out, a);
  { group.negated(a) } -> std::same_as<typename G::Element>;
  { group.equal(a, a) } -> std::same_as<bool>;
  group.normalize(many);  // to the form that is quickest to add, with one inversion for all
  // The fingerprint of a normalized element, which is the same for its negative if negation is free.
  { group.fingerprint(a) } -> std::same_as<u64>;
  { group.multiple(a, k) } -> std::same_as<typename G::Element>;
  { group.multiple_cost(a, u64{}) } -> std::same_as<double>;  // in additions, for a scalar of so many bits
  Words(group.words_of(k));                                   // of a scalar that is not negative
};

inline u64 bit_length(Words words) {
  while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  return words.empty() ? 0 : 64 * (words.size() - 1) + std::bit_width(words.back());
}

inline u64 bit_of(Words words, u64 index) {
  return index / 64 < words.size() ? words[index / 64] >> index % 64 & 1 : 0;
}

/// A sum that spends nothing on the zero that it starts from.
template <class G>
class Sum {
  using Element = typename G::Element;

 public:
  explicit Sum(const G& group) : group_(&group) {}

  void add(const Element& term) { value_ ? group_->add(*value_, *value_, term) : void(value_ = term); }
  void add(const Sum& other) {
    if (other.value_) add(*other.value_);
  }
  void twice() {
    if (value_) group_->twice(*value_, *value_);
  }
  bool is_empty() const { return !value_; }
  Element take() { return value_ ? std::move(*value_) : group_->zero(); }

 private:
  const G* group_;
  std::optional<Element> value_;
};

}  // namespace cryptosweep::groups
