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

/// The curves of this build.
inline const auto curves = ::testing::ValuesIn(
    pairing::is_wide_build ? std::vector{pairing::Curve::bn_382, pairing::Curve::bn_446, pairing::Curve::bls_446}
                           : std::vector{pairing::Curve::bls_381, pairing::Curve::bn_254});

inline std::string curve_name(const ::testing::TestParamInfo<pairing::Curve>& info) {
  return concat(is_bls(info.param) ? "bls" : "bn", field_bits(info.param));
}

}  // namespace cryptosweep::testing
