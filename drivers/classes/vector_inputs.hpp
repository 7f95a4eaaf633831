#pragma once

// A point's vectors: the user's, or else fresh ones from the seed for each repeat.

#include <charconv>

#include "drivers/harness/party.hpp"
#include "kernels/vectors/vectors.hpp"

namespace cryptosweep::harness {

/// The parameters length, bound, x and y.
inline std::vector<Parameter> vector_input_parameters(std::string function_class, i64 max_length, i64 default_bound) {
  Parameter length = integer("length", 10, 1, max_length, "entries of a vector; given vectors set it");
  length.length_of = {{"x", {}}, {"y", {}}};
  length.function_class = std::move(function_class);
  return {length,
          integer("bound", default_bound, 1, vectors::Domain::max_bound, "entries lie from -bound to bound"),
          {"x", "vector", "the message, such as -3,2; else drawn from the seed for each repeat"},
          {"y", "vector", "the function; else drawn likewise"}};
}

inline i64 bound_of(const Params& params) { return static_cast<i64>(params.integer("bound")); }

inline std::optional<vectors::Vector> given_vector(const Params& params, const std::string& name) {
  if (!params.has(name)) return std::nullopt;
  vectors::Vector entries;
  const std::string_view text = params.text(name);
  for (u64 first = 0; first <= text.size();) {
    const std::string_view entry = text.substr(first, text.find(',', first) - first);
    first += entry.size() + 1;
    const bool is_hex = entry.starts_with("0x");
    const auto [stop, error] =
        std::from_chars(entry.begin() + (is_hex ? 2 : 0), entry.end(), entries.emplace_back(), is_hex ? 16 : 10);
    require(error == std::errc{} && stop == entry.end(), "entry ", entries.size(), " of ", name, " is ",
            entry.substr(0, 40), ", which is beyond bound=", params.integer("bound"));
  }
  return entries;
}

/// A party's vector, which is `count` of the domain's end to end. Throws BadInput.
inline vectors::Vector checked_vector(const Params& inputs, const std::string& name, const vectors::Domain& domain,
                                      u64 count = 1) {
  vectors::Vector entries = given_vector(inputs, name).value_or(vectors::Vector());
  require(entries.size() == count * domain.length, name, " has the wrong length: ", entries.size(),
          " entries, and not ", count * domain.length);
  for (u64 i = 0; i < count; ++i) domain.check(vectors::View(entries).subspan(i * domain.length, domain.length), name);
  return entries;
}

/// The given vector, or else `count` of them end to end.
inline vectors::Vector given_or_drawn(const std::optional<vectors::Vector>& given, const vectors::Domain& domain,
                                      const Prg& coins, u64 count = 1) {
  if (given) return *given;
  vectors::Vector entries;
  for (const u64 entry : coins.uniform(0, count * domain.length, 2 * domain.bound + 1))
    entries.push_back(static_cast<i64>(entry) - domain.bound);
  return entries;
}

inline i128 inner_product(vectors::View x, vectors::View y) {
  i128 sum = 0;
  for (u64 i = 0; i < x.size(); ++i) sum += i128{x[i]} * y[i];
  return sum;
}

}  // namespace cryptosweep::harness
