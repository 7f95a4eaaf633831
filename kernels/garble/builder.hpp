#pragma once

#include <span>

#include "kernels/garble/component.hpp"

namespace cryptosweep::garble {

enum class Wire : u32 { zero, one };
/// A number, lowest bit first.
using Wires = std::vector<Wire>;

/// Makes a Component gate by gate. It never sees a message, so no gate list can depend on one.
class Builder {
 public:
  enum class Style : u8 {
    /// The message is 64-bit words that only the garbler has. Public constants are folded, and unused gates dropped.
    lean,
    /// The message is one labelled wire a bit, and every gate asked for is garbled in full.
    literal,
  };

  Builder(Style style, u32 inputs, u32 message_slots);

  Wire input(u32 index) const;
  Wires inputs(u32 first, u32 count) const;
  /// Bit `index` of the message; in the lean style there are 64 to a slot.
  Wire message_bit(u64 index);
  Wires message_bits(u64 first, u32 count);

  Wire exclusive_or(Wire a, Wire b);
  Wire conjunction(Wire a, Wire b);
  Wire negation(Wire a) { return exclusive_or(a, Wire::one); }
  /// Lets the evaluator read these wires. The results can only be outputs.
  Wires reveal(std::span<const Wire> wires);

  /// Puts independent ANDs next to each other, for a component that runs as one lane:
  /// the processor then has several in flight. It costs more live slots.
  void order_by_depth();
  Component finish(std::span<const Wire> outputs) &&;

 private:
  Wire add(Op op, Wire a, Wire b, bool known, u8 bit = 0);
  bool is_known(Wire wire) const { return known_[static_cast<u32>(wire)]; }
  void drop_unused(std::span<const Wire> outputs);

  Style style_;
  u32 inputs_;
  u32 message_;
  std::vector<Gate> gates_;  ///< over wires, each written once
  std::vector<bool> known_;
};

}  // namespace cryptosweep::garble
