#pragma once

// From a point's domain and base to the paper's programs.

#include "drivers/fivegen/experiments/description.hpp"
#include "drivers/fivegen/schemes/functions.hpp"

namespace cryptosweep::fivegen {

inline Parameter domain_parameter() {
  return harness::integer("domain", 1'000'000'000'000, 2, INT64_MAX, "values are below this");
}

inline Parameter length_parameter() {
  return harness::integer("length", {}, 2, 256, "the comparison's steps; by default the fewest that cover the domain");
}

inline Parameter input_bits_parameter(i64 default_value) {
  return harness::integer("input_bits", default_value, 1, 1024, "of an input");
}

inline Integer values_of_input_bits(const Params& params) { return Integer(1) << params.integer("input_bits"); }

inline u64 comparison_digits(const Params& params, u64 base, Variant variant) {
  const u64 fewest = digits_for(params.integer("domain"), base);
  if (!params.has("length")) return fewest;
  const u64 length = params.integer("length");
  require(variant == Variant::dc || length % 2 == 0, "the length of variant=mc is even, not ", length);
  const u64 digits = variant == Variant::dc ? length - 1 : length / 2;
  require(digits >= fewest, "length=", length, " holds ", digits, " digits, and this domain needs ", fewest,
          " in base ", base);
  return digits;
}

}  // namespace cryptosweep::fivegen
