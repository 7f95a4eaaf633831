#pragma once

// Numbers and dates as attributes (Bethencourt, Sahai and Waters, 2007). Whoever has a number has one attribute for
// each of its bits, which says whether that bit is 0 or 1. A comparison is then a formula of ANDs and ORs, and so
// fails for whoever lacks the number.

#include <functional>

#include "kernels/policy/policy.hpp"
#include "kernels/policy/scanner.hpp"

namespace cryptosweep::policy {

/// A number's width, and whether it is a date. It is part of its attributes' names, so numbers of two scales never
/// meet.
struct Scale {
  bool operator==(const Scale&) const = default;
  u64 maximum() const { return ~u64{0} >> (64 - bits); }
  /// The scale in words, such as "a number of 32 bits".
  std::string description() const;

  bool is_date = false;  ///< then it counts days from 0001-01-01
  u64 bits = 32;
};

/// A closed interval.
struct Interval {
  u64 first;
  u64 last;
};

struct Literal {
  Scale scale;
  Interval values;  ///< more than one only for days, as in January 1-31, 2027
};

/// Reads a literal such as 5, 5#4, 2027-01-31, January 31, 2027 or 31 Jan 2027. A number that states no width has
/// `default_bits`. With `starts_range` a dash may follow it at once. Throws BadInput.
Literal take_literal(Scanner& in, u64 default_bits = Scale().bits, bool starts_range = false);

/// The attribute for one bit of a number. It holds a double quote, which no name can, so it comes only from a number.
/// Stored objects depend on its form.
std::string bit_attribute(std::string_view number, Scale scale, u64 position, bool bit);
/// The attributes of whoever holds `value`.
std::vector<std::string> bit_attributes(std::string_view number, Scale scale, u64 value);

/// A formula that holds for the bit attributes of exactly these values. `leaf` takes a bit's position and value.
Formula within(Interval values, Scale scale, const std::function<Formula(u64, bool)>& leaf);

}  // namespace cryptosweep::policy
