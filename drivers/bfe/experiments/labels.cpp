#include "drivers/bfe/experiments/labels.hpp"

#include <algorithm>
#include <cmath>

#include "drivers/classes/curves.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

/// The secret that a ciphertext seals, its masks and its coins are each one Block. SHA-256 resists as much.
constexpr double secret_bits = 8 * sizeof(Block);
/// Pollard's rho takes 0.886 sqrt(2^252) additions on Curve25519. P-256 has 127.8 bits, and AES-128 has 128.
constexpr double x25519_bits = 125.8;

/// A scheme that gives out q `powers` of a secret loses up to half of log q bits to Cheon's attack.
double group_bits(pairing::Curve curve, u64 powers) {
  const double order_bits = std::array{255, 254, 382, 446, 299, 638}.at(static_cast<u64>(curve));
  return std::min(security_bits(curve), std::floor((order_bits - std::log2(powers)) / 2));
}

Security encapsulation_label(double by_group, Notion notion, std::string assumption, std::string_view remark) {
  return {.bits = std::min(by_group, secret_bits),
          .keys = KeyModel::public_key,
          .notion = notion,
          .assumption = std::move(assumption),
          .post_quantum = false,
          .standing = Standing::sound,
          .note = concat("chosen ciphertexts, with random oracles", remark,
                         "; the bits are the least of the tower number field sieve, generic attacks on the group "
                         "(Pollard's, Cheon's), and guessing one ciphertext's 128-bit secret")};
}

/// For a scheme with a power for each level of a tree at the most, which the field does not hold against a curve.
Security with_accepted(pairing::Curve curve, Security label) {
  label.accepted_bits = accepted_bits(curve);
  return label;
}

}  // namespace

Security curve_label(pairing::Curve curve) {
  return {.bits = group_bits(curve, 1),
          .post_quantum = false,
          .note = "the curve alone, against the tower number field sieve and Pollard's rho"};
}

Security basic_label(pairing::Curve curve, Construction construction, Filter filter) {
  if (construction != Construction::broadcast)
    return with_accepted(curve, encapsulation_label(group_bits(curve, 1), Notion::adaptive, "BDH", ""));
  // The slots' keys give as many powers of the master secret.
  return encapsulation_label(group_bits(curve, filter.bits), Notion::adaptive, "GDDHE",
                             "; a stronger assumption than the thesis's, which grows with the filter");
}

Security timed_label(pairing::Curve curve, const TreeShape& shape) {
  return with_accepted(curve, encapsulation_label(group_bits(curve, shape.levels()), Notion::selective, "wBDHI",
                                                  "; the interval under attack is chosen beforehand"));
}

Security ibe_label(pairing::Curve curve) {
  Security label = encapsulation_label(group_bits(curve, 1), Notion::adaptive, "BDH", "; names are not hidden");
  label.collusion = unbounded_collusion;
  return with_accepted(curve, label);
}

Security hibe_label(pairing::Curve curve, u64 depth) {
  Security label = encapsulation_label(group_bits(curve, depth), Notion::selective, "wBDHI",
                                       "; the path under attack is chosen beforehand, and paths are not hidden");
  label.collusion = unbounded_collusion;
  return with_accepted(curve, label);
}

Security ibbe_label(pairing::Curve curve, u64 recipients) {
  // Each key gives another power of the master secret, so no number of bits holds for any number of keys.
  constexpr u64 keys = 1 << 20;
  Security label = encapsulation_label(group_bits(curve, keys + recipients), Notion::selective, "GDDHE",
                                       "; the list under attack is chosen beforehand, and lists are not hidden; more "
                                       "keys may be held together, at up to a bit for each factor of four");
  label.collusion = keys;
  return label;
}

Security tls_label() {
  return {.bits = x25519_bits,
          .keys = KeyModel::public_key,
          .assumption = "ECDH, ECDSA",
          .post_quantum = false,
          .standing = Standing::sound,
          .note = "the bits are those of X25519 against Pollard's rho; the P-256 certificate and AES-128 have more",
          .accepted_bits = 128};
}

Security early_data_label(Security encapsulation) {
  const Security handshake = tls_label();  // which a false positive falls back to
  encapsulation.accepted_bits = encapsulation.accepted_bits.value_or(encapsulation.bits.value());
  encapsulation.bits = std::min(encapsulation.bits.value(), handshake.bits.value());
  encapsulation.assumption += ", " + handshake.assumption;
  encapsulation.note = concat(
      "early data is forward secret and accepted at most once; with it no certificate is sent, and the BFE public key "
      "is what authenticates the server; ",
      encapsulation.note, ", and at most those of X25519");
  return encapsulation;
}

Security resumption_label(std::optional<u64> modulus_bits) {
  Security label = tls_label();  // of the connection that gives the ticket
  if (modulus_bits && *modulus_bits < 3072) label.accepted_bits = label.bits = 112;
  label.assumption = concat(modulus_bits ? "strong RSA" : "AES", ", ", label.assumption);
  label.note = concat(
      "needs an earlier connection, which gives the ticket, while BFE does not; early data is forward secret and "
      "accepted at most once; the bits are ",
      modulus_bits ? "the least of NIST's for the modulus, with a random oracle, and " : "", "those of X25519");
  return label;
}

}  // namespace cryptosweep::bfe
