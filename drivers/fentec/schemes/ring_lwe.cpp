#include "drivers/fentec/schemes/ring_lwe.hpp"

#include <cmath>

#include "drivers/fentec/schemes/ring_coefficients.hpp"
#include "kernels/ring/buffer.hpp"
#include "kernels/ring/moduli.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace bigint;
using ring::Row;

constexpr double kappa = 128;
constexpr u64 batch_polys = 32;
/// Up to this many coefficients of a product are cheaper one by one.
constexpr u64 max_single_coefficients = 8;

/// Each n, with the most bits of a modulus at which the primal attack needs blocks beyond kappa / 0.265, for errors of
/// deviation 1. Stored objects do not name their ring, so these cannot change with a cost model.
constexpr std::array<std::pair<u64, u32>, 6> secure_rings{
    {{1024, 19}, {2048, 40}, {4096, 81}, {8192, 163}, {16384, 328}, {32768, 657}}};

Facct gaussian_of(double sigma) { return Facct(Integer(std::round(sigma / Facct::unit_deviation))); }

/// sum_i y_i s_i, where s has the polynomials s_i end to end, and Sum holds every coefficient.
template <class Sum>
std::vector<Sum> weighted_sum(View s, View y) {
  const u64 n = s.size() / y.size();
  std::vector<Sum> k(n);
  constexpr u64 run = 1024;
  parallel_for(n / run, [&](u64 part) {
    for (u64 i = 0; i < y.size(); ++i)
      std::transform(&k[part * run], &k[part * run] + run, &s[i * n + part * run], &k[part * run],
                     [factor = Sum{y[i]}](Sum sum, i64 each) { return sum + factor * each; });
  });
  return k;
}

/// EntryCodec's encoding, for a bound below 2^126.
struct KeyCoefficientCodec {
  explicit KeyCoefficientCodec(const Integer& maximum)
      : bound(to_i128(maximum)), width(BoundedCodec(maximum).bytes()) {}

  u64 bytes() const { return width; }
  void encode(i128 coefficient, u8* out) const {
    require(-bound <= coefficient && coefficient <= bound, "an entry to be stored is beyond its bound");
    coefficient += bound;
    std::memcpy(out, &coefficient, width);
  }
  i128 decode(const u8* in) const {
    i128 shifted = 0;
    std::memcpy(&shifted, in, width);
    require<CorruptObject>(shifted >= 0 && shifted <= 2 * bound, "a stored entry is beyond its bound");
    return shifted - bound;
  }

  i128 bound;
  u64 width;
};

}  // namespace

RingLwe::Sizes::Sizes(const InnerProduct& shape) {
  const auto length = static_cast<double>(shape.length());
  const auto y_sum = length * static_cast<double>(shape.y.bound);
  const auto results = static_cast<double>(shape.result_modulus());
  const auto rounded_up = [](double deviation) {
    return std::ceil(deviation / Facct::unit_deviation) * Facct::unit_deviation;
  };
  for (const auto& [dimension, max_modulus_bits] : secure_rings) {
    n = dimension;
    auto& [sigma_1, sigma_2, sigma_3] = deviations;
    sigma_1 = rounded_up(2 * std::sqrt(length) * static_cast<double>(shape.x.bound));
    sigma_2 = rounded_up(static_cast<double>(n) * sigma_1 * std::sqrt(2 * kappa * (length + 2)));
    sigma_3 = rounded_up(std::sqrt(2) * sigma_2);
    const double min_q =
        2 * results * y_sum * (2 * static_cast<double>(n) * kappa * sigma_1 * sigma_2 + std::sqrt(kappa) * sigma_3);
    modulus_bits = static_cast<u32>(std::ceil(std::log2(min_q) + 0.001));
    if (modulus_bits <= max_modulus_bits) return;
  }
  throw BadInput("no ring up to n=32768 is secure at this bound and length");
}

RingLwe::RingLwe(const InnerProduct& shape, u64 vectors, Block seed, Backend backend)
    : shape_(shape),
      vectors_(vectors),
      seed_(seed),
      sizes_(shape),
      engine_(ring::ring_with(sizes_.n, sizes_.modulus_bits, ring::ModulusKind::prime), backend),
      a_(engine_.uniform(1, Prg(aes_backend_for(backend), seed), 0)),
      chi_1_(gaussian_of(sizes_.deviations[0])),
      chi_2_(gaussian_of(sizes_.deviations[1])),
      chi_3_(gaussian_of(sizes_.deviations[2])) {
  require(vectors >= 1 && vectors <= sizes_.n, "a ciphertext holds 1 to ", sizes_.n, " vectors, not ", vectors);
  mpz_import(residues_.modulus.get_mpz_t(), engine_.ring().words, -1, sizeof(u32), 0, 0, engine_.ring().q);
  delta_ = residues_.modulus / integer_of(shape.result_modulus());
}

