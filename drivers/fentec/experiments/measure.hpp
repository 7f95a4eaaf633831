#pragma once

// What each of this family's encryption experiments needs.

#include "drivers/classes/inner_products.hpp"
#include "drivers/fentec/experiments/description.hpp"
#include "drivers/fentec/experiments/estimates.hpp"
#include "drivers/fentec/experiments/labels.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::fentec {

/// As measure_scheme, for an experiment that has the parameter `tables`.
template <class Functions, class Make>
void measure_with_tables(harness::Run& run, const Functions& functions, const Make& make) {
  harness::measure_scheme(run, functions, make,
                          run.params().flag("tables") ? harness::Tables::shared : harness::Tables::none);
}

}  // namespace cryptosweep::fentec
