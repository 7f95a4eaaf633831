#pragma once

#include <mcl/bn.hpp>

#include "drivers/bfe/schemes/constructions.hpp"

/// Static, since the narrow and the wide build each have their own. Gives the size of the field, whether a ciphertext
/// opens, and whether it opens again.
static inline std::string open_twice(cryptosweep::pairing::Curve name) {
  using namespace cryptosweep;
  const pairing::Generators curve(name);
  const auto filter = bfe::Filter::for_punctures(4, 0.01);
  const auto [pk, sk] = bfe::setup(curve, bfe::Construction::compact, filter, Prg::from_system());
  const auto [ciphertext, key] = pk->encrypt(Prg::from_system());
  const bool opens = sk->decrypt_once(*pk, ciphertext) == key;
  mcl::GT paired;
  mcl::pairing(paired, curve.g1.value(), curve.g2.value());
  require(paired == curve.gt.value(), "mcl's own pairing is another");
  return concat(mcl::Fp::getBitSize(), " ", opens, " ", sk->decrypt_once(*pk, ciphertext).has_value());
}
