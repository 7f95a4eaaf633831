#pragma once

// The building blocks of the thesis's table 4.2. With a literal Builder they have its gate counts.
// Numbers mod p have as many bits as p and are below it.

#include "kernels/garble/builder.hpp"

namespace cryptosweep::fife::blocks {

using garble::Builder;
using garble::Wire;
using garble::Wires;

Wires constant(u64 value, u64 width);
/// 1 when a is 0 and b is 1.
Wire zero_one(Builder& builder, Wire a, Wire b);
Wires mux(Builder& builder, const Wires& if_zero, const Wires& if_one, Wire choice);
/// a + b, one bit longer than the longer of the two.
Wires add(Builder& builder, const Wires& a, const Wires& b);
/// a - b in two's complement, one bit longer: the last is the sign.
Wires subtract(Builder& builder, const Wires& a, const Wires& b);

/// a mod p. Needs a < 2p, with one bit more than p.
Wires reduce_mod(Builder& builder, const Wires& a, u64 p);
Wires add_mod(Builder& builder, const Wires& a, const Wires& b, u64 p);
Wires double_mod(Builder& builder, const Wires& a, u64 p);
Wires multiply_mod(Builder& builder, const Wires& a, const Wires& b, u64 p);

/// The field's polynomial is z^n + `low_terms`.
Wires add_gf2n(Builder& builder, const Wires& a, const Wires& b);
/// a + overflow z^n.
Wires reduce_gf2n(Builder& builder, Wires a, Wire overflow, u64 low_terms);
Wires multiply_gf2n(Builder& builder, const Wires& a, const Wires& b, u64 low_terms);

/// Sum and product modulo 2^n for numbers of n bits; the thesis has n = 32.
Wires add_wrapping(Builder& builder, const Wires& a, const Wires& b);
Wires multiply_wrapping(Builder& builder, const Wires& a, const Wires& b);

Wires hamming(Builder& builder, const Wires& a, const Wires& b);

}  // namespace cryptosweep::fife::blocks
