#pragma once

#include <iosfwd>

#include "tests/gpu/comparison.hpp"

namespace cryptosweep::testing {

/// Times the rows of the paper's table VII up to `max_attributes`, and writes them as CSV beside the Titan Xp's,
/// which come from `published`. Throws std::runtime_error unless every ciphertext decrypts, and up to 64 attributes
/// equals the CPU's bit for bit.
void time_table_seven(const MakeEngine& make, std::istream& published, u64 max_attributes, std::ostream& out);

}  // namespace cryptosweep::testing
