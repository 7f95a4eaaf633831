#pragma once

#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::garble {

/// A *known* wire carries a bit c that the garbler knows: a constant, a bit of its message, or a
/// function of those. Its zero label is c * delta, so the evaluator's label is zero whatever c is.
/// Nothing need be sent for it, XOR with it is free, and AND with it is one half-gate.
enum class Op : u8 {
  exclusive_or,
  full_and,   ///< two rows
  half_and,   ///< one row; b is known
  known_and,  ///< no row; both are known
  known_bit,  ///< bit `bit` of the message word in slot a
  reveal,     ///< one row that decodes wire a; see revealed_bit
};

struct Gate {
  Op op;
  u8 bit;
  u32 a;
  u32 b;
  u32 out;
  bool operator==(const Gate&) const = default;
};

struct GateCounts {
  u64 xor_gates = 0;
  u64 full_ands = 0;
  u64 half_ands = 0;
  u64 known_ands = 0;
  u64 reveals = 0;

  u64 gates() const { return xor_gates + known_ands + non_xor_gates(); }
  u64 non_xor_gates() const { return full_ands + half_ands; }
  /// Rows of 16 bytes in the garbled table. Each has its own hash tweak.
  u64 rows() const { return 2 * full_ands + half_ands + reveals; }
};

/// A gate list over reusable slots, made by Builder. Slots 0 and 1 start as the constants, and
/// then come the inputs and the message. A gate may write to a slot that it reads.
struct Component {
  static constexpr u32 first_input = 2;

  u32 inputs = 0;
  u32 message = 0;
  u32 slots = first_input;
  std::vector<Gate> gates;
  std::vector<u32> outputs;
  GateCounts counts;
};

}  // namespace cryptosweep::garble
