#include "drivers/fentec/schemes/lwe_selective.hpp"

#include <cmath>

#include "drivers/fentec/schemes/parts.hpp"
#include "kernels/bigint/facct.hpp"
#include "kernels/bigint/primes.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

SelectiveLwe::Sizes::Sizes(const InnerProduct& shape, u64 dimension) : n(dimension) {
  const u64 length = shape.length();
  p = largest_prime(bit_length(shape.x.bound) + bit_length(shape.y.bound) + bit_length(length) + 2);
  const double p_by = p.get_d() * static_cast<double>(shape.y.bound);
  const double x_size = static_cast<double>(shape.x.bound) * std::sqrt(length) + 1;
  const auto bits =
      static_cast<u64>(1.5 * std::log2(8 * static_cast<double>(n) * std::sqrt(n + length + 1) * p_by * x_size)) + 2;
  require(bits <= LimbRows::max_bits, "the modulus would have ", bits, " bits, and the limit is ", LimbRows::max_bits);
  q = largest_prime(bits);
  m = (n + length + 1) * bits + 2 * n + 1;
  deviation = q.get_d() / (2 * p_by * std::sqrt(2 * static_cast<double>(length * m) * static_cast<double>(n)));
  require(deviation > 2 * std::sqrt(n) * x_size, "n=", n, " leaves too little room for noise at this length and bound");
}

SelectiveLwe::SelectiveLwe(const InnerProduct& shape, u64 n, Block seed, Backend backend, Communicator comm)
    : shape_(shape), sizes_(shape, n), a_(sizes_.m, n, sizes_.q, seed, backend, std::move(comm)) {}

Fingerprint SelectiveLwe::fingerprint_of(const PublicKey& mpk, View y) const {
  require(mpk.U.size() == a_.local_rows() * row_bytes(), "the public key has another size");
  const ResidueCodec& residues = a_.residues();
  const Integers uy = a_.sum_over_tiles(Fingerprint::entries, [&](const LweMatrix::Tile& tile, Integers& sums) {
    if (tile.first != 0) return;
    for (u64 i = 0; i < sums.size(); ++i)
      for (u64 j = 0; j < y.size(); ++j)
        add_multiple(sums[i], residues.decode(&mpk.U[i * row_bytes() + j * residues.bytes()]), y[j]);
  });
  return {uy, sizes_.q};
}

Fingerprint SelectiveLwe::fingerprint_of(const Integers& k) const {
  require(k.size() == sizes_.n, "the key has another length");
  LimbRows rows = a_.zeros(2, sizes_.n);
  for (u64 j = 0; j < sizes_.n; ++j) rows.set(0, j, k[j]);
  Integers ak(Fingerprint::entries);
  for (u64 i = 0; i < ak.size(); ++i) {
    a_.expand(i, rows, 1);
    rows.add_dot(ak[i], 0, rows, 1);
  }
  return {ak, sizes_.q};
}

Fingerprint SelectiveLwe::fingerprint_of(const SecretKey& msk) const {
  Integers first_column;
  for (const Integers& row : msk.S) first_column.push_back(row[0]);
  return fingerprint_of(first_column);
}

auto SelectiveLwe::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  const u64 length = shape_.length();
  const ResidueCodec& residues = a_.residues();
  LimbRows columns = a_.zeros(length, sizes_.n);
  SecretKey msk{{}, std::vector<Integers>(sizes_.n)};
  const Prg secret_coins = coins.derive("s");
  for (u64 j = 0; j < length; ++j) {
    columns.draw(j, secret_coins, j);
    for (u64 i = 0; i < sizes_.n; ++i) msk.S[i].push_back(columns.at(j, i));
  }
  msk.setup = fingerprint_of(msk);
  const Facct noise = Facct::at_least(sizes_.deviation);
  PublicKey mpk{{}, std::vector<u8>(a_.local_rows() * row_bytes())};
  a_.for_tiles([&](const LweMatrix::Tile& tile) {
    constexpr u64 cached_rows = 4;
    const u64 width = residues.bytes();
    LimbRows rows = a_.zeros(cached_rows, sizes_.n);
    Facct::Stream errors(noise, coins, tile.first);
    Integer entry;
    for (u64 first = 0; first < tile.rows; first += cached_rows) {
      const u64 count = std::min(cached_rows, tile.rows - first);
      for (u64 i = 0; i < count; ++i) a_.expand(tile.first + first + i, rows, i);
      for (u64 j = 0; j < length; ++j)
        for (u64 i = 0; i < count; ++i) {
          errors.next(entry);
          rows.add_dot(entry, i, columns, j);
          mpz_mod(entry.get_mpz_t(), entry.get_mpz_t(), sizes_.q.get_mpz_t());
          residues.encode(entry, &mpk.U[((tile.local_row + first + i) * length + j) * width]);
        }
    }
  });
  return {std::move(mpk), std::move(msk)};
}

