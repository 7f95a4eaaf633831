#pragma once

#include <string>

#include "kernels/pairing/curve.hpp"

/// A user's own names. A macro that renamed one in the wide build would keep these functions from linking.
namespace user {
struct bfe {
  cryptosweep::pairing::Curve pairing;
  int mcl = 0;
};

std::string gmp_first();
std::string on_larger_curve(bfe mcl);
}  // namespace user
