#pragma once

// A point's integers of any size: the user's, or else drawn from the seed. A family links cryptosweep_bigint for them.

#include <sstream>

#include "drivers/harness/experiment.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::harness {

inline Parameter numbers_parameter(std::string name, std::string help) {
  return {std::move(name), "vector", std::move(help)};
}

inline bigint::Integers numbers_of(const Params& params, const std::string& name) {
  bigint::Integers numbers;
  std::istringstream list(params.text(name));
  for (std::string text; std::getline(list, text, ',');) {
    const bool is_hex = text.starts_with("0x");
    require(numbers.emplace_back().set_str(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10) == 0, name, ": '",
            text.substr(0, 40), "' is not a number");
  }
  return numbers;
}

/// The coins of the inputs, which the plan needs as well as the run.
inline Prg input_coins(const Params& params) {
  return Prg(Backend::portable, {params.integer("seed"), 0}).derive("inputs");
}

/// The one number of a parameter, which must be below `bound`, or else one that is drawn.
inline bigint::Integer number_or_drawn(const Params& params, const std::string& name, const bigint::Integer& bound) {
  const Prg coins = input_coins(params).derive(name);
  WordStream words(coins, 0);
  const bigint::Integers given = params.has(name) ? numbers_of(params, name) : bigint::random_below(words, bound, 1);
  require(given.size() == 1 && given[0] >= 0 && given[0] < bound, name, " must be one number from 0 to ",
          bigint::Integer(bound - 1).get_str());
  return given[0];
}

}  // namespace cryptosweep::harness
