#pragma once

// Square roots and signs in vector lanes, for p = 3 mod 4. Each root is the one that kernels/pairing/roots.hpp takes.
// A lane that has no root gets some other number.

#include "kernels/lanes/powers.hpp"

namespace cryptosweep::lanes {

inline Fp square_root(const Fp& x) { return x * inverse_root(x); }

/// A root of x / d, given a root n of the norm of x.
Fp2 complex_root(const Fp2& x, const Fp& n, const Fp& d);
inline Fp2 square_root(const Fp2& x) { return complex_root(x, square_root(norm(x)), field_of(x).one()); }

/// The lanes whose least residue is odd.
Mask odds(const Fp& x);

}  // namespace cryptosweep::lanes
