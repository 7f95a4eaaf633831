#include "drivers/fentec/schemes/lwe_adaptive.hpp"

#include <cmath>

#include "kernels/bigint/primes.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

AdaptiveLwe::Sizes::Sizes(const InnerProduct& shape, u64 dimension) : n(dimension) {
  const Integer results = integer_of(shape.result_modulus());
  const double k = results.get_d();
  const auto real_n = static_cast<double>(n);
  for (u64 bits = 32; bits <= LimbRows::max_bits; ++bits) {
    m = 2 * ceil_div(101 * n * bits, 200);
    const double mu = std::max(static_cast<double>(m), k * k);
    secret_deviations = {std::sqrt(real_n * mu * std::log2(m)),
                         std::pow(real_n, 3.5) * std::sqrt(m) * mu * std::pow(std::log2(m), 2.5)};
    const double inverse_alpha =
        k * k * std::sqrt(n) * std::hypot(secret_deviations[0], secret_deviations[1]) * std::log2(n);
    const double needed =
        k * std::pow(real_n, 6) * static_cast<double>(bits * bits) * std::pow(std::log2(n), 3) * inverse_alpha;
    if (static_cast<double>(bits) < std::floor(std::log2(needed)) + 2) continue;
    require(shape.length() <= m / 2, "length must be at most half the matrix's ", m, " rows; raise n");
    q = largest_prime(bits);
    delta = q / results;
    // Decryption's noise is the errors times the key, and ten deviations of it must fit in half of delta.
    // GoFE's alpha ensures that only from about bound * sqrt(length) = 20 on.
    const double key_norm = static_cast<double>(shape.y.bound) *
                            std::sqrt(static_cast<double>(shape.length() * m) / 2) *
                            std::hypot(secret_deviations[0], secret_deviations[1]);
    deviation = std::min(q.get_d() / inverse_alpha, delta.get_d() / (20 * key_norm));
    return;
  }
  throw BadInput(concat("the modulus would pass the limit of ", LimbRows::max_bits, " bits; lower bound or length"));
}

AdaptiveLwe::AdaptiveLwe(const InnerProduct& shape, u64 n, Block seed, Backend backend, Communicator comm)
    : shape_(shape),
      sizes_(shape, n),
      a_(sizes_.m, n, sizes_.q, seed, backend, std::move(comm)),
      secrets_{Facct::at_least(sizes_.secret_deviations[0]), Facct::at_least(sizes_.secret_deviations[1])} {}

Fingerprint AdaptiveLwe::fingerprint_of(const PublicKey& mpk, View y) const {
  require(mpk.U.size() == shape_.length() * sizes_.n, "the public key has another size");
  Integers yu(Fingerprint::entries);
  for (u64 column = 0; column < yu.size(); ++column)
    for (u64 j = 0; j < y.size(); ++j) add_multiple(yu[column], mpk.U[j * sizes_.n + column], y[j]);
  return {yu, sizes_.q};
}

Fingerprint AdaptiveLwe::fingerprint_of(const Integers& k) const {
  require(k.size() == a_.local_rows(), "the key has another length");
  const Integers ka = a_.sum_over_tiles(Fingerprint::entries, [&](const LweMatrix::Tile& tile, Integers& sums) {
    LimbRows row = a_.zeros(1, sizes_.n);
    for (u64 i = 0; i < tile.rows; ++i) {
      a_.expand(tile.first + i, row, 0);
      for (u64 column = 0; column < sums.size(); ++column) sums[column] += k[tile.local_row + i] * row.at(0, column);
    }
  });
  return {ka, sizes_.q};
}

Fingerprint AdaptiveLwe::fingerprint_of(const SecretKey& msk) const {
  Integers first_row;
  for (u64 i = 0; i < msk.Z.size(); i += shape_.length()) first_row.push_back(msk.Z[i]);
  return fingerprint_of(first_row);
}

auto AdaptiveLwe::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  const u64 length = shape_.length();
  const u64 half = sizes_.m / 2;
  SecretKey msk{{}, Integers(a_.local_rows() * length)};
  Integers U = a_.sum_over_tiles(length * sizes_.n, [&](const LweMatrix::Tile& tile, Integers& sums) {
    LimbRows z = a_.zeros(length, tile.rows);
    std::array streams{Facct::Stream(secrets_[0], coins, 2 * tile.first),
                       Facct::Stream(secrets_[1], coins, 2 * tile.first + 1)};
    Integer residue;
    for (u64 i = 0; i < tile.rows; ++i)
      for (u64 j = 0; j < length; ++j) {
        Integer& entry = msk.Z[(tile.local_row + i) * length + j];
        streams[(tile.first + i) / half].next(entry);
        if (tile.first + i == half + j) ++entry;
        z.set(j, i, entry < 0 ? residue = entry + sizes_.q : entry);
      }
    const LimbRows columns = a_.expanded(tile).transposed();
    for (u64 column = 0; column < sizes_.n; ++column)
      for (u64 j = 0; j < length; ++j) z.add_dot(sums[j * sizes_.n + column], j, columns, column);
  });
  PublicKey mpk{{}, std::move(U)};
  msk.setup = fingerprint_of(mpk, first_coordinate);  // U has no noise, so this saves a pass over A
  return {std::move(mpk), std::move(msk)};
}

