#pragma once

// The experiment on the primitives of BLS12-381. An Implementation has these:
//
//   name                                inputs               result
//   g1_multiple, g2_multiple            points, one scalar   each point's multiple
//   g1_sum                              points, scalars      the sum of their multiples
//   hash_to_g1, hash_to_g2              a tag, lines         each line's point, by RFC 9380
//   g1_decode, g2_decode, gt_decode     elements             the same, or nothing if one is outside its group
//   final_exponentiation                Miller values        each one's element of GT
//   pairing, pairing_product            points of G1, of G2  the product of their pairings
//   pairing_product_fixed               the same             the same; work on G2 alone is off the clock
//
// A decoder writes the elements in its library's shortest form off the clock, and times reading them back.
//
// A scalar or an element of a field is big-endian, with the highest coefficient first. A point is its x and its y.

#include "drivers/peers/common/primitive.hpp"
#include "kernels/pairing/generators.hpp"

namespace cryptosweep::peers {

harness::Experiment bls12_381_experiment(std::string name, const std::string& library, Implementation implementation);

/// For Fr, G1, G2 and GT, while BLS12-381 is in use. Reading checks no subgroup.
template <class Element>
Bytes exchanged(const std::vector<Element>& elements);
template <class Element>
std::vector<Element> from_exchanged(const Bytes& bytes);

}  // namespace cryptosweep::peers
