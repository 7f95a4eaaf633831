#pragma once

// The 30-year cardiovascular risk model of Pencina et al. (Circulation 119, 2009), as two inner products.

#include "drivers/fentec/schemes/vectors.hpp"

namespace cryptosweep::fentec::framingham {

struct Patient {
  bool is_male;
  u64 age;
  u64 pressure;
  u64 cholesterol;
  u64 hdl;
  bool smokes;
  bool is_treated;
  bool is_diabetic;
};

inline InnerProduct shape() { return {8, 1'000'000, 400'000}; }
/// A patient's features times 10^5, as are the coefficients of the disease and of other deaths.
Vector features(const Patient& patient);
const std::array<Vector, 2>& coefficients();
/// The risk, by a ten-term fit to the model's survival tables, which is within 0.0001 of them.
double risk(i128 disease_sum, i128 death_sum);

}  // namespace cryptosweep::fentec::framingham
