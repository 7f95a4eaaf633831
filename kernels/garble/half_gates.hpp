#pragma once

// Half-gates with free XOR (Zahur, Rosulek, Evans, Eurocrypt 2015). Below, sigma(lo, hi) = (hi, lo ^ hi).

#include <optional>

#include "kernels/garble/component.hpp"
#include "kernels/random/aes.hpp"

namespace cryptosweep::garble {

/// How the hash H(x, i) of label x and tweak i uses the public AES key K.
enum class Keying : u8 {
  /// AES(K, k) ^ k with k = sigma(x) ^ i (Guo, Katz, Wang and Yu, S&P 2020). One AES call tests a guess of k against
  /// every row. A label's colour is its lowest bit, so that bit of delta must be set.
  fixed,
  /// AES(K ^ i, sigma(x)) ^ sigma(x) (Guo, Katz, Wang, Weng and Yu, Crypto 2020), so a call tests one row only.
  /// So that all of delta is secret, a label's colour at a row is a bit of H(x, i ^ colour_tweak). A gate's rows are
  /// followed by a *hint* byte for each, which names the lowest bit in which that hash of the two labels differs.
  /// With a chance of 2^-64 none of the low 64 does, and evaluation may then fail.
  per_row,
};

inline constexpr Block colour_tweak{0, u64{1} << 63};

struct Hash {
  Aes128 aes;
  Keying keying = Keying::fixed;
};

/// The size of a garbled table. A reveal gate needs no colour, so its row has no hint.
inline u64 table_bytes(const GateCounts& counts, Keying keying) {
  return 16 * counts.rows() + (keying == Keying::per_row ? counts.rows() - counts.reveals : 0);
}

/// The garbler's offset, from a uniform block.
inline Block delta_of(Block random, Keying keying) {
  return keying == Keying::fixed ? Block{random.lo | 1, random.hi} : random;
}

/// One run of a component. The garbler passes zero labels, and the evaluator the labels it holds.
template <class Byte>
struct Lane {
  Block delta;  ///< from delta_of for the garbler; zero for the evaluator
  Block tweak;  ///< of the first row, with tweak.hi below 2^63; row r has tweak.lo + r
  const Block* inputs;
  /// Labels, or for known_bit gates {word, word}; null for an evaluator that has none.
  const Block* message;
  Block* outputs;
  Byte* table;  ///< table_bytes, at any alignment
};

/// Garbles or evaluates lanes, which are independent and may not overlap. The vector back ends run up to 16 at once;
/// the portable one runs one gate at a time. All give the same bytes. Variable time.
void run_lanes(const Hash& hash, const Component& component, std::span<const Lane<u8>> garbler);
void run_lanes(const Hash& hash, const Component& component, std::span<const Lane<const u8>> evaluator);

/// Reads the evaluator's output of a reveal gate, whose row holds 64 bits of each label's hash.
/// Nothing, if the label was neither of the two.
inline std::optional<bool> revealed_bit(Block output) {
  if ((output.lo == 0) == (output.hi == 0)) return std::nullopt;
  return output.hi == 0;
}

}  // namespace cryptosweep::garble
