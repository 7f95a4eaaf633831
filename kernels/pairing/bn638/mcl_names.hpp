#pragma once

// This folder stands in for mcl in the widest build. It has as much of mcl's interface as the project uses, and those
// names, in camel case, are mcl's. There is one curve, so nothing needs initializing.

#include "kernels/pairing/bn638/miller.hpp"

namespace mcl_widest {

using namespace cryptosweep::bn638;
using GT = Fp12;
using Vint = Integer;

inline void Frobenius(G2& out, const G2& q) { out = q.endomorphism(); }

}  // namespace mcl_widest
