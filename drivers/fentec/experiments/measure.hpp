#pragma once

// What each of this family's encryption experiments needs.

#include "drivers/classes/inner_products.hpp"
#include "drivers/fentec/experiments/description.hpp"
#include "drivers/fentec/experiments/estimates.hpp"
#include "drivers/fentec/experiments/labels.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::fentec {

/// As measure_scheme, for a scheme whose parties all get the same random parameters.
template <class Functions, class Make>
void measure_trusted(harness::Run& run, const Functions& functions, const Make& make,
                     harness::Tables tables = harness::Tables::shared) {
  if (harness::Party* party = run.party()) party->omit_trial();
  harness::measure_scheme(run, functions, make, tables);
}

/// The same for an experiment that has the parameter `tables`.
template <class Functions, class Make>
void measure_with_tables(harness::Run& run, const Functions& functions, const Make& make) {
  measure_trusted(run, functions, make, run.params().flag("tables") ? harness::Tables::shared : harness::Tables::none);
}

}  // namespace cryptosweep::fentec