std::unique_ptr<ring::Multiplier> RingLwe::times(const Row& poly, u32 bits) const {
  const auto digits = ring::cheapest_digits(engine_.exactness(), sizes_.n, 0, bits, sizes_.modulus_bits);
  return engine_.multiplier({engine_.times_powers(poly, digits, digits.count)}, digits);
}

Row RingLwe::gaussian_2(const Prg& coins, u64 stream) const {
  if (chi_2_.largest().fits_slong_p()) {
    Vector drawn(sizes_.n);
    chi_2_.draw(drawn, coins, stream);
    return polynomial_of(engine_, drawn.data());
  }
  std::vector<i128> drawn(sizes_.n);
  std::ranges::transform(chi_2_.draw(sizes_.n, coins, stream), drawn.begin(), to_i128);
  return polynomial_of(engine_, drawn.data());
}

Fingerprint RingLwe::fingerprint_of(const PublicKey& mpk, View y) const {
  require(mpk.u.count == shape_.length(), "the public key has another length");
  Integers sums(Fingerprint::entries);
  for (u64 i = 0; i < y.size(); ++i)
    for (u64 j = 0; j < sums.size(); ++j) add_multiple(sums[j], coefficient_of(engine_.ring(), mpk.u.poly(i), j), y[i]);
  return {sums, residues_.modulus};
}

Fingerprint RingLwe::fingerprint_of(const Row& k) const {
  const Row product = engine_.dot(a_, k);
  Integers first;
  for (u64 j = 0; j < Fingerprint::entries; ++j) first.push_back(coefficient_of(engine_.ring(), product.poly(0), j));
  return {first, residues_.modulus};
}

Fingerprint RingLwe::fingerprint_of(const SecretKey& msk) const {
  return fingerprint_of(polynomial_of(engine_, msk.s.data()));
}

auto RingLwe::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  const u64 length = shape_.length(), n = sizes_.n;
  SecretKey msk;
  msk.s.reserve(length * n);
  ring::prefer_huge_pages(msk.s.data(), length * n * sizeof(i64));
  msk.s.resize(length * n);
  PublicKey mpk{{}, engine_.row(length)};
  // A thread makes each u_i from start to end, so that s_i and e_i are used while they are in its cache.
  std::atomic<u64> next = 0;
  parallel_for(std::min(length, available_threads()), [&](u64) {
    const Row s = engine_.row(1), e = engine_.row(1);
    Vector errors(n);
    std::unique_ptr<ring::Multiplier> times_a;
    u32 bits = 0;  // of the widest secret so far, which often needs one limb less than the sampler's bound
    for (u64 i = next++; i < length; i = next++) {
      chi_1_.draw(std::span(msk.s).subspan(i * n, n), coins, i);
      write_polynomial(engine_.ring(), &msk.s[i * n], s.poly(0));
      if (const u32 needed = engine_.significant_bits(s); needed > bits) {
        bits = needed;
        times_a = times(a_, bits);
      }
      chi_1_.draw(errors, coins, length + i);
      write_polynomial(engine_.ring(), errors.data(), e.poly(0));
      times_a->multiply(s, {{mpk.u.slice(i, 1), 1, {{e}}}});
    }
  });
  msk.setup = fingerprint_of(msk);
  return {std::move(mpk), std::move(msk)};
}

auto RingLwe::keygen(const SecretKey& msk, View y) const -> FunctionKey {
  shape_.y.check(y, "y");
  require(msk.s.size() == y.size() * sizes_.n, "the master key has another length");
  const Row k = key_bound().fits_slong_p() ? polynomial_of(engine_, weighted_sum<i64>(msk.s, y).data())
                                           : polynomial_of(engine_, weighted_sum<i128>(msk.s, y).data());
  return {{}, {y.begin(), y.end()}, k, msk.setup.masked_by(y)};
}

