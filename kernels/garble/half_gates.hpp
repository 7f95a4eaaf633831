#pragma once

// Half-gates with free XOR (Zahur, Rosulek, Evans, Eurocrypt 2015).
// The hash is H(x, i) = AES(k) ^ k with k = sigma(x) ^ i and sigma(lo, hi) = (hi, lo ^ hi),
// the circular correlation robust one of Guo, Katz, Wang and Yu (S&P 2020).

#include <optional>

#include "kernels/garble/component.hpp"
#include "kernels/random/aes.hpp"

namespace cryptosweep::garble {

/// One run of a component. The garbler passes zero labels, and the evaluator the labels it holds.
template <class Byte>
struct Lane {
  Block delta;  ///< the garbler's offset, with its lowest bit set; zero for the evaluator
  Block tweak;  ///< of the first row; row r has tweak.lo + r
  const Block* inputs;
  /// Labels, or for known_bit gates {word, word}; null for an evaluator that has none.
  const Block* message;
  Block* outputs;
  Byte* table;  ///< counts.rows() * 16 bytes, at any alignment
};

/// Lanes are independent and may not overlap. The vector back ends run up to 16 at once;
/// the portable twin runs one gate at a time. All give the same bytes. Variable time.
void run_lanes(const Aes128& hash, const Component& component, std::span<const Lane<u8>> garbler);
void run_lanes(const Aes128& hash, const Component& component, std::span<const Lane<const u8>> evaluator);

/// Reads the evaluator's output of a reveal gate, whose row holds 64 bits of each label's hash.
/// Nothing, if the label was neither of the two.
inline std::optional<bool> revealed_bit(Block output) {
  if ((output.lo == 0) == (output.hi == 0)) return std::nullopt;
  return output.hi == 0;
}

}  // namespace cryptosweep::garble
