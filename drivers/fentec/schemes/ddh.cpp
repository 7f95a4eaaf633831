#include "drivers/fentec/schemes/ddh.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

template <class Group>
Ddh<Group>::Ddh(const Group& group, const InnerProduct& shape, bool is_adaptive)
    : group_(group),
      shape_(shape),
      bound_(checked_discrete_log_bound(shape.result_bound())),
      is_adaptive_(is_adaptive),
      scalars_{group.order()},
      g_(group, group.generator()),
      logarithm_(group, g_.value()) {
  require(scalars_.modulus > 2 * groups::max_discrete_log, "the group is too small");
}

template <class Group>
auto Ddh<Group>::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  const Integer& q = scalars_.modulus;
  WordStream random(coins, 0);
  Integers s = random_below(random, q, shape_.length());
  if (!is_adaptive_) return {{{}, {}, groups::bases_of(group_, g_.times_each(s))}, {{}, std::move(s), {}}};
  Integers t = random_below(random, q, shape_.length());
  // With h = g^w, where w is then forgotten, every h_i is a power of g alone.
  const Integer w = random_below(random, q - 1) + 1;
  Integers of_h_i;
  for (u64 i = 0; i < s.size(); ++i) of_h_i.emplace_back((s[i] + w * t[i]) % q);
  const auto [h, h_i] = times_together(g_, w, of_h_i);
  return {{{}, groups::FixedBase(group_, h), groups::bases_of(group_, h_i)}, {{}, std::move(s), std::move(t)}};
}

template <class Group>
auto Ddh<Group>::keygen(const SecretKey& msk, View y) const -> FunctionKey {
  shape_.y.check(y, "y");
  const Integer& q = scalars_.modulus;
  FunctionKey key{{}, {y.begin(), y.end()}, reduced(inner_product(msk.s, y), q), {}};
  if (is_adaptive_) key.t_y = reduced(inner_product(msk.t, y), q);
  return key;
}

template <class Group>
auto Ddh<Group>::encrypt(const PublicKey& mpk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  WordStream random(coins, 0);
  const Integer r = random_below(random, scalars_.modulus);
  Ciphertext ct{{}, g_.times(r), {}, groups::each_times(group_, joined<groups::FixedBase<Group>>(mpk.h, mpk.h_i), r)};
  if (mpk.h) {  // h^r came first in the batch
    ct.D = std::move(ct.E.front());
    ct.E.erase(ct.E.begin());
  }
  groups::add_short_multiples(group_, ct.E, g_.value(), x);
  normalize_together(group_, ct.C, ct.D, ct.E);
  return ct;
}

// g^<x, y> = prod_i E_i^(y_i) / (C^(s_y) D^(t_y))
template <class Group>
i64 Ddh<Group>::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  shape_.y.check(key.y, "y");
  require(ct.E.size() == shape_.length() && ct.D.has_value() == is_adaptive_, "the ciphertext has another length");
  const Element mask = group_.multi_scalar_mul(joined<Element>(ct.C, ct.D), joined<Integer>(key.s_y, key.t_y));
  Element E_y = groups::multi_scalar_mul_small(group_, ct.E, key.y);
  group_.add(E_y, E_y, group_.negated(mask));
  return logarithm_.of(E_y, bound_);
}

template <class Group>
template <class T>
bool Ddh<Group>::has_part(const Archive& archive, std::optional<T>& part) const {
  if (is_adaptive_ && archive.is_reading()) part.emplace();
  require(part.has_value() == is_adaptive_, "an object belongs to the other variant of the scheme");
  return is_adaptive_;
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, PublicKey& mpk) const {
  const groups::FixedBaseCodec<Group> codec{group_};
  if (has_part(archive, mpk.h)) archive.item(codec, *mpk.h);
  archive.items(codec, mpk.h_i, shape_.length());
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, SecretKey& msk) const {
  archive.items(scalars_, msk.s, shape_.length());
  archive.items(scalars_, msk.t, is_adaptive_ ? shape_.length() : 0);
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, FunctionKey& key) const {
  shape_.y.visit(archive, key.y);
  archive.item(scalars_, key.s_y);
  if (has_part(archive, key.t_y)) archive.item(scalars_, *key.t_y);
}

template <class Group>
void Ddh<Group>::visit(Archive& archive, Ciphertext& ct) const {
  if (has_part(archive, ct.D))
    visit_together(archive, group_, {&ct.C, &*ct.D}, ct.E, shape_.length());
  else
    visit_together(archive, group_, {&ct.C}, ct.E, shape_.length());
}

template class Ddh<groups::QuadraticResidues>;
template class Ddh<groups::P256>;

}  // namespace cryptosweep::fentec
