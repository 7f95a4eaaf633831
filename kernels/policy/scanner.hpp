#pragma once

// The words, quoted names and signs of a policy or a list of attributes.

#include <optional>
#include <string>
#include <string_view>

#include "kernels/core/block.hpp"

namespace cryptosweep::policy {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }
std::string_view trimmed(std::string_view text);
/// Parses a decimal number. Gives nothing unless `text` is all digits and fits.
std::optional<u64> number_in(std::string_view text);
/// The text between quotes and cut short, for a message.
std::string quote_excerpt(std::string_view text);

/// The text with ASCII in place of what a word processor or a paper has: curly quotes, other spaces, and signs such as
/// ∧ and ≥.
std::string normalize_typography(std::string_view text);

/// A position in a text, which is never at a space. A copy looks ahead.
class Scanner {
 public:
  /// `subject` opens every message.
  Scanner(std::string_view text, const char* subject) : text_(text), rest_(text), subject_(subject) { skip(0); }

  const char* subject() const { return subject_; }
  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }
  bool at_quote() const { return rest_.starts_with('"') || rest_.starts_with('\''); }
  /// The run of a name's characters that starts here, which may be empty.
  std::string_view word() const;
  /// Whether the next word is `keyword`, in any letter case.
  bool at_word(std::string_view keyword) const;
  /// Whether a name starts here: a quote, or a word that is no operator.
  bool at_name() const;

  void skip(u64 length);
  bool take_sign(std::string_view sign);
  bool take_word(std::string_view keyword);
  /// Takes a round, square or curly bracket, and returns the sign that closes it; empty if there is none here.
  std::string_view take_opening_bracket();
  /// Takes a name, and returns it without its quotes. A name never holds a double quote. Needs at_name().
  std::string_view take_name();

  /// Throws BadInput, which names this position, unless `is_met`.
  void expect(bool is_met, std::string_view wanted, std::string_view advice = "") const;

 private:
  std::string_view text_;
  std::string_view rest_;
  const char* subject_;
};

}  // namespace cryptosweep::policy
