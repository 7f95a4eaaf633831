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

PkFhipe::PkFhipe(Curve curve, const InnerProduct& shape, SparseMatrix M)
    : PairingScheme(curve, shape.result_bound()), shape_(shape), M_(std::move(M)) {
  require(M_.rows == shape.length() && M_.columns >= 1, "M needs a row for each coordinate, and a column");
  for (const auto& entry : M_.entries)
    require(entry.row < M_.rows && entry.column < M_.columns, "an entry lies outside M");
}

auto PkFhipe::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const PartialHiding secret(M_.rows, random);
  Rows<Fr> of_VM(2, Scalars(M_.columns, 0));
  for (u64 i = 0; i < 2; ++i)
    for (const auto& [row, column, value] : M_.entries) of_VM[i][column] += secret.V(i)[row] * value;
  auto [masks, VM] = times_together(curve_.g1, secret.mask_logarithms(random), joined<Fr>(of_VM));
  return {{{}, groups::bases_of(group1, masks), rows_of(std::move(VM), M_.columns)}, {{}, secret}};
}

auto PkFhipe::keygen(const SecretKey& msk, View y, const Prg& coins) const -> FunctionKey {
  shape_.y.check(y, "y");
  return {{}, msk.secret.key_for(curve_, pairing::scalars_of(y), coins)};
}

auto PkFhipe::encrypt(const PublicKey& mpk, View t, const Prg& coins) const -> Ciphertext {
  const Vector x = M_.times(t);
  shape_.x.check(x, "x");
  require(mpk.VM.size() == 2 && mpk.VM[0].size() == t.size(), "the public key has another length");
  std::vector<G1> x_in_g1(x.size(), group1.zero());
  groups::add_short_multiples(group1, x_in_g1, curve_.g1.value(), x);
  const std::array Vx{groups::multi_scalar_mul_small(group1, mpk.VM[0], t),
                      groups::multi_scalar_mul_small(group1, mpk.VM[1], t)};
  WordStream random(coins, 0);
  return {{}, PartialHiding::encrypt(mpk.masks, Vx, x_in_g1, random)};
}

i64 PkFhipe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  return logarithm_.of(pairing::pair(ct.c, key.K, key.lines), bound_);
}

std::string PkFhipe::label() const {
  std::string matrix = concat(shape_.label(), ", ", M_.columns, " columns:");
  matrix.append(reinterpret_cast<const char*>(M_.entries.data()), std::span(M_.entries).size_bytes());
  return label_of("pk-fhipe", matrix);
}

void PkFhipe::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.masks, points());
  visit_rows(archive, group1, mpk.VM, 2, M_.columns);
}

}  // namespace cryptosweep::fentec
