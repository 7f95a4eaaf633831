#pragma once

// Access policies, as every attribute-based scheme here reads them:
//
//   (developer and project) or (employee and not intern) or 2 of (a, b, c)
//
// NOT binds tighter than AND, and AND than OR. Operators take any letter case, and names keep theirs.
// A name is letters, digits and _ . : @ - in any order.

#include <string>
#include <string_view>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::policy {

inline constexpr u64 most_leaves = 4096;
inline constexpr u64 most_nesting = 200;

struct Formula {
  /// An AND is a threshold of all its children, and an OR a threshold of one.
  enum class Kind : u8 { attribute, negation, threshold, parity };

  /// `have` says of each attribute whether it is present.
  bool holds(const std::vector<bool>& have) const;
  u64 leaves() const;

  Kind kind;
  u64 attribute = 0;
  u64 needed = 0;
  std::vector<Formula> children = {};
};

struct Policy {
  Formula formula;
  std::vector<std::string> names;  ///< of its attributes, as they first appear
};

/// Throws BadInput, which names the place.
Policy parse(std::string_view text);
/// A Boolean formula may also have XOR, between AND and OR in strength, and the signs ! ~ & ^ |.
/// Only it has parity nodes.
Policy parse_formula(std::string_view text);
/// Names between commas or spaces, each once. There may be none.
std::vector<std::string> parse_names(std::string_view text);

/// The same function from AND, OR and NOT alone. Throws BadInput if that takes more than most_leaves.
Formula without_thresholds(const Formula& formula);

}  // namespace cryptosweep::policy
