#include "kernels/pairing/tower_in_lanes.hpp"

#include <map>
#include <mutex>

#include "kernels/pairing/endomorphisms.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

lanes::Tower tower_of(const lanes::Field& field, const mcl::Fp2& xi) {
  lanes::Tower tower{.xi_a = 1, .frobenius = {}};
  while (xi != mcl::Fp2(tower.xi_a, 1))
    require<std::logic_error>(++tower.xi_a <= 5, "the lanes cannot multiply by this curve's xi");
  mcl::GT powers_of_w;
  for (u64 k = 0; k < 6; ++k) lanes::coefficient(powers_of_w, k) = 1;
  mcl::GT::Frobenius(powers_of_w, powers_of_w);
  for (u64 k = 0; k < 6; ++k) tower.frobenius.at(k) = constant(field, lanes::coefficient(powers_of_w, k));
  return tower;
}

/// T goes to zQ on a BLS curve. On a BN curve it goes to (6z + 2)Q, and two chords to images of Q follow.
std::vector<lanes::MillerStep> miller_steps_of(const CurveConstants& curve) {
  using enum lanes::MillerStep;
  const SignedDigits count = curve.is_bls ? curve.z_digits : signed_digits(curve.z * 6 + 2, 2);
  std::vector<lanes::MillerStep> steps;
  for (u64 bit = count.size - 1; bit-- > 0;) {
    steps.push_back(tangent);
    if (count.digits[bit] != 0) steps.push_back(count.digits[bit] > 0 ? plus : minus);
  }
  if (!curve.is_bls) steps.insert(steps.end(), {plus_image, minus_second_image});
  return steps;
}

lanes::MillerLoop miller_loop_of(const lanes::Field& field) {
  mcl::GT w_cubed = 0;
  lanes::coefficient(w_cubed, 3) = 1;
  const mcl::Fp2 xi = (w_cubed * w_cubed).a.a;
  mcl::Fp b;
  mcl::Fp2 twist_b;
  mcl::G1::getWeierstrass(b, 0);
  mcl::G2::getWeierstrass(twist_b, 0);
  const CurveConstants& curve = curve_constants();
  return {.tower = tower_of(field, xi),
          .is_m_twist = twist_b == xi * mcl::Fp2(b, 0),
          .three_b = constant(field, mcl::Fp2(twist_b + twist_b + twist_b)),
          .psi_x = constant(field, curve.psi_x),
          .psi_y = constant(field, curve.psi_y),
          .is_negative = curve.z < 0,
          .steps = miller_steps_of(curve)};
}

}  // namespace

const lanes::MillerLoop* lane_loop() {
  const lanes::Field* field = lane_field();
  if (field == nullptr) return nullptr;
  static std::map<const lanes::Field*, lanes::MillerLoop> loops;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!loops.contains(field)) loops.emplace(field, miller_loop_of(*field));
  return &loops.at(field);
}

bool lanes_pay(const lanes::MillerLoop* loop, u64 count) {
  if (loop == nullptr) return false;
  if (loop->field().lanes() >= 8) return count >= 2;
  return count >= 3 && loop->field().words() <= 8;  // on bn-638 four lanes only draw level with the scalar code
}

lanes::Fp12 load_values(const lanes::Tower& tower, std::span<const mcl::GT> values) {
  const auto part = [&](u64 k) {
    PerLane<const mcl::Fp2*> numbers;
    for (u64 lane = 0; lane < numbers.size(); ++lane)
      numbers[lane] = &lanes::coefficient(values[lane < values.size() ? lane : 0], k);
    return load(field_of(tower.frobenius[0]), numbers);
  };
  return {&tower, {part(0), part(2), part(4)}, {part(1), part(3), part(5)}};
}

void store_values(const lanes::Fp12& f, std::span<mcl::GT> values) {
  for (u64 k = 0; k < 6; ++k)
    store(coefficient(f, k), addresses(values, [k](mcl::GT& value) -> auto& { return lanes::coefficient(value, k); }));
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
