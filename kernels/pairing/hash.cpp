#include "kernels/pairing/hash.hpp"

#include <gmp.h>

#include "kernels/core/openssl.hpp"

namespace cryptosweep::pairing {
namespace {

using mcl::Fp;

bool has_standard_hash(std::string_view tag) {
  require(tag.size() < 256, "a hash's tag has at most 255 bytes");
  return mcl::getCurveType() == MCL_BLS12_381;
}

/// Uniform field elements and signs that depend on a message, for a field of 254 bits.
class Draws {
 public:
  Draws(std::string_view tag, std::string_view message, u8 group)
      : seed_(Sha256().add(std::array{group, static_cast<u8>(tag.size())}).add(tag).add(message).finish()) {}

  std::pair<Fp, bool> next() {
    for (Fp x;;) {
      Sha256Digest bits = Sha256().add(seed_).add(std::bit_cast<std::array<u8, 8>>(count_++)).finish();
      const bool sign = bits.back() >> 7 != 0;
      bits.back() &= 0x3f;
      bool is_in_range = false;
      x.setArray(&is_in_range, bits.data(), bits.size());
      if (is_in_range) return {x, sign};
    }
  }

 private:
  Sha256Digest seed_;
  u64 count_ = 0;
};

/// GMP's symbol is far quicker than mcl's. Montgomery's factor is a square, so it may stay.
bool is_square(const Fp& x) {
  const auto words = static_cast<mp_size_t>(Fp::getUnitSize());
  mpz_t number;
  mpz_t prime;
  return mpz_jacobi(mpz_roinit_n(number, x.getUnit(), words), mpz_roinit_n(prime, Fp::getOp().p, words)) == 1;
}

}  // namespace

mcl::G1 hash_to_g1(std::string_view tag, std::string_view message) {
  mcl::G1 point;
  if (has_standard_hash(tag)) {
    mcl::hashAndMapToG1(point, message.data(), message.size(), tag.data(), tag.size());
    return point;
  }
  for (Draws draws(tag, message, 1);;) {
    const auto [x, sign] = draws.next();
    Fp y;
    mcl::G1::getWeierstrass(y, x);
    if (!is_square(y)) continue;
    Fp::pow(y, y, (Fp::getOp().mp + 1) / 4);
    point.set(x, sign ? -y : y);
    return point;
  }
}

mcl::G2 hash_to_g2(std::string_view tag, std::string_view message) {
  std::array<mcl::G2, 2> points;
  if (has_standard_hash(tag)) {
    mcl::hashAndMapToG2(points[0], message.data(), message.size(), tag.data(), tag.size());
    return points[0];
  }
  Draws draws(tag, message, 2);
  for (mcl::G2& point : points) mcl::mapToG2(point, {draws.next().first, draws.next().first});
  return points[0] + points[1];
}

}  // namespace cryptosweep::pairing
