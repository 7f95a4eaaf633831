#include "kernels/policy/spelling.hpp"

#include <algorithm>

#include "kernels/policy/scanner.hpp"

namespace cryptosweep::policy {
namespace {

/// The plain letter under each accented one from U+00C0 on, or a dot.
constexpr std::string_view unaccented =
    "aaaaaa.ceeeeiiii.nooooo..uuuuy..aaaaaa.ceeeeiiii.nooooo..uuuuy.yaaaaaaccccccccdd..eeeeeeeeeegggg"
    "gggghh..iiiiiiiii...jjkk.llllll....nnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz.";
constexpr std::u32string_view word_separators = U" _-.:='‘’‐‑–—";
/// Shorter words are too often a letter apart on purpose, as read and lead, or the a and b of team_a and team_b.
constexpr u64 min_mistyped_letters = 5;

std::u32string decoded(std::string_view utf8) {
  std::u32string characters;
  for (const u8 byte : utf8)
    if ((byte & 0xc0) == 0x80 && !characters.empty())
      characters.back() = characters.back() << 6 | (byte & 0x3f);
    else
      characters.push_back(byte & 0x7f >> std::countl_one(byte));
  return characters;
}

/// A letter in lower case and without its accent, for Latin, Greek and Cyrillic letters.
char32_t plain(char32_t c) {
  if (c < 0x80) return to_lower(static_cast<char>(c));
  if (c >= 0xc0 && c - 0xc0 < unaccented.size() && unaccented[c - 0xc0] != '.') return unaccented[c - 0xc0];
  const bool is_capital = (c >= U'Æ' && c <= U'Þ') || (c >= U'Α' && c <= U'Ω') || (c >= U'А' && c <= U'Я');
  return is_capital ? c + 0x20 : c;
}

bool is_numeral(char32_t c) { return c >= '0' && c <= '9'; }
bool is_combining_accent(char32_t c) { return c >= 0x300 && c < 0x370; }

}  // namespace

Spelling::Spelling(std::string_view name) {
  char32_t before = ' ';
  bool is_separated = false;
  for (const char32_t c : decoded(name)) {
    if (is_combining_accent(c)) continue;
    if (word_separators.find(c) != word_separators.npos) {
      is_separated = true;
      continue;
    }
    const bool is_camel_case_break = before >= 'a' && before <= 'z' && c >= 'A' && c <= 'Z';
    if (!words_.empty() && (is_separated || is_camel_case_break || is_numeral(before) || is_numeral(c))) words_ += ' ';
    if (is_separated && is_numeral(before) && is_numeral(c)) letters_ += ' ';  // 1.1 is not 11
    words_ += plain(c);
    letters_ += plain(c);
    before = c;
    is_separated = false;
  }
}

bool Spelling::is_near(const Spelling& other) const {
  const bool is_longer = words_.size() >= other.words_.size();
  const std::u32string_view longer = is_longer ? words_ : other.words_;
  const std::u32string_view shorter = is_longer ? other.words_ : words_;
  if (longer.size() > shorter.size() + 1) return false;
  const u64 at = std::ranges::mismatch(longer, shorter).in1 - longer.begin();
  if (at == longer.size()) return false;
  const u64 word_start = longer.rfind(' ', at) + 1;
  if (std::min(longer.find(' ', at), longer.size()) < word_start + min_mistyped_letters) return false;
  if (longer.size() > shorter.size()) return longer.substr(at + 1) == shorter.substr(at);
  // Another first letter makes another word, as in reader and leader.
  if (longer.substr(at + 1) == shorter.substr(at + 1)) return at > word_start;
  return longer[at] == shorter[at + 1] && longer[at + 1] == shorter[at] &&
         longer.substr(at + 2) == shorter.substr(at + 2);
}

}  // namespace cryptosweep::policy
