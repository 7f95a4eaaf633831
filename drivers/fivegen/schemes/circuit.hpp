#pragma once

#include "drivers/fivegen/schemes/plaintext.hpp"
#include "kernels/garble/bristol.hpp"
#include "kernels/policy/policy.hpp"

namespace cryptosweep::fivegen {

/// C(x, y) over the integers, with public bits x and secret numbers y. Its last gate is the output.
struct Circuit {
  enum class Kind : u8 { one, input, secret, add, subtract, multiply };
  struct Gate {
    bool has_operands() const { return kind >= Kind::add; }

    Kind kind;
    u64 a = 0;  ///< a gate, or the number of an input or a secret
    u64 b = 0;
  };

  static constexpr u64 max_gates = 100'000;

  /// `leaf` gives the value of a gate without operands, and `apply` that of another from theirs.
  /// A value is dropped after its last use.
  template <class Value, class Leaf, class Apply>
  Value fold(const Leaf& leaf, const Apply& apply) const {
    std::vector<u64> last_use(gates.size());
    for (u64 i = 0; i < gates.size(); ++i)
      if (gates[i].has_operands()) last_use[gates[i].a] = last_use[gates[i].b] = i;
    std::vector<Value> values(gates.size());
    for (u64 i = 0; i < gates.size(); ++i) {
      const Gate& gate = gates[i];
      values[i] = gate.has_operands() ? apply(gate.kind, values[gate.a], values[gate.b]) : leaf(gate);
      for (const u64 operand : {gate.a, gate.b})
        if (gate.has_operands() && last_use[operand] == i) values[operand] = Value();
    }
    return std::move(values.back());
  }

  /// C(x, y) modulo `modulus`, unless that is 0.
  Integer evaluate(const Integers& x, const Integers& y, const Integer& modulus = 0) const;
  Sha256Digest fingerprint() const;

  u64 inputs = 0;
  u64 secrets = 0;
  std::vector<Gate> gates;
};

/// The sum of x_i y_i, less y_bits, which has degree one in each x_i and in y.
Circuit point_circuit(u64 bits);
/// The y that makes point_circuit zero only at `secret`.
Integers point_secrets(const std::vector<bool>& secret);

/// Variable i of the formula is secret if `is_secret[i]`. Inputs and secrets keep the variables' order.
Circuit circuit_of(const policy::Formula& formula, const std::vector<bool>& is_secret);
/// The Bristol circuit's first input is x, and the others are y. It has one output bit.
Circuit circuit_of(const garble::BristolCircuit& bristol);

}  // namespace cryptosweep::fivegen
