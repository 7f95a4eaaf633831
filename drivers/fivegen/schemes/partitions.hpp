#pragma once

// Index sets that let the steps of one input fill their share of the top level only if they belong together.

#include "drivers/fivegen/schemes/map.hpp"

namespace cryptosweep::fivegen {

/// The exclusive partition family of Boneh et al. Step j has the index a_j. For each bit k of a name, each later
/// step j has an index b_(k,j), which goes to step j if that bit is set, and else to step 0. So an exact cover
/// takes all its sets from one name.
struct PartitionFamily {
  u64 size() const { return 1 + (steps - 1) * (name_bits + 1); }

  Level level(u64 step, const Integer& name) const {
    Level level{{first + step, 1}};
    for (u64 j = 1; j < steps; ++j)
      for (u64 k = 0; k < name_bits && (step == 0 || step == j); ++k)
        if ((mpz_tstbit(name.get_mpz_t(), k) == 1) == (step == j)) level[first + steps + (j - 1) * name_bits + k] = 1;
    return level;
  }

  u64 first;  ///< of its indices
  u64 steps;
  u64 name_bits;
};

/// Straddling sets, for the reads of one bit. They use as many indices as a family with names of one bit.
inline Level straddling_set(u64 first, u64 reads, u64 read, u64 bit) {
  Level level{{first + 2 * read, 1}};
  if (bit == 0 && read > 0) level[first + 2 * read - 1] = 1;
  if (bit == 1 && read + 1 < reads) level[first + 2 * read + 1] = 1;
  return level;
}

}  // namespace cryptosweep::fivegen
