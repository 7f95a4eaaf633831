#pragma once

#include "drivers/classes/numbers.hpp"
#include "drivers/harness/party.hpp"
#include "drivers/harness/scheme.hpp"

namespace cryptosweep::harness {

/// The function class of order-revealing encryption. The "key" for y is a ciphertext of y, and with one of x it shows
/// how x compares with y.
struct Comparisons {
  using Function = u64;
  using Message = u64;

  /// The parameters x and y. The experiment declares `domain`, which they are below.
  static std::vector<Parameter> parameters() {
    return {numbers_parameter("x", "an input; drawn unless given"), numbers_parameter("y", "the other")};
  }

  /// Throws BadInput.
  explicit Comparisons(const Params& params)
      : x(number_or_drawn(params, "x", params.integer("domain")).get_ui()),
        y(number_or_drawn(params, "y", params.integer("domain")).get_ui()) {}

  Function function(const Run&, u64) const { return y; }
  Message message(const Run&, u64) const { return x; }
  /// All three answers, once.
  std::vector<Trial<Function, Message>> trials(const Run&, u64 repeat) const {
    if (repeat > 0) return {};
    const u64 neighbour = x == 0 ? 1 : x - 1;
    return {{x, std::nullopt}, {neighbour, std::nullopt}, {x, neighbour}};
  }
  void check(Run& run, const std::string& order, u64 right, u64 left) const { run.check(order, order_of(left, right)); }

  void vet_setup(Party& party) const { party.refuse_at_setup({"x", "y"}); }
  Function function_from(Party& party) const { return value_from(party, "y"); }
  Message message_from(Party& party) const { return value_from(party, "x"); }
  void tell(Party& party, const std::string& order) const { party.print(order); }

  static u64 value_from(const Party& party, const std::string& name) {
    const Params inputs = party.inputs({name});
    return number_or_drawn(inputs, name, inputs.integer("domain")).get_ui();
  }

  static std::string order_of(u64 left, u64 right) {
    if (left == right) return "=";
    return left < right ? "<" : ">";
  }

  u64 x;
  u64 y;
};

}  // namespace cryptosweep::harness
