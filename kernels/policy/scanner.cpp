#include "kernels/policy/scanner.hpp"

#include <algorithm>
#include <charconv>

#include "kernels/core/errors.hpp"

namespace cryptosweep::policy {
namespace {

using Replacement = std::pair<std::string_view, std::string_view>;

constexpr Replacement typographic_signs[]{
    {"∧", " and "},  {"∨", " or "},   {"¬", " not "},  {"≤", "<="},     {"≥", ">="},    {"≠", "!="},   {"\u00a0", " "},
    {"\u2007", " "}, {"\u2009", " "}, {"\u202f", " "}, {"\u3000", " "}, {"\u200b", ""}, {"\ufeff", ""}};
/// Each opening quote and a closing one that goes with it in some language.
constexpr Replacement typographic_quotes[]{{"“", "”"}, {"“", "\""}, {"„", "“"}, {"„", "”"}, {"”", "”"},
                                           {"‘", "’"}, {"‚", "‘"},  {"«", "»"}, {"»", "«"}};
constexpr u64 max_quoted_bytes = 1024;

bool is_in_name(char c) {
  const bool is_beyond_ascii = static_cast<u8>(c) >= 0x80;
  return is_beyond_ascii || is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') ||
         std::string_view("_.:@-'").find(c) != std::string_view::npos;
}

bool starts_a_character(char c) { return (static_cast<u8>(c) & 0xc0) != 0x80; }

/// Appends what `rest` starts with, straightened, and returns how many bytes that took.
u64 normalize_next(std::string_view rest, std::string& out) {
  const std::string_view near = rest.substr(0, max_quoted_bytes);
  const bool opens_quote = rest[0] == '"' || (rest[0] == '\'' && (out.empty() || !is_in_name(out.back())));
  if (const u64 close = opens_quote ? near.find(rest[0], 1) : near.npos; close != near.npos) {
    out += rest.substr(0, close + 1);
    return close + 1;
  }
  for (const auto& [sign, plain] : typographic_signs)
    if (rest.starts_with(sign)) {
      out += plain;
      return sign.size();
    }
  std::string_view name = near;
  u64 length = 0;
  for (const auto& [opening, closing] : typographic_quotes)
    if (const u64 close = rest.starts_with(opening) ? near.find(closing, opening.size()) : near.npos;
        close < name.size() + opening.size()) {
      name = rest.substr(opening.size(), close - opening.size());
      length = close + closing.size();
    }
  if (length > 0) {
    out += concat('"', trimmed(name), '"');
    return length;
  }
  out += rest[0];
  return 1;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<u64> number_in(std::string_view text) {
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string quote_excerpt(std::string_view text) {
  u64 length = std::min<u64>(text.size(), 40);
  while (length > 0 && length < text.size() && !starts_a_character(text[length])) --length;
  std::string line(text.substr(0, length));
  std::ranges::replace_if(line, [](u8 c) { return c < ' '; }, ' ');
  return "'" + line + "'";
}

std::string normalize_typography(std::string_view text) {
  std::string out;
  while (!text.empty()) text.remove_prefix(normalize_next(text, out));
  return out;
}

std::string_view Scanner::word() const {
  if (at_quote()) return {};
  return {rest_.begin(), std::ranges::find_if_not(rest_, is_in_name)};
}

bool Scanner::at_word(std::string_view keyword) const { return std::ranges::equal(word(), keyword, {}, to_lower); }

bool Scanner::at_name() const {
  return at_quote() || !(word().empty() || at_word("and") || at_word("or") || at_word("not") || at_word("of"));
}

void Scanner::skip(u64 length) {
  rest_.remove_prefix(length);
  while (!at_end() && is_space(rest_[0])) rest_.remove_prefix(1);
}

bool Scanner::take_sign(std::string_view sign) {
  if (!rest_.starts_with(sign)) return false;
  skip(sign.size());
  return true;
}

bool Scanner::take_word(std::string_view keyword) {
  if (!at_word(keyword)) return false;
  skip(keyword.size());
  return true;
}

std::string_view Scanner::take_opening_bracket() {
  return take_sign("(") ? ")" : take_sign("[") ? "]" : take_sign("{") ? "}" : "";
}

std::string_view Scanner::take_name() {
  if (!at_quote()) {
    const std::string_view name = word();
    skip(name.size());
    return name;
  }
  const u64 close = rest_.substr(0, max_quoted_bytes).find(rest_[0], 1);
  expect(close != rest_.npos, "a name", "close the quote, within 1024 bytes");
  const std::string_view name = rest_.substr(1, close - 1);
  expect(!trimmed(name).empty(), "a name", "the quotes hold nothing");
  expect(std::ranges::none_of(name, [](u8 c) { return c < ' ' || c == '"'; }), "a name",
         "none may hold a double quote, a tab or a line end");
  skip(close + 1);
  return name;
}

void Scanner::expect(bool is_met, std::string_view wanted, std::string_view advice) const {
  if (is_met) return;
  const std::string found = at_end() ? "the end" : quote_excerpt(word().empty() ? rest_.substr(0, 1) : word());
  const u64 position = std::count_if(text_.begin(), rest_.begin(), starts_a_character) + 1;
  throw BadInput(concat(subject_, ": expected ", wanted, " at character ", position, ", and found ", found,
                        advice.empty() ? "" : "; ", advice));
}

}  // namespace cryptosweep::policy
