#include "kernels/policy/numbers.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "kernels/core/errors.hpp"

namespace cryptosweep::policy {
namespace {

constexpr Scale dates{.is_date = true, .bits = 22};
constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                  "may",       "june",     "july",     "august",
                                                  "september", "october",  "november", "december"};
constexpr std::string_view wanted_value = "a whole number from 0 up, or a date such as 2027-01-31";

/// Reads a literal's parts, which unlike words may touch each other.
class LiteralReader {
 public:
  explicit LiteralReader(const Scanner& in) : in_(in), rest_(in.rest()) {}

  u64 length() const { return in_.rest().size() - rest_.size(); }

  Literal literal(u64 default_bits) {
    if (const u64 month = take_month(); month > 0) {
      const std::string_view first = take_digits();
      const std::string_view last = take("-") || take("–") ? take_digits() : first;
      return days(take_year(), month, first, last);
    }
    const std::string_view digits = take_digits();
    in_.expect(!digits.empty(), wanted_value);
    const std::string_view after_digits = rest_;
    for (const std::string_view separator : {"-", "/", "."}) {
      if (digits.size() == 4 && take(separator))
        if (const std::string_view month = take_digits(); !month.empty() && take(separator)) {
          const std::string_view day = take_digits();
          return days(digits, number_in(month).value_or(0), day, day);
        }
      rest_ = after_digits;
    }
    if (const u64 month = take(" ") ? take_month() : 0; month > 0) return days(take_year(), month, digits, digits);
    rest_ = after_digits;
    return number(digits, take("#") ? number_in(take_digits()).value_or(0) : default_bits);
  }

