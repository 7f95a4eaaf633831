#pragma once

// The classical security of LWE by the default model of the lattice estimator (Albrecht, Player and Scott), which the
// security guidelines for homomorphic encryption of 2024 use too: reduced bases follow the geometric series assumption,
// and sieving costs the gates that MATZOV (2022) counts. src/cryptosweep/model/lattice.py repeats it in Python.

#include <string_view>

#include "kernels/core/block.hpp"

namespace cryptosweep::lattice {

/// The cost model in words, for the note of a security label.
inline constexpr std::string_view cost_model =
    "lattice attacks are costed in classical gates by the MATZOV model (primal uSVP, BDD and dual hybrid), "
    "which leaves out memory, quantum sieving, ring structure and the proof's losses";

/// An LWE instance. The attacker has any number of samples, so a secret that is wider than the errors is no harder than
/// one like them. A secret that is narrower than the errors is not covered.
struct Lwe {
  u64 n;
  double log2_modulus;
  double deviation;  ///< of the errors; at least 1 and below the modulus
};

/// The cost of each attack, as log2 of a number of gates.
struct Hardness {
  /// The model does not hold below this block size.
  static constexpr u64 min_block_size = 40;

  double usvp;
  double bdd;
  double dual_hybrid;
  u64 block_size;  ///< of the uSVP attack

  /// Whether the weakest reduction that the model knows breaks the instance, which may then be far easier still.
  bool is_below_model() const { return block_size == min_block_size; }
  /// The cheapest attack, or 0 below the model, which gives no lower bound there.
  double bits() const;
  /// The uSVP attack as one sieve of 2^(0.292 block_size) operations, or 0 below the model.
  double core_svp_bits() const;
};

/// Estimates every attack, in well under a millisecond.
Hardness estimate_hardness(const Lwe& lwe);

}  // namespace cryptosweep::lattice
