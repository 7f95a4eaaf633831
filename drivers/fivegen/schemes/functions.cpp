#include "drivers/fivegen/schemes/functions.hpp"

#include <algorithm>
#include <functional>

namespace cryptosweep::fivegen {
namespace {

/// A layered machine that reads one digit of each input in a round. A negative state has decided.
struct Machine {
  std::vector<std::string> positions;
  /// Whether every second round runs backwards, so that neighbouring reads of one input make one step.
  bool turns_back;
  /// The transition from `state`, on the digit that `position` has at index `turn` of a round.
  std::function<i64(i64 state, u64 turn, u64 position, i64 digit)> next;
  std::function<std::string(i64 state)> output;
};

std::string negative_is_one(i64 state) { return state < 0 ? "1" : "0"; }

Program program_of(const Machine& machine, u64 base, u64 rounds) {
  require(base >= 2 && base <= max_base && rounds >= 1, "the base must be from 2 to ", max_base);
  const u64 inputs = machine.positions.size();
  const auto position_at = [&](u64 read) {
    return machine.turns_back && read / inputs % 2 == 1 ? inputs - 1 - read % inputs : read % inputs;
  };
  Program program{.positions = machine.positions, .steps = {}, .outputs = {}};
  std::vector<i64> states{0};
  for (u64 read = 0, reads = 0; read < rounds * inputs; read += reads) {
    reads = read + 1 < rounds * inputs && position_at(read + 1) == position_at(read) ? 2 : 1;
    const u64 symbols = reads == 1 ? base : base * base;
    Program::Step step{position_at(read), states.size(), 0, std::vector<std::string>(symbols),
                       std::vector<Program::Matrix>(symbols)};
    std::vector<i64> reached;
    for (u32 row = 0; row < states.size(); ++row)
      for (u64 symbol = 0; symbol < symbols; ++symbol) {
        i64 state = states[row];
        for (u64 i = 0; i < reads; ++i) {
          const u64 digit = i + 1 < reads ? symbol / base : symbol % base;
          if (row == 0)
            for (u64 bit = std::bit_width(base - 1); bit-- > 0;) step.symbols[symbol] += "01"[digit >> bit & 1];
          state = machine.next(state, (read + i) % inputs, step.position, static_cast<i64>(digit));
        }
        const auto column = static_cast<u32>(std::ranges::find(reached, state) - reached.begin());
        if (column == reached.size()) reached.push_back(state);
        step.matrices[symbol].push_back({row, column, 1});
      }
    states = std::move(reached);
    step.columns = states.size();
    program.steps.push_back(std::move(step));
  }
  std::ranges::transform(states, std::back_inserter(program.outputs), machine.output);
  return program;
}

}  // namespace

u64 digits_for(const Integer& values, u64 base) {
  u64 digits = 1;
  for (Integer covered = base; covered < values; covered *= base) ++digits;
  return digits;
}

Program comparison(u64 base, u64 digits, Variant variant) {
  constexpr i64 less = -1;
  constexpr i64 greater = -2;
  const auto next = [](i64 state, u64 turn, u64 position, i64 digit) -> i64 {
    if (state < 0) return state;
    if (turn == 0) return digit;
    return state == digit ? 0 : (state < digit) == (position == 1) ? less : greater;
  };
  const auto output = [](i64 state) { return state == less ? "<" : state == greater ? ">" : "="; };
  return program_of({{"x", "y"}, variant == Variant::dc, next, output}, base, digits);
}

Program three_dnf(u64 base, u64 digits) {
  require(std::has_single_bit(base), "the base must be a power of two, not ", base);
  const auto next = [](i64 state, u64 turn, u64, i64 digit) -> i64 {
    if (state < 0) return state;
    return turn == 0 ? digit : turn == 1 ? state & digit : (state & digit) != 0 ? -1 : 0;
  };
  return program_of({{"x", "y", "z"}, true, next, negative_is_one}, base, digits);
}

Program point_function(u64 base, std::span<const u64> secret) {
  require(!secret.empty() && std::ranges::max(secret) < base, "a secret has digits below its base");
  std::vector<std::string> positions;
  for (u64 i = 0; i < secret.size(); ++i) positions.push_back(std::to_string(i));
  const auto next = [&](i64 state, u64 turn, u64, i64 digit) -> i64 {
    return state < 0 || std::cmp_not_equal(digit, secret[turn]) ? -1 : 0;
  };
  const Program both = program_of({positions, false, next, negative_is_one}, base, 1);
  return both.with_columns(std::array<u64, 1>{both.outputs[0] == "1" ? 0U : 1U});
}

}  // namespace cryptosweep::fivegen
