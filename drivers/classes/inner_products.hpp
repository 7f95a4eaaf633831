#pragma once

#include "drivers/classes/vector_inputs.hpp"

namespace cryptosweep::harness {

/// The function class of inner products: the key for y opens a ciphertext of x to <x, y>.
struct InnerProducts {
  using Function = vectors::Vector;
  using Message = vectors::Vector;

  static std::vector<Parameter> parameters(i64 max_length = 100'000) {
    return vector_input_parameters("inner-product", max_length, 1000);
  }

  /// A message is `packed` vectors end to end, and then has a result for each. Throws BadInput.
  explicit InnerProducts(const Params& params, u64 packed = 1)
      : shape(params.integer("length"), bound_of(params)),
        x(given_vector(params, "x")),
        y(given_vector(params, "y")),
        vectors_in_message(packed) {
    if (x) shape.x.check(*x, "x");
    if (y) shape.y.check(*y, "y");
  }

  Function function(const Run& run, u64 number) const { return given_or_drawn(y, shape.y, run.coins("y", number)); }
  Message message(const Run& run, u64 number) const {
    return given_or_drawn(x, shape.x, run.coins("x", number), vectors_in_message);
  }

  void check(Run& run, i128 result, vectors::View function, vectors::View message) const {
    run.check(vectors::format_value(result), vectors::format_value(inner_product(message, function)));
  }
  void check(Run& run, const std::vector<i128>& results, vectors::View function, vectors::View message) const {
    for (u64 i = 0; i < message.size() / terms(); ++i)
      check(run, results.at(i), function, message.subspan(i * terms(), terms()));
  }

  void vet_setup(Party& party) const { party.refuse_at_setup({"x", "y"}); }
  Function function_from(Party& party) const { return checked_vector(party.inputs({"y"}), "y", shape.y); }
  Message message_from(Party& party) const {
    return checked_vector(party.inputs({"x"}), "x", shape.x, vectors_in_message);
  }
  void tell(Party& party, i128 result) const { party.print(vectors::format_value(result)); }
  void tell(Party& party, const std::vector<i128>& results) const {
    std::string text;
    for (const i128 result : results) text += (text.empty() ? "" : ",") + vectors::format_value(result);
    party.print(text);
  }

  u64 terms() const { return shape.length(); }
  std::optional<i128> given_result() const { return x && y ? std::optional(inner_product(*x, *y)) : std::nullopt; }

  vectors::InnerProduct shape;
  std::optional<vectors::Vector> x;
  std::optional<vectors::Vector> y;
  u64 vectors_in_message;
};

}  // namespace cryptosweep::harness