auto RingLwe::encrypt(const PublicKey& mpk, View x, const Prg& coins) const -> Ciphertext {
  const u64 length = shape_.length();
  require(x.size() == vectors_ * length && mpk.u.count == length, "x or the public key has the wrong length");
  for (u64 v = 0; v < vectors_; ++v) shape_.x.check(x.subspan(v * length, length), "x");
  const Row r = gaussian_2(coins, 0);
  const auto times_r = times(r, sizes_.modulus_bits);
  Ciphertext ct{{}, engine_.row(1), Integers(x.size()), fingerprint_of(mpk, first_coordinate)};
  times_r->multiply(a_, {{ct.c_0, 1, {{gaussian_2(coins, 1)}}}});
  const auto make_c_i = [&](u64 i, const auto& coefficient_of_u_i_r) {
    Facct::Stream f_i(chi_3_, coins, 2 + i);
    for (u64 v = 0, at = i; v < vectors_; ++v, at += length) {
      f_i.next(ct.c[at]);
      ct.c[at] = reduced(ct.c[at] + coefficient_of_u_i_r(v) + delta_ * x[at], residues_.modulus);
    }
  };
  if (vectors_ <= max_single_coefficients) {
    const ShortFactor factor(engine_.ring(), r.poly(0));
    parallel_for(length,
                 [&](u64 i) { make_c_i(i, [&](u64 v) { return factor.coefficient_of_product(mpk.u.poly(i), v); }); });
    return ct;
  }
  const Row masks = engine_.row(batch_polys);
  for (u64 first = 0; first < length; first += batch_polys) {
    const u64 count = std::min(batch_polys, length - first);
    times_r->multiply(mpk.u.slice(first, count), {{masks.slice(0, count)}});
    parallel_for(count, [&](u64 i) {
      make_c_i(first + i, [&](u64 v) { return coefficient_of(engine_.ring(), masks.poly(i), v); });
    });
  }
  return ct;
}

// Coefficient v of sum_i y_i c_i - k c_0 is delta times the result for vector v, and a little noise.
std::vector<i128> RingLwe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  require(ct.c.size() == vectors_ * key.y.size(), "the ciphertext has another length");
  key.setup.masked_by(key.y).require_match(ct.setup, "the key and the ciphertext");
  const Row mask = engine_.dot(ct.c_0, key.k);
  const Integer bound = integer_of(shape_.result_bound());
  std::vector<i128> results(vectors_);
  parallel_for(vectors_, [&](u64 v) {
    const Integer sum = inner_product(std::span(ct.c).subspan(v * key.y.size(), key.y.size()), key.y);
    const Integer result =
        rounded_quotient(centred(sum - coefficient_of(engine_.ring(), mask.poly(0), v), residues_.modulus), delta_);
    require<DecryptionFailed>(abs(result) <= bound, "the result is beyond its bound");
    results[v] = to_i128(result);
  });
  return results;
}

std::vector<i128> RingLwe::decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  fingerprint_of(key.k).require_match(fingerprint_of(mpk, key.y), "the key and the public key");
  ct.setup.require_match(fingerprint_of(mpk, first_coordinate), "the ciphertext and the public key");
  return decrypt(key, ct);
}

void RingLwe::visit(Archive& archive, Row& row, u64 polys) const {
  std::vector<u8> bytes = archive.is_reading() ? std::vector<u8>() : engine_.packed(row);
  archive.bytes(bytes, polys * engine_.ring().packed_bytes(sizes_.modulus_bits));
  if (!archive.is_reading()) return;
  row = engine_.unpack(bytes.data(), polys, sizes_.modulus_bits);
  engine_.combine(row, {{row}});
  require<CorruptObject>(engine_.packed(row) == bytes, "a stored coefficient is out of range");
}

void RingLwe::visit(Archive& archive, PublicKey& mpk) const {
  archive.constant(seed_);
  visit(archive, mpk.u, shape_.length());
}

void RingLwe::visit(Archive& archive, SecretKey& msk) const {
  archive.items(EntryCodec{chi_1_.largest().get_si()}, msk.s, shape_.length() * sizes_.n);
  if (archive.is_reading()) msk.setup = fingerprint_of(msk);
}

void RingLwe::visit(Archive& archive, FunctionKey& key) const {
  shape_.y.visit(archive, key.y);
  std::vector<i128> k;
  if (!archive.is_reading()) k = short_coefficients(engine_.ring(), key.k.poly(0));
  archive.items(KeyCoefficientCodec(key_bound()), k, sizes_.n);
  if (archive.is_reading()) key.k = polynomial_of(engine_, k.data());
  key.setup.visit(archive);
}

void RingLwe::visit(Archive& archive, Ciphertext& ct) const {
  visit(archive, ct.c_0, 1);
  archive.items(residues_, ct.c, vectors_ * shape_.length());
  ct.setup.visit(archive);
}

}  // namespace cryptosweep::fentec
