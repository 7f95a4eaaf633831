#include "drivers/fentec/schemes/framingham.hpp"

#include <cmath>

namespace cryptosweep::fentec::framingham {

Vector features(const Patient& patient) {
  const auto flag = [](bool is_set) { return is_set ? i64{100'000} : 0; };
  const auto logarithm = [](u64 value) { return std::lround(1e5 * std::log(value)); };
  return {flag(patient.is_male),  logarithm(patient.age), logarithm(patient.pressure), logarithm(patient.cholesterol),
          logarithm(patient.hdl), flag(patient.smokes),   flag(patient.is_treated),    flag(patient.is_diabetic)};
}

const std::array<Vector, 2>& coefficients() {
  static const std::array both{Vector{34362, 263588, 188030, 112673, -90941, 59397, 52320, 68602},
                               Vector{48123, 339222, 139862, -439, 16081, 99858, 19035, 49756}};
  return both;
}

double risk(i128 disease_sum, i128 death_sum) {
  struct Term {
    double weight, disease, death;  ///< times 10^7
  };
  static constexpr Term terms[] = {{7241, 2390, 2508},       {28749, 18072, 13903},    {65867, 65359, 26994},
                                   {72466, 139531, 31807},   {114733, 221659, 57748},  {227207, 392673, 111562},
                                   {255353, 656151, 219216}, {201938, 837644, 327805}, {463070, 1198254, 500915},
                                   {338950, 1632364, 760447}};
  const double w = std::exp(static_cast<double>(disease_sum) / 1e10 - 21.29326612);
  const double v = std::exp(static_cast<double>(death_sum) / 1e10 - 20.12840698);
  double sum = 0;
  for (const Term& term : terms) sum += term.weight * std::exp(-(w * term.disease + v * term.death) / 1e7);
  return w * sum / 1e7;
}

}  // namespace cryptosweep::fentec::framingham
