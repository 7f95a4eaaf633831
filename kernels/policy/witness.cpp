#include "kernels/policy/witness.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/core/errors.hpp"

namespace cryptosweep::policy {
namespace {

using Names = std::vector<std::string>;

/// How many leaves would have to change for the formula to be `wanted`.
u64 distance(const Formula& formula, const std::vector<bool>& have, bool wanted) {
  if (formula.kind == Formula::Kind::attribute) return have[formula.attribute] == wanted ? 0 : 1;
  if (formula.kind == Formula::Kind::negation) return distance(formula.children[0], have, !wanted);
  std::vector<u64> each;
  for (const Formula& child : formula.children) each.push_back(distance(child, have, wanted));
  const auto enough = each.begin() + static_cast<i64>(wanted ? formula.needed : each.size() + 1 - formula.needed);
  std::ranges::nth_element(each, enough);
  return std::accumulate(each.begin(), enough, u64{0});
}

/// A comparison's answer changes only at the ends of its intervals.
std::vector<u64> values_to_try(const ComparedNumber& number) {
  std::vector<u64> values;
  const auto add = [&](u64 value) {
    if (value <= number.scale.maximum() && std::ranges::count(values, value) == 0) values.push_back(value);
  };
  for (const auto& [first, last] : number.intervals)
    for (const u64 value : {first, last, first - 1, last + 1}) add(value);
  return values;
}

/// A name or a number, with the attributes of each way to have it or to lack it.
struct Choice {
  std::vector<Names> options;
  u64 chosen = 0;
};

std::vector<Choice> choices_of(const Vocabulary& vocabulary) {
  std::vector<Choice> choices;
  for (const auto& [name, number] : vocabulary.numbers) {
    Choice& choice = choices.emplace_back();
    for (const u64 value : values_to_try(number)) choice.options.push_back(bit_attributes(name, number.scale, value));
    choice.options.emplace_back();
  }
  for (const std::string& name : vocabulary.names) choices.push_back({{Names{name}, Names{}}});
  return choices;
}

}  // namespace

std::vector<std::string> witness(const Policy& policy, const Vocabulary& vocabulary) {
  std::map<std::string_view, u64> indices;
  for (const std::string& name : policy.names) indices.emplace(name, indices.size());
  std::vector<bool> have(policy.names.size());
  const auto choose = [&](Choice& choice, u64 option) {
    for (const bool is_present : {false, true})
      for (const std::string& name : choice.options[is_present ? option : choice.chosen])
        if (const auto place = indices.find(name); place != indices.end()) have[place->second] = is_present;
    choice.chosen = option;
  };
  std::vector<Choice> choices = choices_of(vocabulary);
  for (Choice& choice : choices) choose(choice, 0);
  u64 nearest = distance(policy.formula, have, true);
  for (u64 pass = 0; pass < 2; ++pass)
    for (Choice& choice : choices)
      for (u64 option = 0; option < choice.options.size() && nearest > 0; ++option) {
        const u64 before = choice.chosen;
        if (option == before) continue;
        choose(choice, option);
        const u64 now = distance(policy.formula, have, true);
        if (now >= nearest) choose(choice, before);
        nearest = std::min(nearest, now);
      }
  require(nearest == 0, "found no attributes that satisfy the policy; give have");
  Names attributes;
  for (const Choice& choice : choices) std::ranges::copy(choice.options[choice.chosen], std::back_inserter(attributes));
  return attributes;
}

}  // namespace cryptosweep::policy
