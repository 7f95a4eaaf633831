// G1 and G2 as kernels/lanes wants them.

#include "kernels/lanes/curve_over.hpp"
#include "kernels/pairing/endomorphisms.hpp"
#include "kernels/pairing/groups.hpp"
#include "kernels/pairing/in_lanes.hpp"
#include "kernels/pairing/split_scalars.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

template <u64 Parts>
lanes::Splitter splitter_of(const pairing::ScalarLattice<mpz_class, Parts>& lattice) {
  std::vector<mpz_class> basis;
  for (const auto& row : lattice.basis) basis.insert(basis.end(), row.begin(), row.end());
  return {basis, lattice.coordinates_of_order};
}

template <class Point>
lanes::CurveDefinition<InLanes<typename Point::Fp>> definition_of(const lanes::Field& field) {
  static_assert(sizeof(Point) == 3 * sizeof(typename Point::Fp) && sizeof(mcl::Fp2) == 2 * sizeof(mcl::Fp));
  constexpr u64 number_words = sizeof(mcl::Fp) / sizeof(u64);
  const CurveConstants& curve = curve_constants();
  const mpz_class z(curve.z.getStr(10));
  if constexpr (std::is_same_v<Point, G1>)
    return {.field = &field,
            .number_words = number_words,
            .splitter = splitter_of(curve.is_bls ? pairing::bls_lattice_of_phi(z) : pairing::bn_lattice_of_phi(z)),
            .image_factors = {constant(field, curve.beta), field.one()}};
  else
    return {.field = &field,
            .number_words = number_words,
            .splitter = splitter_of(curve.is_bls ? pairing::bls_lattice_of_p(z) : pairing::bn_lattice_of_p(z)),
            .image_factors = {constant(field, curve.psi_x), constant(field, curve.psi_y)}};
}

}  // namespace

template <class Point>
const lanes::BatchCurve* batch_curve_of() {
  const lanes::Field* const field = lane_field();
  return field != nullptr ? &lanes::curve_over(*field, definition_of<Point>) : nullptr;
}

template const lanes::BatchCurve* batch_curve_of<G1>();
template const lanes::BatchCurve* batch_curve_of<G2>();

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
