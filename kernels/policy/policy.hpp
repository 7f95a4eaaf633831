#pragma once

// Access policies, as every attribute-based scheme here reads them:
//
//   (developer and project) or ("Head Nurse" and not intern) or 2 of (a, b, level >= 3)
//
// docs/policies.md has the language. Keys and ciphertexts store a policy's text, so a text that parses must give the
// same formula for ever. access.hpp reads a policy together with attributes, as a user types them.

#include <string>
#include <string_view>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::policy {

inline constexpr u64 max_leaves = 4096;

struct Formula {
  /// An AND is a threshold of all its children, and an OR a threshold of one.
  enum class Kind : u8 { attribute, negation, threshold, parity };

  /// Evaluates the formula. `have` says of each attribute whether it is present.
  bool holds(const std::vector<bool>& have) const;
  u64 leaves() const;

  Kind kind;
  u64 attribute = 0;
  u64 needed = 0;
  std::vector<Formula> children = {};
};

struct Policy {
  Formula formula;
  std::vector<std::string> names;  ///< of its attributes, as they first appear, with those of a number's bits
};

/// Parses a policy. Throws BadInput, which names the position of the error.
Policy parse(std::string_view text);
/// Parses a Boolean formula, which has no comparisons, and may have XOR or ^, between AND and OR in strength.
/// Only it has parity nodes.
Policy parse_formula(std::string_view text);
/// Parses names between commas or spaces, each once, and for level=5 the attributes of its bits. There may be none.
std::vector<std::string> parse_names(std::string_view text);

/// The same function from AND, OR and NOT alone. Throws BadInput if that takes more than max_leaves.
Formula without_thresholds(const Formula& formula);

}  // namespace cryptosweep::policy
