#pragma once

#include <functional>

#include "kernels/garble/builder.hpp"
#include "kernels/garble/circuit.hpp"

namespace cryptosweep::fife {

/// Builds the circuit of a long sum: leaves that each turn some key bits into a number, then
/// levels that add neighbours. Equal parts become copies of one component.
class SumTree {
 public:
  using Builder = garble::Builder;
  using Wires = garble::Wires;
  /// Adds numbers whose sum is at most `bound`.
  using Add = std::function<Wires(Builder&, const std::vector<Wires>&, u128 bound)>;

  SumTree(Builder::Style style, u64 key_bits) : style_(style), circuit_(key_bits) {}

  /// Adds the next `copies` leaves, each a number of at most `bound`.
  void add_leaves(u64 copies, u32 inputs, u32 message_slots, u128 bound, const std::function<Wires(Builder&)>& leaf);
  /// Adds up the leaves, `fan_in` at a time, and reveals last(sum).
  garble::Circuit finish(u64 fan_in, const Add& add, const std::function<Wires(Builder&, const Wires&)>& last) &&;

 private:
  /// Equal numbers that follow each other on the tape.
  struct Run {
    u64 count;
    u32 width;
    u128 bound;
  };
  void add_level(u64 fan_in, const Add& add);

  Builder::Style style_;
  garble::Circuit circuit_;
  std::vector<Run> runs_;
};

}  // namespace cryptosweep::fife
