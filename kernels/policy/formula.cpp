#include <algorithm>
#include <span>

#include "kernels/core/errors.hpp"
#include "kernels/policy/policy.hpp"

namespace cryptosweep::policy {
namespace {

using Kind = Formula::Kind;

/// Counts leaves as it makes them, so that a formula that explodes is refused early.
class Expansion {
 public:
  Formula of(const Formula& formula) {
    if (formula.kind == Kind::threshold) return at_least(formula.needed, formula.children);
    if (formula.kind != Kind::attribute) {
      Formula gate{formula.kind};
      for (const Formula& child : formula.children) gate.children.push_back(of(child));
      return gate;
    }
    require(++leaves_ <= max_leaves, "policy: its thresholds expand to more than ", max_leaves, " leaves");
    return formula;
  }

 private:
  Formula at_least(u64 needed, std::span<const Formula> children) {
    if (children.size() == 1) return of(children[0]);
    Formula gate{.kind = Kind::threshold, .needed = needed == children.size() ? needed : 1};
    if (needed == 1 || needed == children.size()) {
      for (const Formula& child : children) gate.children.push_back(of(child));
      return gate;
    }
    // Some come from the first half, and the rest from the second.
    const auto first = children.first(children.size() / 2);
    const auto second = children.subspan(first.size());
    for (u64 some = needed - std::min(needed, second.size()); some <= std::min(needed, first.size()); ++some)
      if (some == 0 || some == needed)
        gate.children.push_back(at_least(needed, some == 0 ? second : first));
      else
        gate.children.push_back({Kind::threshold, 0, 2, {at_least(some, first), at_least(needed - some, second)}});
    return gate;
  }

  u64 leaves_ = 0;
};

}  // namespace

bool Formula::holds(const std::vector<bool>& have) const {
  if (kind == Kind::attribute) return have.at(attribute);
  const u64 met = std::ranges::count_if(children, [&](const Formula& child) { return child.holds(have); });
  return kind == Kind::negation ? met == 0 : kind == Kind::parity ? met % 2 == 1 : met >= needed;
}

u64 Formula::leaves() const {
  u64 count = kind == Kind::attribute ? 1 : 0;
  for (const Formula& child : children) count += child.leaves();
  return count;
}

Formula without_thresholds(const Formula& formula) { return Expansion().of(formula); }

}  // namespace cryptosweep::policy
