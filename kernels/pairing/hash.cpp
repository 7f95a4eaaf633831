#include "kernels/pairing/hash.hpp"

#include <gmp.h>

#include "kernels/core/short_sha256.hpp"
#include "kernels/pairing/groups.hpp"
#include "kernels/pairing/roots.hpp"
#include "kernels/pairing/sswu.hpp"
#include "kernels/pairing/subgroups.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

using mcl::Fp;
using mcl::Fp2;

/// Uniform field elements and signs that depend on a message.
class Draws {
 public:
  Draws(std::string_view tag, std::string_view message, u8 group)
      : seed_(ShortSha256().add(std::array{group, length_of_tag(tag)}).add(tag).add(message).finish()) {}

  template <class Field>
  std::pair<Field, bool> next() {
    const u64 bytes = Field::getByteSize();
    for (Field x;;) {
      std::array<u8, ceil_div(MCL_FP_BIT, 256) * sizeof(Sha256Digest)> bits{};
      for (u64 done = 0; done < bytes; done += sizeof(Sha256Digest))
        std::ranges::copy(ShortSha256().add(seed_).add(std::bit_cast<std::array<u8, 8>>(count_++)).finish(),
                          &bits[done]);
      const bool sign = bits[bytes - 1] >> 7 != 0;  // every field leaves this bit free
      bits[bytes - 1] &= 0xff >> (8 * bytes - Field::getBitSize());
      bool is_in_range = false;
      x.setArray(&is_in_range, bits.data(), bytes);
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

u8 length_of_tag(std::string_view tag) {
  require(tag.size() < 256, "a hash's tag has at most 255 bytes");
  return static_cast<u8>(tag.size());
}

template <>
Candidate<G1> draw_candidate(std::string_view tag, std::string_view message) {
  Candidate<G1> drawn;
  for (Draws draws(tag, message, 1);;) {
    std::tie(drawn.x, drawn.is_negated) = draws.next<Fp>();
    G1::getWeierstrass(drawn.square, drawn.x);
    if (is_square(drawn.square)) return drawn;
  }
}

template <>
Candidate<G2> draw_candidate(std::string_view tag, std::string_view message) {
  Candidate<G2> drawn;
  for (Draws draws(tag, message, 2);;) {
    std::tie(drawn.x.a, drawn.is_negated) = draws.next<Fp>();
    drawn.x.b = draws.next<Fp>().first;
    G2::getWeierstrass(drawn.square, drawn.x);
    if (!drawn.square.b.isZero() && is_square(norm_of(drawn.square))) return drawn;
  }
}

template <class Point>
Point point_of(const Candidate<Point>& drawn) {
  const auto y = square_root(drawn.square);
  Point point;
  point.set(drawn.x, drawn.is_negated ? -y : y, false);
  return point;
}

template G1 point_of(const Candidate<G1>&);
template G2 point_of(const Candidate<G2>&);

G1 draw_g1(std::string_view tag, std::string_view message) {
  return without_cofactor(point_of(draw_candidate<G1>(tag, message)));
}

G2 draw_g2(std::string_view tag, std::string_view message) {
  return without_cofactor(point_of(draw_candidate<G2>(tag, message)));
}

Fr draw_scalar(std::string_view tag, std::string_view message) { return Draws(tag, message, 0).next<Fr>().first; }

#ifdef CRYPTOSWEEP_WIDEST_CURVES

bool is_on_bls_curve() { return false; }
mcl::Vint curve_seed() { return bn638::seed(); }

#else

bool is_on_bls_curve() { return mcl::getCurveType() == MCL_BLS12_381 || mcl::getCurveType() == MCL_BLS12_461; }
mcl::Vint curve_seed() { return mcl::Vint(mcl::getCurveParam().z); }

#endif

G1 hash_to_g1(std::string_view tag, std::string_view message) {
  if constexpr (build_width == Width::narrow)
    if (is_on_bls_curve()) return map_to_group<G1>(hash_to_field<Fp>(tag, message));
  return draw_g1(tag, message);
}

G2 hash_to_g2(std::string_view tag, std::string_view message) {
  if constexpr (build_width == Width::narrow)
    if (is_on_bls_curve()) return map_to_group<G2>(hash_to_field<Fp2>(tag, message));
  return draw_g2(tag, message);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
