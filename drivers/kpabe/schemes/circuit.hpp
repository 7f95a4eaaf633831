#pragma once

#include <vector>

#include "kernels/policy/policy.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::kpabe {

struct Wire {
  enum class Kind : u8 { input, product, sum };

  Kind kind;
  bool negated = false;  ///< the wire is 1 less the input or the product
  u64 attribute = 0;     ///< an input's; for a gate, that of its first operand
  u64 first = 0;         ///< a product decomposes its public row, and passes its noise on unchanged
  u64 second = 0;
};

/// An arithmetic formula f over the attributes. A key for f decrypts where f(x) = 0.
/// It depends on the policy alone, so whoever makes a key and whoever decrypts get the same one.
struct Circuit {
  static constexpr u64 max_attributes = 1024;

  /// The paper's benchmark: a balanced tree of NAND gates.
  static Circuit nand_tree(u64 attributes);
  /// A circuit that is zero exactly where the formula holds. Its ANDs and ORs become chains that start with
  /// their noisiest operand, and an AND at the very top becomes a sum.
  static Circuit of(const policy::Formula& formula);

  u64 root() const { return wires.size() - 1; }
  u64 count(Wire::Kind kind) const;
  /// The gates that are a product's first operand.
  u64 decomposed_gates() const;
  /// The value of every wire at x.
  std::vector<i32> values(const std::vector<bool>& x) const;
  /// Marks whose ciphertexts f needs at x: a product leaves its first operand out where the second is 0.
  std::vector<bool> needed(const std::vector<bool>& x) const;

  std::vector<Wire> wires;  ///< operands come before their gate
};

/// Attributes that make `circuit` zero, unless it reads one twice. With `coins` each choice is random.
/// Without, second operands are 1 where they can be, so that evaluation leaves out as little as it can.
std::vector<bool> satisfying_attributes(const Circuit& circuit, u64 attributes, const Prg* coins);

}  // namespace cryptosweep::kpabe
