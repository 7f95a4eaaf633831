#pragma once

#include "kernels/pairing/generators.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {

class OnCurve : public ::testing::TestWithParam<pairing::Curve> {
 protected:
  const pairing::Generators curve{GetParam()};
  const Prg random_coins = coins(1);
  WordStream random{random_coins, 0};
};

inline const auto curves = ::testing::Values(pairing::Curve::bls_381, pairing::Curve::bn_254);
inline std::string curve_name(const ::testing::TestParamInfo<pairing::Curve>& info) {
  return info.param == pairing::Curve::bls_381 ? "bls" : "bn";
}

}  // namespace cryptosweep::testing
