#pragma once

// Sums of multiples in a group with an endomorphism, written additively. Each scalar splits into short parts, and all
// parts share their doublings (Straus). The reference is groups::reference_multiple.

#include <algorithm>

#include "kernels/core/secrets.hpp"
#include "kernels/pairing/signed_digits.hpp"

namespace cryptosweep::pairing {

/// The odd multiples of each base, `entries` of them in a row, and then `rounds - 1` times the images of the last ones.
template <class Steps, class Element = typename Steps::Element>
SecretVector<Element> straus_tables(std::span<const Element> bases, u64 entries, u64 rounds) {
  const u64 round = bases.size() * entries;
  SecretVector<Element> tables(rounds * round);
  for (u64 i = 0; i < bases.size(); ++i) {
    Element step = tables[i * entries] = bases[i];
    if (entries > 1) Steps::twice(step);
    for (u64 at = i * entries + 1; at < (i + 1) * entries; ++at) Steps::add(tables[at] = tables[at - 1], step);
  }
  Steps::normalize(std::span(tables).first(round));
  for (u64 at = round; at < tables.size(); ++at) tables[at] = Steps::image(tables[at - round]);
  return tables;
}

/// Steps has zero, add, subtract, twice and normalize, the endomorphism as image, and split for its eigenvalue.
template <class Steps, class Element = typename Steps::Element, class Fr>
Element straus_sum(std::span<const Element> bases, const Fr* ks) {
  SecretVector<decltype(Steps::split(*ks))> parts(bases.size());
  u64 bits = 0;
  u64 rounds = 1;  // how many of a scalar's parts are in use
  for (u64 i = 0; i < bases.size(); ++i) {
    parts[i] = Steps::split(ks[i]);
    for (u64 j = 0; j < parts[i].size(); ++j) {
      bits = std::max(bits, groups::bit_length({parts[i][j].getUnit(), parts[i][j].getUnitSize()}));
      if (parts[i][j] != 0) rounds = std::max(rounds, j + 1);
    }
  }
  const u64 window = bits <= 32 ? 2 : bits <= 96 ? 4 : 5;
  const u64 entries = u64{1} << (window - 2);
  const SecretVector<Element> tables = straus_tables<Steps>(bases, entries, rounds);
  SecretVector<SignedDigits> forms(rounds * bases.size());
  for (u64 row = 0; row < forms.size(); ++row)
    forms[row] = signed_digits(parts[row % bases.size()][row / bases.size()], window);

  Element sum = Steps::zero();
  for (u64 bit = bits + 1; bit-- > 0;) {
    Steps::twice(sum);
    for (u64 row = 0; row < forms.size(); ++row)
      if (const i64 digit = forms[row].digits[bit]; digit != 0)
        (digit > 0 ? Steps::add : Steps::subtract)(sum, tables[row * entries + magnitude(digit) / 2]);
  }
  return sum;
}

}  // namespace cryptosweep::pairing
