#pragma once

#include "drivers/classes/vector_inputs.hpp"

namespace cryptosweep::harness {

/// The function class of quadratic forms: the key for a matrix F opens a ciphertext of (x, y) to x^T F y.
struct QuadraticForms {
  using Function = vectors::Vector;  ///< row by row
  using Message = vectors::VectorPair;

  static std::vector<Parameter> parameters() {
    std::vector<Parameter> all = vector_input_parameters("quadratic", 1024, 100);
    all.back().help = "the message's second vector, which may have another length than x; else drawn likewise";
    all.push_back({"matrix", "vector", "the function F, row by row, for the result x^T F y; else drawn likewise"});
    return all;
  }

  /// Throws BadInput.
  explicit QuadraticForms(const Params& params)
      : x(given_vector(params, "x")),
        y(given_vector(params, "y")),
        matrix(given_vector(params, "matrix")),
        shape(params.integer("length"), y ? y->size() : params.integer("length"), bound_of(params), bound_of(params)) {
    if (x) shape.x.check(*x, "x");
    if (y) shape.y.check(*y, "y");
    if (matrix) shape.matrix.check(*matrix, "matrix");
    require(shape.result_bound() < i128{1} << 100, "results pass 2^100; lower bound or length");
  }

  Function function(const Run& run, u64 number) const {
    return given_or_drawn(matrix, shape.matrix, run.coins("matrix", number));
  }
  Message message(const Run& run, u64 number) const {
    return {given_or_drawn(x, shape.x, run.coins("x", number)), given_or_drawn(y, shape.y, run.coins("y", number))};
  }
  void check(Run& run, i128 result, vectors::View f, const Message& message) const {
    run.check(vectors::format_value(result), vectors::format_value(value_of(f, message)));
  }

  /// No other parameter gives the length of y, so setup takes a y and records only that.
  void vet_setup(Party& party) const {
    party.refuse_at_setup({"x", "matrix"});
    if (!y) return;
    std::string zeros = "0";
    for (u64 i = 1; i < shape.y.length; ++i) zeros += ",0";
    party.record("y", zeros);
  }
  Function function_from(Party& party) const {
    return checked_vector(party.inputs({"matrix"}), "matrix", shape.matrix);
  }
  Message message_from(Party& party) const {
    const Params inputs = party.inputs({"x", "y"});
    return {checked_vector(inputs, "x", shape.x), checked_vector(inputs, "y", shape.y)};
  }
  void tell(Party& party, i128 result) const { party.print(vectors::format_value(result)); }

  u64 terms() const { return shape.matrix.length; }
  std::optional<i128> given_result() const {
    return x && y && matrix ? std::optional(value_of(*matrix, {*x, *y})) : std::nullopt;
  }

  static i128 value_of(vectors::View f, const Message& message) {
    const u64 columns = message.y.size();
    i128 sum = 0;
    for (u64 i = 0; i < message.x.size(); ++i)
      sum += message.x[i] * inner_product(f.subspan(i * columns, columns), message.y);
    return sum;
  }

  std::optional<vectors::Vector> x;
  std::optional<vectors::Vector> y;
  std::optional<vectors::Vector> matrix;
  vectors::QuadraticForm shape;
};

}  // namespace cryptosweep::harness
