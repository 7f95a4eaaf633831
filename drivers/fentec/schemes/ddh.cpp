#include "drivers/fentec/schemes/ddh.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

template <class Group>
Ddh<Group>::Ddh(const Group& group, const InnerProduct& shape, bool is_adaptive)
    : group_(group),
      shape_(shape),
      bound_(checked_discrete_log_bound(shape.result_bound())),
      secrets_(is_adaptive ? 2 : 1),
      scalars_{group.order()},
      g_(group, group.generator()),
      logarithm_(group, g_.value()) {
  require(scalars_.modulus > 2 * groups::max_discrete_log, "the group is too small");
}

template <class Group>
auto Ddh<Group>::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  const Integer& q = scalars_.modulus;
  WordStream random(coins, 0);
  SecretKey msk;
  for (u64 i = 0; i < secrets_; ++i) msk.vectors.push_back(random_below(random, q, shape_.length()));
  // With h = g^w, where w is then forgotten, every h_i = g^(s_i) h^(t_i) is a power of g alone.
  Integers logarithms = msk.vectors[0];
  if (secrets_ == 2) {
    const Integer w = random_below(random, q - 1) + 1;
    for (u64 i = 0; i < logarithms.size(); ++i) logarithms[i] = (logarithms[i] + w * msk.vectors[1][i]) % q;
    logarithms.insert(logarithms.begin(), w);
  }
  return {{{}, groups::bases_of(group_, g_.times_each(logarithms))}, std::move(msk)};
}

template <class Group>
auto Ddh<Group>::keygen(const SecretKey& msk, View y) const -> FunctionKey {
  shape_.y.check(y, "y");
  FunctionKey key{{}, {y.begin(), y.end()}, {}};
  for (const Integers& secret : msk.vectors)
    key.products.push_back(reduced(inner_product(secret, y), scalars_.modulus));
  return key;
}

template <class Group>
auto Ddh<Group>::encrypt(const PublicKey& mpk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  WordStream random(coins, 0);
  const Integer r = random_below(random, scalars_.modulus);
  Ciphertext ct{{}, groups::each_times(group_, mpk.bases, r)};
  ct.elements.insert(ct.elements.begin(), g_.times(r));
  groups::add_short_multiples(group_, std::span(ct.elements).subspan(secrets_), g_.value(), x);
  group_.normalize(ct.elements);
  return ct;
}

template <class Group>
i64 Ddh<Group>::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  require(ct.elements.size() == secrets_ + shape_.length(), "the ciphertext has another length");
  const std::span elements(ct.elements);
  Element sum = groups::multi_scalar_mul_small(group_, elements.subspan(secrets_), key.y);
  group_.add(sum, sum, group_.negated(group_.multi_scalar_mul(elements.first(secrets_), key.products)));
  return logarithm_.of(sum, bound_);
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(groups::FixedBaseCodec<Group>{group_}, mpk.bases, secrets_ - 1 + shape_.length());
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, SecretKey& msk) const {
  msk.vectors.resize(secrets_);
  for (Integers& secret : msk.vectors) archive.items(scalars_, secret, shape_.length());
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, FunctionKey& key) const {
  shape_.y.visit(archive, key.y);
  archive.items(scalars_, key.products, secrets_);
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, Ciphertext& ct) const {
  archive.items(group_, ct.elements, secrets_ + shape_.length());
}

template class Ddh<groups::QuadraticResidues>;
template class Ddh<groups::P256>;

}  // namespace cryptosweep::fentec
