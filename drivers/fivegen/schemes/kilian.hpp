#pragma once

#include "drivers/fivegen/schemes/plaintext.hpp"
#include "drivers/fivegen/schemes/program.hpp"

namespace cryptosweep::fivegen {

/// Kilian's randomization: a secret invertible K_j between each two steps. Its adjugate stands in for its inverse,
/// and the steps' random scalars absorb the determinant.
class Kilian {
 public:
  /// Each K_j is drawn as L D U, which gives the adjugate without a division, and is uniform but for a chance
  /// of about its width over the size of the smallest field in the ring.
  Kilian(const Program& program, const PlaintextRing& ring, const Prg& coins);

  /// scalar adj(K_(j-1)) M K_j, for the matrix M that step j has for `symbol`.
  PlainMatrix randomized(const Program& program, u64 j, u64 symbol, const Plaintext& scalar) const;

 private:
  const PlaintextRing* ring_;
  std::vector<PlainMatrix> adjugates_;  ///< before each step
  std::vector<PlainMatrix> matrices_;   ///< after each step
};

}  // namespace cryptosweep::fivegen
