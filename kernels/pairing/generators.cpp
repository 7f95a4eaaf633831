#include "kernels/pairing/generators.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

constexpr std::string_view generator_tag = "CRYPTOSWEEP-V01-GENERATOR";

#ifdef CRYPTOSWEEP_WIDEST_CURVES

void initialize(Curve) {}  // this build has one curve

#else

/// bn-382 and the two of 446 bits are RELIC's curves of those sizes.
void initialize(Curve curve) {
  const std::array definitions{mcl::BLS12_381, mcl::BN254, mcl::BN381_2,
                               mcl::CurveParam("0x4000000000000000001000000001", 257, 5, true, MCL_BN462),
                               mcl::CurveParam("-0x6008204000000020001", 1, 1, true, MCL_BLS12_461)};
  mcl::initPairing(definitions.at(static_cast<u64>(curve)));
  mcl::setMapToMode(curve == Curve::bls_381 ? MCL_MAP_TO_MODE_HASH_TO_CURVE : MCL_MAP_TO_MODE_ORIGINAL);
}

#endif

std::shared_ptr<const Curve> use(Curve curve) {
  static std::weak_ptr<const Curve> current;
  if (auto in_use = current.lock()) {
    require(*in_use == curve, "cannot use ", name_of(curve), " while ", name_of(*in_use), " is in use");
    return in_use;
  }
  require(width_of(curve) == build_width, name_of(curve), " needs the ", name_of(width_of(curve)),
          " build of the pairing kernels");
  initialize(curve);
  auto in_use = std::make_shared<const Curve>(curve);
  current = in_use;
  return in_use;
}

template <class Point>
Point normalized(Point point) {
  point.normalize();
  return point;
}

}  // namespace

Generators::Generators(Curve curve)
    : in_use_(use(curve)),
      g1(group1, normalized(hash_to_g1(generator_tag, ""))),
      g2(group2, normalized(hash_to_g2(generator_tag, ""))),
      gt(target, pair({&g1.value(), 1}, {&g2.value(), 1})) {}

void Generators::prepare() {
  g1.prepare(Fr::getBitSize(), groups::generator_table);
  g2.prepare(Fr::getBitSize(), groups::generator_table);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
