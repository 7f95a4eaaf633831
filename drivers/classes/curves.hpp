#pragma once

#include "drivers/harness/experiment.hpp"
#include "kernels/pairing/curve.hpp"

namespace cryptosweep::harness {

/// The level that the field accepts a curve for: its estimate, but 128 for BLS12-381, and never above our seeds.
constexpr u64 accepted_bits(pairing::Curve curve) {
  return curve == pairing::Curve::bls_381 ? 128 : std::min<u64>(128, static_cast<u64>(security_bits(curve)));
}

/// The parameter `curve` of a family that calls cryptosweep_wider_builds.
inline Parameter any_curve(std::string help) {
  Parameter curve = choice("curve", pairing::curve_names, std::move(help));
  for (u64 index = 0; index < pairing::curve_names.size(); ++index) {
    const pairing::Width width = width_of(static_cast<pairing::Curve>(index));
    if (width != pairing::Width::narrow) curve.variants[curve.choices[index]] = name_of(width);
  }
  using enum pairing::Curve;
  for (const pairing::Curve each : {bn_254, bls_381, bn_382, bls_446, bn_446, bn_638})
    curve.levels.push_back({accepted_bits(each), std::string(name_of(each))});
  return curve;
}

}  // namespace cryptosweep::harness
