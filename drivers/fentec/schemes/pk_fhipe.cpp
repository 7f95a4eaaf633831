#include "drivers/fentec/schemes/pk_fhipe.hpp"

namespace cryptosweep::fentec {

Vector SparseMatrix::times(View t) const {
  require(t.size() == columns, "t has the wrong length: ", t.size(), " entries, and not ", columns);
  Vector product(rows);
  for (const auto& [row, column, value] : entries) {
    const i128 sum = product.at(row) + i128{value} * t[column];
    require(sum >> 62 == 0 || sum >> 62 == -1, "an entry of Mt passes 2^62");
    product[row] = static_cast<i64>(sum);
  }
  return product;
}

PkFhipe::PkFhipe(Curve curve, const InnerProduct& shape, SparseMatrix m)
    : PairingScheme(curve, shape.result_bound()), shape_(shape), m_(std::move(m)) {
  require(m_.rows == shape.length() && m_.columns >= 1, "M needs a row for each coordinate, and a column");
  for (const auto& entry : m_.entries)
    require(entry.row < m_.rows && entry.column < m_.columns, "an entry lies outside M");
}

auto PkFhipe::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const PartialHiding secret(m_.rows, random);
  Scalars logarithms = secret.mask_logarithms(random);
  logarithms.resize(points() + 2 * m_.columns, 0);
  for (u64 side = 0; side < 2; ++side)
    for (const auto& [row, column, value] : m_.entries)
      logarithms[points() + side * m_.columns + column] += secret.v(side)[row] * value;
  const std::vector<G1> all = curve_.g1.times_each(logarithms);
  const auto vm = std::span(all).subspan(points());
  return {{{}, groups::bases_of(group1, std::span(all).first(points())), {vm.begin(), vm.end()}}, {{}, secret}};
}

auto PkFhipe::keygen(const SecretKey& msk, View y, const Prg& coins) const -> FunctionKey {
  shape_.y.check(y, "y");
  return {{}, msk.secret.key_for(curve_, pairing::scalars_of(y), coins)};
}

auto PkFhipe::encrypt(const PublicKey& mpk, View t, const Prg& coins) const -> Ciphertext {
  const Vector x = m_.times(t);
  shape_.x.check(x, "x");
  require(mpk.vm.size() == 2 * t.size(), "the public key has another length");
  std::vector<G1> lifted(x.size(), group1.zero());
  groups::add_short_multiples(group1, lifted, curve_.g1.value(), x);
  const std::array vx{groups::multi_scalar_mul_small(group1, std::span(mpk.vm).first(t.size()), t),
                      groups::multi_scalar_mul_small(group1, std::span(mpk.vm).last(t.size()), t)};
  WordStream random(coins, 0);
  return {{}, PartialHiding::encrypt(mpk.masks, vx, lifted, random)};
}

i64 PkFhipe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  return logarithm_.of(pairing::pair(ct.points, key.points), bound_);
}

std::string PkFhipe::label() const {
  std::string matrix = concat(shape_.label(), ", ", m_.columns, " columns:");
  matrix.append(reinterpret_cast<const char*>(m_.entries.data()), std::span(m_.entries).size_bytes());
  return label_of("pk-fhipe", matrix);
}

void PkFhipe::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.masks, points());
  archive.items(group1, mpk.vm, 2 * m_.columns);
}

}  // namespace cryptosweep::fentec