auto SelectiveLwe::keygen(const SecretKey& msk, View y) const -> FunctionKey {
  shape_.y.check(y, "y");
  FunctionKey key{{}, {y.begin(), y.end()}, Integers(msk.S.size()), msk.setup.masked_by(y)};
  parallel_for(msk.S.size(), [&](u64 i) { key.k[i] = reduced(inner_product(msk.S[i], y), sizes_.q); });
  return key;
}

auto SelectiveLwe::encrypt(const PublicKey& mpk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  const Fingerprint fingerprint = fingerprint_of(mpk, first_coordinate);
  const u64 n = sizes_.n;
  const u64 width = a_.residues().bytes();
  // One pass adds up the rows of (A | U) that r selects.
  Integers sums_of_rows = a_.sum_over_tiles(n + x.size(), [&](const LweMatrix::Tile& tile, Integers& sums) {
    std::array<Block, LweMatrix::tile_rows / 128> r;
    coins.fill(tile.first, 0, r);
    LimbRows row = a_.zeros(1, n);
    LimbRows::RowSum Ar(row);
    std::vector<std::uint16_t> Ur(row_bytes());  // byte by byte, which a tile's rows cannot overflow
    for (u64 i = 0; i < tile.rows; ++i) {
      if (!bit_at(cryptosweep::bytes_of(r.data()), i)) continue;
      a_.expand(tile.first + i, row, 0);
      Ar.add(0);
      const u8* bytes = &mpk.U[(tile.local_row + i) * Ur.size()];
      std::transform(Ur.begin(), Ur.end(), bytes, Ur.begin(), std::plus());
    }
    for (u64 j = 0; j < n; ++j) Ar.add_to(sums[j], j);
    Integer entry;
    for (u64 j = 0; j < x.size(); ++j) {
      entry = 0;
      for (u64 byte = width; byte-- > 0;) (entry <<= 8) += Ur[j * width + byte];
      sums[n + j] += entry;
    }
  });
  Ciphertext ct{{}, Integers(n), Integers(x.size()), fingerprint};
  split(std::move(sums_of_rows), ct.c_0, ct.c_1);
  for (u64 j = 0; j < x.size(); ++j)
    ct.c_1[j] = reduced(ct.c_1[j] + rounded_quotient(x[j] * sizes_.q, sizes_.p), sizes_.q);
  return ct;
}

// d = <y, c_1> - <k, c_0> is <x, y> q / p and a little noise.
i128 SelectiveLwe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  require(ct.c_0.size() == sizes_.n && ct.c_1.size() == shape_.length(), "the ciphertext has another length");
  key.setup.masked_by(key.y).require_match(ct.setup, "the key and the ciphertext");
  const Integer d = centred(inner_product(ct.c_1, key.y) - inner_product(ct.c_0, key.k), sizes_.q);
  const Integer result = rounded_quotient(d * sizes_.p, sizes_.q);
  require<DecryptionFailed>(abs(result) <= integer_of(shape_.result_bound()), "the result is beyond its bound");
  return to_i128(result);
}

i128 SelectiveLwe::decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  fingerprint_of(key.k).require_match(fingerprint_of(mpk, key.y), "the key and the public key");
  ct.setup.require_match(fingerprint_of(mpk, first_coordinate), "the ciphertext and the public key");
  return decrypt(key, ct);
}

void SelectiveLwe::visit(Archive& archive, PublicKey& mpk) const {
  a_.visit(archive);
  archive.begin_records(sizes_.m, row_bytes());
  archive.bytes(mpk.U, a_.local_rows() * row_bytes());
  if (!archive.is_reading()) return;
  const std::vector<u8> q = bigint::bytes_of(sizes_.q);
  for (auto end = mpk.U.rbegin(); end != mpk.U.rend(); end += std::ssize(q))
    require<CorruptObject>(std::lexicographical_compare(end, end + std::ssize(q), q.rbegin(), q.rend()),
                           "a stored number is out of range");
}

void SelectiveLwe::visit(Archive& archive, SecretKey& msk) const {
  msk.S.resize(sizes_.n);
  for (Integers& row : msk.S) archive.items(a_.residues(), row, shape_.length());
  if (archive.is_reading()) msk.setup = fingerprint_of(msk);
}

void SelectiveLwe::visit(Archive& archive, FunctionKey& key) const {
  shape_.y.visit(archive, key.y);
  archive.items(a_.residues(), key.k, sizes_.n);
  key.setup.visit(archive);
}

void SelectiveLwe::visit(Archive& archive, Ciphertext& ct) const {
  archive.items(a_.residues(), ct.c_0, sizes_.n);
  archive.items(a_.residues(), ct.c_1, shape_.length());
  ct.setup.visit(archive);
}

}  // namespace cryptosweep::fentec
