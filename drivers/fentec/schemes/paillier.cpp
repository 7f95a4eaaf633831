#include "drivers/fentec/schemes/paillier.hpp"

#include "kernels/bigint/primes.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace bigint;
using groups::Units;

/// Wider than sqrt(128) N^(5/2): k^2 must pass 128 N^5 * 2 ln 2.
Facct secret_distribution(const Integer& n) { return Facct(sqrt(178 * n * n * n * n * n) + 1); }

}  // namespace

Paillier::Modulus Paillier::Modulus::generate(u64 bits, Backend backend, const Prg& coins) {
  Modulus modulus;
  for (u64 attempt = 0; modulus.factors.size() < 2; ++attempt)
    if (Integer prime = random_safe_prime(bits / 2, backend, coins.derive("prime", attempt));
        modulus.factors.empty() || prime != modulus.factors[0])
      modulus.factors.push_back(prime);
  modulus.n = modulus.factors[0] * modulus.factors[1];
  const Units group(modulus.n * modulus.n, backend);
  WordStream random(coins, 0);
  modulus.g = group.integer_of(group.multiple(group.element_of(random_below(random, group.modulus())), 2 * modulus.n));
  return modulus;
}

Paillier::Paillier(Modulus modulus, const InnerProduct& shape, Backend backend)
    : modulus_(std::move(modulus)),
      shape_(shape),
      group_(modulus_.n * modulus_.n, backend),
      g_(group_, group_.element_of(modulus_.g)),
      secrets_(secret_distribution(modulus_.n)) {
  const Integer largest = std::max(shape.x.bound, shape.y.bound);
  require(2 * shape.length() * largest * largest < modulus_.n, "the modulus is too small for these vectors");
  for (const Integer& prime : modulus_.factors) {
    const Units half(prime * prime, backend);
    halves_.push_back({half, {half, half.element_of(modulus_.g % half.modulus())}, prime / 2});
  }
}

void Paillier::prepare() {
  constexpr groups::TablePlan plan{groups::generator_table.uses, groups::generator_table.max_entries / 2};
  g_.prepare(bit_length(modulus_.n), plan);
  for (Half& half : halves_) half.g.prepare(bit_length(half.order), plan);
}

auto Paillier::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  require(halves_.size() == 2, "setup needs the factors of the modulus");
  SecretKey msk{{}, secrets_.draw(shape_.length(), coins, 0)};
  // Each h_i is found modulo the square of each factor, and recombined by the Chinese remainder theorem.
  std::vector<std::vector<Units::Element>> powers;
  for (const Half& half : halves_) {
    Integers exponents;
    for (const Integer& s : msk.s) exponents.push_back(reduced(s, half.order));
    powers.push_back(half.g.times_each(exponents));
  }
  const Units& first = halves_[0].group;
  const Units& second = halves_[1].group;
  const Units::Element inverse = second.negated(second.element_of(first.modulus() % second.modulus()));
  const Integer weight = second.integer_of(inverse);
  PublicKey mpk{{}, groups::FixedBases<Units>(shape_.length())};
  parallel_for(shape_.length(), [&](u64 i) {
    const Integer low = first.integer_of(powers[0][i]);
    const Integer high = reduced((second.integer_of(powers[1][i]) - low) * weight, second.modulus());
    mpk.h[i] = {group_, group_.element_of(low + high * first.modulus())};
  });
  return {std::move(mpk), std::move(msk)};
}

auto Paillier::keygen(const SecretKey& msk, View y) const -> FunctionKey {
  shape_.y.check(y, "y");
  return {{}, {y.begin(), y.end()}, inner_product(msk.s, y)};
}

Units::Element Paillier::encoded(const Integer& x) const {
  return group_.element_of(1 + reduced(x, modulus_.n) * modulus_.n);
}

Integer Paillier::decoded(const Units::Element& encoding, const Integer& bound) const {
  const Integer u = group_.integer_of(encoding) - 1;
  require<DecryptionFailed>(u % modulus_.n == 0, "the key does not open this ciphertext");
  Integer x = centred(u / modulus_.n, modulus_.n);
  require<DecryptionFailed>(abs(x) <= bound, "the result is beyond its bound");
  return x;
}

auto Paillier::encrypt(const PublicKey& mpk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  return encrypt_integers(mpk, Integers(x.begin(), x.end()), coins);
}

auto Paillier::encrypt_integers(const PublicKey& mpk, std::span<const Integer> x, const Prg& coins) const
    -> Ciphertext {
  require(mpk.h.size() == x.size(), "the public key has another length");
  WordStream random(coins, 0);
  const Integer r = random_below(random, modulus_.n / 4 + 1);
  Ciphertext ct{{}, g_.times(r), groups::each_times(group_, mpk.h, r)};
  parallel_for(x.size(), [&](u64 i) { group_.add(ct.C[i], ct.C[i], encoded(x[i])); });
  return ct;
}

// C_y = C_0^(-s_y) prod_i C_i^(y_i) = 1 + <x, y> N mod N^2
std::vector<i128> Paillier::decrypt_each(std::span<const FunctionKey> keys, const Ciphertext& ct) const {
  Integers sizes;
  for (const FunctionKey& key : keys) sizes.emplace_back(abs(key.s_y));
  const auto masks = groups::FixedBase(group_, ct.C_0).times_each(sizes);
  std::vector<i128> results;
  for (u64 i = 0; i < keys.size(); ++i) {
    shape_.y.check(keys[i].y, "y");
    Units::Element C_y = groups::multi_scalar_mul_small(group_, ct.C, keys[i].y);
    group_.add(C_y, C_y, keys[i].s_y < 0 ? masks[i] : group_.negated(masks[i]));
    results.push_back(to_i128(decoded(C_y, integer_of(shape_.result_bound()))));
  }
  return results;
}

void Paillier::visit(Archive& archive, PublicKey& mpk) const {
  archive.constant(bigint::bytes_of(modulus_.n));
  Units::Element g = g_.value();
  archive.item(group_, g);
  require<CorruptObject>(group_.equal(g, g_.value()), "the public key has another generator");
  archive.items(groups::FixedBaseCodec<Units>{group_}, mpk.h, shape_.length());
}

void Paillier::visit(Archive& archive, SecretKey& msk) const {
  archive.items(BoundedCodec(secrets_.largest()), msk.s, shape_.length());
}

void Paillier::visit(Archive& archive, FunctionKey& key) const {
  shape_.y.visit(archive, key.y);
  archive.item(BoundedCodec(secrets_.largest() * shape_.length() * shape_.y.bound), key.s_y);
}

void Paillier::visit(Archive& archive, FunctionKeys& keys) const {
  u64 count = keys.each.size();
  archive.number(count, shape_.length());
  keys.each.resize(count);
  for (FunctionKey& key : keys.each) visit(archive, key);
}

void Paillier::visit(Archive& archive, Ciphertext& ct) const {
  archive.item(group_, ct.C_0);
  archive.items(group_, ct.C, shape_.length());
}

}  // namespace cryptosweep::fentec
