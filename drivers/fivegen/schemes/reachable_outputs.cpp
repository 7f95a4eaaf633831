#include "drivers/fivegen/schemes/reachable_outputs.hpp"

#include <algorithm>
#include <set>

namespace cryptosweep::fivegen {
namespace {

using Row = Program::Row;
using Fixed = std::span<const std::optional<u64>>;

/// Layer by layer, merging the inputs that have the same product so far and the same digits to read again.
ReachableOutputs search(const Program& program, Fixed fixed) {
  using State = std::pair<Row, std::map<u64, u64>>;
  const u64 steps = program.steps.size();
  std::vector<u64> last_read(program.positions.size());
  for (u64 j = 0; j < steps; ++j) last_read[program.steps[j].position] = j;
  const u64 to_read_again = std::min(steps - last_read.size(), last_read.size());
  const u64 max_probes = std::clamp((u64{1} << 21) / (steps * (1 + to_read_again + steps / 64)), u64{2}, u64{4096});

  ReachableOutputs found;
  std::map<State, Outcome> layer{{{{{0, 1}}, {}}, {{}, 1}}};
  for (u64 j = 0; j < steps; ++j) {
    const Program::Step& step = program.steps[j];
    std::map<State, Outcome> next;
    std::set<Row> rows;
    for (const auto& [state, outcome] : layer) {
      u64 first = 0;
      u64 last = step.symbols.size() - 1;
      if (!fixed.empty()) std::tie(first, last) = std::pair(fixed[j].value_or(first), fixed[j].value_or(last));
      if (state.second.contains(step.position)) first = last = state.second.at(step.position);
      for (u64 digit = first; digit <= last; ++digit) {
        State reached{times(state.first, step.matrices[digit]), state.second};
        reached.second[step.position] = digit;
        if (last_read[step.position] == j) reached.second.erase(step.position);
        // A state machine has a product for each column, and a zero one.
        const bool is_new_product = rows.size() <= step.columns && rows.insert(reached.first).second;
        if (const auto known = next.find(reached); known != next.end())
          known->second.inputs += outcome.inputs;
        else if (is_new_product || next.size() < max_probes)
          next.emplace(std::move(reached), outcome).first->second.example.push_back(digit);
        else
          found.is_complete = false;
      }
    }
    layer = std::move(next);
  }
  for (auto& [state, outcome] : layer) {
    Outcome& same = found.outcomes[pattern_of(state.first, program.outputs.size())];
    same = {std::move(outcome.example), same.inputs + outcome.inputs};
  }
  return found;
}

/// Random inputs, from those whose digits are all the least to those whose digits are all the greatest.
void probe(const Program& program, Fixed fixed, ReachableOutputs& found) {
  constexpr u64 probes = 64;
  const Prg coins(Backend::portable, {});
  for (u64 bias = 0; bias <= probes; ++bias) {
    const std::vector<u64> draws = coins.uniform(bias, program.positions.size(), probes);
    Program::Input input;
    for (const Program::Step& step : program.steps) {
      const u64 digit = (bias + draws[step.position]) * step.symbols.size() / (2 * probes);
      input.push_back(fixed.empty() ? digit : fixed[input.size()].value_or(digit));
    }
    found.outcomes.try_emplace(program.evaluate(input), input, 1);
  }
}

}  // namespace

ReachableOutputs reachable_outputs(const Program& program, Fixed fixed) {
  ReachableOutputs found = search(program, fixed);
  if (!found.is_complete) probe(program, fixed, found);
  return found;
}

}  // namespace cryptosweep::fivegen
