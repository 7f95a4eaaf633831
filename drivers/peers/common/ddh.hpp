#pragma once

// The experiment on what inner-product encryption from DDH asks of its curve. An Implementation has these:
//
//   name                  inputs             result
//   encrypt               h, r, x            r h[i] + x[i] g, for each i
//   encrypt_with_tables   the same           the same; the tables of h are off the clock
//   key_tables            the same           the same, from the tables whose making is on the clock
//   sum                   points, scalars    the sum of their multiples
//   decode                points             the same, or nothing if one is no point
//
// A point is in the curve's usual compressed form. A scalar has 32 bytes and an entry of x has 8, both little-endian.

#include "drivers/peers/common/primitive.hpp"
#include "kernels/bigint/integer.hpp"

namespace cryptosweep::peers {

/// A curve by the schoolbook, which makes the inputs and the right answers.
struct PlainCurve {
  bigint::Integer order;
  /// Of the generator, compressed, for a k from 1 to order - 1.
  std::function<Bytes(const bigint::Integer& k)> multiple;
  Bytes no_point;  ///< as long as a point
};

harness::Experiment ddh_experiment(std::string name, const std::string& curve_and_library, PlainCurve (*plain_curve)(),
                                   Implementation implementation);

}  // namespace cryptosweep::peers
