#pragma once

#include <gtest/gtest.h>

#include "kernels/lanes/arithmetic.hpp"

namespace cryptosweep::testing {

/// Calls test() with each arithmetic that runs here as the chosen one.
template <class Test>
void with_each_arithmetic(const Test& test) {
  for (const lanes::Arithmetic arithmetic : lanes::all_arithmetics) {
    if (!runs_here(arithmetic)) continue;
    SCOPED_TRACE((std::array{"scalar", "avx2", "ifma", "emulated"}.at(static_cast<std::size_t>(arithmetic))));
    const lanes::Choice choice(arithmetic);
    test();
  }
}

}  // namespace cryptosweep::testing
