#include "drivers/fentec/schemes/span_program.hpp"

#include <algorithm>
#include <set>

#include "kernels/core/errors.hpp"

namespace cryptosweep::fentec {
namespace {

using pairing::Fr;
using policy::Formula;
using WeightedRows = std::vector<SpanProgram::Weighted>;

/// Lagrange's coefficients at zero.
pairing::Scalars interpolation_weights(const std::vector<i64>& places) {
  pairing::Scalars denominators;
  Fr product = 1;
  for (const i64 place : places) {
    product *= place;
    Fr& denominator = denominators.emplace_back(place);
    for (const i64 other : places)
      if (other != place) denominator *= other - place;
  }
  pairing::Scalars weights = pairing::inverses(denominators);
  for (Fr& weight : weights) weight *= product;
  return weights;
}

std::optional<WeightedRows> solve(const Formula& node, const std::vector<bool>& have, u64& next_row) {
  if (node.kind == Formula::Kind::attribute) {
    const u64 row = next_row++;
    return have[node.attribute] ? std::optional(WeightedRows{{row, 1}}) : std::nullopt;
  }
  std::vector<std::pair<i64, WeightedRows>> solved;
  for (u64 i = 0; i < node.children.size(); ++i)
    if (auto rows = solve(node.children[i], have, next_row)) solved.emplace_back(i + 1, std::move(*rows));
  if (solved.size() < node.needed) return std::nullopt;
  if (node.needed < node.children.size()) {
    std::ranges::stable_sort(solved, {}, [](const auto& child) { return child.second.size(); });
    solved.resize(node.needed);
    std::vector<i64> places;
    for (const auto& child : solved) places.push_back(child.first);
    const pairing::Scalars weights = interpolation_weights(places);
    for (u64 i = 0; i < solved.size(); ++i)
      for (auto& row : solved[i].second) row.weight *= weights[i];
  }
  WeightedRows all;
  for (const auto& child : solved) all.insert(all.end(), child.second.begin(), child.second.end());
  return all;
}

}  // namespace

SpanProgram::SpanProgram(std::string_view policy) : policy_(policy::parse(policy)) {
  std::vector<u64> uses(policy_.names.size());
  list_rows(policy_.formula, uses);
}

void SpanProgram::list_rows(const Formula& node, std::vector<u64>& uses) {
  require(node.kind != Formula::Kind::negation, "policy: this scheme is monotone, so it cannot take 'not'");
  if (node.kind == Formula::Kind::attribute) return rows_.push_back({node.attribute, uses[node.attribute]++});
  columns_ += node.needed - 1;
  if (node.needed < node.children.size()) multiplications_ += node.children.size() * (node.needed - 1);
  for (const Formula& child : node.children) list_rows(child, uses);
}

u64 SpanProgram::max_uses() const { return std::ranges::max(rows_, {}, &Row::use).use + 1; }

std::optional<WeightedRows> SpanProgram::reconstruction(std::span<const std::string> attributes) const {
  const std::set<std::string_view> given(attributes.begin(), attributes.end());
  std::vector<bool> have;
  for (const std::string& name : policy_.names) have.push_back(given.contains(name));
  u64 next_row = 0;
  return solve(policy_.formula, have, next_row);
}

}  // namespace cryptosweep::fentec
