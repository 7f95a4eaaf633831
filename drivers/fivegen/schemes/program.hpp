#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernels/bigint/integer.hpp"
#include "kernels/core/openssl.hpp"

namespace cryptosweep::fivegen {

using bigint::Integer;

/// A matrix branching program, whose product is one row.
struct Program {
  static constexpr u64 max_width = 4096;

  struct Entry {
    u32 row;
    u32 column;
    i32 value;
  };
  /// The entries that are not zero, row by row.
  using Matrix = std::vector<Entry>;

  struct Step {
    u64 encodings() const { return rows * columns; }

    u64 position = 0;
    u64 rows = 0;
    u64 columns = 0;
    std::vector<std::string> symbols;  ///< in the order of their digits
    std::vector<Matrix> matrices;
  };

  /// A symbol's digit for each step.
  using Input = std::vector<u64>;
  /// The entries of a product that are not zero.
  using Row = std::map<u32, i64>;
  /// Which entries of the product are not zero.
  using Pattern = std::vector<bool>;

  /// Throws BadInput unless the shapes chain from one row to the outputs.
  void validate() const;
  Pattern evaluate(const Input& input) const;
  Sha256Digest fingerprint() const;
  /// log2 of the product of the inner widths.
  double log_monomials() const;
  /// The number of entries in one matrix for each step.
  u64 encodings() const;
  std::vector<u64> steps_of(u64 position) const;

  /// A position's number has its steps' symbols for mixed-radix digits, the last step the least significant.
  Integer values_of(u64 position) const;
  /// The input for one number a position. Throws BadInput unless each is below values_of its position.
  Input input_of(std::span<const Integer> numbers) const;

  Program with_columns(std::span<const u64> kept) const;
  /// The same program with each step as a position of its own.
  Program with_separate_reads() const;

  std::vector<std::string> positions;
  std::vector<Step> steps;
  std::vector<std::string> outputs;
};

Program::Row times(const Program::Row& row, const Program::Matrix& matrix);
Program::Pattern pattern_of(const Program::Row& row, u64 columns);
/// The one column that a pattern names, if it names exactly one.
std::optional<u64> column_of(const Program::Pattern& pattern);

}  // namespace cryptosweep::fivegen