 private:
  bool take(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  std::string_view take_digits() {
    const std::string_view digits(rest_.begin(), std::ranges::find_if_not(rest_, is_digit));
    rest_.remove_prefix(digits.size());
    return digits;
  }

  std::string_view take_year() {
    take(",");
    rest_.remove_prefix(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
    return take_digits();
  }

  /// The month from 1, or 0 if no month's name, or three letters or more of it, stands here before a number.
  u64 take_month() {
    Scanner ahead(rest_, in_.subject());
    std::string_view word = ahead.word();
    ahead.skip(word.size());
    if (word.ends_with('.')) word.remove_suffix(1);
    if (word.size() < 3 || ahead.at_end() || !is_digit(ahead.rest()[0])) return 0;
    for (u64 i = 0; i < months.size(); ++i)
      if (std::ranges::equal(word, months[i].substr(0, word.size()), {}, to_lower)) {
        rest_ = ahead.rest();
        return i + 1;
      }
    return 0;
  }

  std::string as_typed() const { return quote_excerpt(in_.rest().substr(0, length())); }

  u64 day_number(std::string_view year, u64 month, std::string_view day) const {
    namespace chrono = std::chrono;
    const bool is_short = year.size() == 4 && year != "0000" && month <= 12 && day.size() <= 2;
    const chrono::year_month_day date(chrono::year(static_cast<int>(number_in(year).value_or(0))), chrono::month(month),
                                      chrono::day(number_in(day).value_or(0)));
    require(is_short && date.ok(), in_.subject(), ": ", as_typed(), " is no date; write one as 2027-01-31");
    return (chrono::sys_days(date) - chrono::sys_days(chrono::year(1) / 1 / 1)).count();
  }

  Literal days(std::string_view year, u64 month, std::string_view first, std::string_view last) const {
    const Interval values{day_number(year, month, first), day_number(year, month, last)};
    require(values.first <= values.last, in_.subject(), ": ", as_typed(), " ends before it starts");
    return {dates, values};
  }

  Literal number(std::string_view digits, u64 bits) const {
    require(bits >= 1 && bits <= 64, in_.subject(), ": the width of ", as_typed(), " must be from 1 to 64 bits");
    const Scale scale{.bits = bits};
    const std::optional<u64> value = number_in(digits);
    require(value && *value <= scale.maximum(), in_.subject(), ": ", as_typed(), " does not fit in ", bits,
            " bits; a policy states a width of up to 64 as in 5#64");
    return {scale, {*value, *value}};
  }

  const Scanner& in_;
  std::string_view rest_;
};

/// An AND or an OR. A run of either becomes one gate.
Formula joined(bool is_and, Formula first, Formula second) {
  const bool is_alike = first.kind == Formula::Kind::threshold && (first.needed > 1) == is_and;
  Formula gate{Formula::Kind::threshold};
  if (is_alike)
    gate = std::move(first);
  else
    gate.children.push_back(std::move(first));
  gate.children.push_back(std::move(second));
  gate.needed = is_and ? gate.children.size() : 1;
  return gate;
}

}  // namespace

std::string Scale::description() const { return is_date ? "a date" : concat("a number of ", bits, " bits"); }

Literal take_literal(Scanner& in, u64 default_bits, bool starts_range) {
  if (in.at_quote()) {
    const Scanner start = in;
    const std::string_view text = in.take_name();
    start.expect(std::ranges::any_of(text, is_digit), wanted_value);
    Scanner inner(text, in.subject());
    const Literal literal = take_literal(inner, default_bits);
    start.expect(inner.at_end(), wanted_value);
    return literal;
  }
  LiteralReader reader(in);
  const Literal literal = reader.literal(default_bits);
  const std::string_view after = in.rest().substr(reader.length());
  if (!starts_range && !after.empty() && !is_space(after[0]))
    in.expect(after[0] != '/' && Scanner(after, in.subject()).word().empty(), wanted_value);
  const Scanner start = in;
  in.skip(reader.length());
  // Digits that follow would pass for a name, as the 000 of 50,000 would.
  Scanner ahead = in;
  ahead.take_sign(",");
  if (!starts_range && number_in(ahead.word())) {
    const std::string_view both(start.rest().begin(), ahead.word().end());
    ahead.take_name();
    require(ahead.at_word("of") || ahead.take_sign("<") || ahead.take_sign(">"), in.subject(), ": ",
            quote_excerpt(both),
            " could be one number, or a number and a name; leave the separator out, or quote the name");
  }
  return literal;
}

std::string bit_attribute(std::string_view number, Scale scale, u64 position, bool bit) {
  return concat('"', number, "\"#", scale.is_date ? "date" : std::to_string(scale.bits), '[', position, "]=", bit);
}

std::vector<std::string> bit_attributes(std::string_view number, Scale scale, u64 value) {
  std::vector<std::string> names;
  for (u64 position = 0; position < scale.bits; ++position)
    names.push_back(bit_attribute(number, scale, position, (value >> position & 1) != 0));
  return names;
}

Formula within(Interval values, Scale scale, const std::function<Formula(u64, bool)>& leaf) {
  // x >= bound > 0, from the low bits up: where the bound has a 1, x needs one too, and elsewhere a 1 is enough.
  // With `one` false it reads the complement of x.
  const auto at_least = [&](u64 bound, bool one) {
    u64 position = std::countr_zero(bound);
    Formula formula = leaf(position, one);
    while (++position < scale.bits)
      formula = joined((bound >> position & 1) != 0, std::move(formula), leaf(position, one));
    return formula;
  };
  const auto [first, last] = values;
  if (first == last) {
    Formula formula = leaf(0, (first & 1) != 0);
    for (u64 position = 1; position < scale.bits; ++position)
      formula = joined(true, std::move(formula), leaf(position, (first >> position & 1) != 0));
    return formula;
  }
  if (first > 0 && last == scale.maximum()) return at_least(first, true);
  // Each leaf is made in a statement of its own, because the order numbers the attributes.
  if (last == scale.maximum()) {
    Formula even = leaf(0, false);
    return joined(false, std::move(even), leaf(0, true));
  }
  Formula at_most = at_least(scale.maximum() - last, false);
  if (first == 0) return at_most;
  return joined(true, std::move(at_most), at_least(first, true));
}

}  // namespace cryptosweep::policy
