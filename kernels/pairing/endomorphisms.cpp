#include "kernels/pairing/endomorphisms.hpp"

#include <mutex>

#include "kernels/pairing/hash.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

CurveConstants find_curve_constants() {
  const mcl::Vint seed = curve_seed();
  mcl::Fp z;
  bool is_in_range = false;
  z.setArray(&is_in_range, seed.getUnit(), seed.getUnitSize());
  if (seed < 0) z = -z;
  const bool is_bls = is_on_bls_curve();
  const mcl::Fp beta = is_bls ? (((-z + 3) * z - 3) * z * z + 1) * z - 2 : ((z * 18 + 18) * z + 9) * z + 1;
  mcl::G2 ones;
  ones.set(1, 1, false);
  const mcl::G2 factors = psi(ones);
  return {is_bls, seed, signed_digits(seed, 2), beta, factors.x, factors.y};
}

}  // namespace

const CurveConstants& curve_constants() {
  static std::array<std::pair<std::once_flag, CurveConstants>, curve_names.size()> known;
  u64 curve = 0;
  while (field_bits(static_cast<Curve>(curve)) != mcl::Fp::getBitSize() ||
         is_bls(static_cast<Curve>(curve)) != is_on_bls_curve())
    ++curve;
  auto& entry = known.at(curve);
  std::call_once(entry.first, [&] { entry.second = find_curve_constants(); });
  return entry.second;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