auto AdaptiveLwe::keygen(const SecretKey& msk, View y) const -> FunctionKey {
  shape_.y.check(y, "y");
  FunctionKey key{{}, {y.begin(), y.end()}, Integers(msk.Z.size() / y.size()), msk.setup.masked_by(y)};
  parallel_for(key.k.size(),
               [&](u64 i) { key.k[i] = inner_product(std::span(msk.Z).subspan(i * y.size(), y.size()), y); });
  return key;
}

auto AdaptiveLwe::encrypt(const PublicKey& mpk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  const u64 n = sizes_.n;
  const Facct noise = Facct::at_least(sizes_.deviation);
  LimbRows secret = a_.zeros(1, n);
  secret.draw(0, coins.derive("s"), 0);
  const Integers e_1 = noise.draw(x.size(), coins, sizes_.m);
  Ciphertext ct{{}, Integers(a_.local_rows()), Integers(x.size()), fingerprint_of(mpk, first_coordinate)};
  a_.for_tiles([&](const LweMatrix::Tile& tile) {
    LimbRows row = a_.zeros(1, n);
    Facct::Stream e_0(noise, coins, tile.first);
    for (u64 i = 0; i < tile.rows; ++i) {
      Integer& entry = ct.c_0[tile.local_row + i];
      e_0.next(entry);
      a_.expand(tile.first + i, row, 0);
      row.add_dot(entry, 0, secret, 0);
      entry = reduced(std::move(entry), sizes_.q);
    }
  });
  Integers s;
  for (u64 i = 0; i < n; ++i) s.push_back(secret.at(0, i));
  for (u64 j = 0; j < x.size(); ++j)
    ct.c_1[j] = reduced(inner_product(std::span(mpk.U).subspan(j * n, n), s) + e_1[j] + x[j] * sizes_.delta, sizes_.q);
  return ct;
}

// <y, c_1> - <k, c_0> is delta <x, y> and a little noise.
i128 AdaptiveLwe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  require(key.k.size() == a_.local_rows() && ct.c_0.size() == a_.local_rows(),
          "the key or ciphertext has another length");
  key.setup.masked_by(key.y).require_match(ct.setup, "the key and the ciphertext");
  const Integers mask = a_.sum_over_tiles(1, [&](const LweMatrix::Tile& tile, Integers& sums) {
    sums[0] += inner_product(std::span(key.k).subspan(tile.local_row, tile.rows),
                             std::span(ct.c_0).subspan(tile.local_row, tile.rows));
  });
  const Integer result = rounded_quotient(centred(inner_product(ct.c_1, key.y) - mask[0], sizes_.q), sizes_.delta);
  require<DecryptionFailed>(abs(result) <= integer_of(shape_.result_bound()), "the result is beyond its bound");
  return to_i128(result);
}

i128 AdaptiveLwe::decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  fingerprint_of(key.k).require_match(fingerprint_of(mpk, key.y), "the key and the public key");
  ct.setup.require_match(fingerprint_of(mpk, first_coordinate), "the ciphertext and the public key");
  return decrypt(key, ct);
}

template <class Codec>
void AdaptiveLwe::visit_rows(Archive& archive, const Codec& codec, Integers& entries, u64 for_each_row) const {
  archive.begin_records(sizes_.m, for_each_row * codec.bytes());
  archive.items(codec, entries, a_.local_rows() * for_each_row);
}

void AdaptiveLwe::visit(Archive& archive, PublicKey& mpk) const {
  a_.visit(archive);
  archive.items(a_.residues(), mpk.U, shape_.length() * sizes_.n);
}

void AdaptiveLwe::visit(Archive& archive, SecretKey& msk) const {
  visit_rows(archive, BoundedCodec(secrets_[1].largest()), msk.Z, shape_.length());
  if (archive.is_reading()) msk.setup = fingerprint_of(msk);
}

void AdaptiveLwe::visit(Archive& archive, FunctionKey& key) const {
  shape_.y.visit(archive, key.y);
  const BoundedCodec codec(secrets_[1].largest() * shape_.length() * shape_.y.bound);
  key.setup.visit(archive, a_.local_rows() * codec.bytes());
  visit_rows(archive, codec, key.k, 1);
}

void AdaptiveLwe::visit(Archive& archive, Ciphertext& ct) const {
  archive.items(a_.residues(), ct.c_1, shape_.length());
  ct.setup.visit(archive, a_.local_rows() * a_.residues().bytes());
  visit_rows(archive, a_.residues(), ct.c_0, 1);
}

}  // namespace cryptosweep::fentec
