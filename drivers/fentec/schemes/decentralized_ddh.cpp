#include "drivers/fentec/schemes/decentralized_ddh.hpp"

#include "drivers/fentec/schemes/zero_share.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

DecentralizedDdh::DecentralizedDdh(const groups::QuadraticResidues& group, const InnerProduct& shape, u64 clients)
    : group_(group),
      shape_(shape),
      clients_(clients),
      own_(shape.x.share_of(clients)),
      bound_(checked_discrete_log_bound(shape.result_bound())),
      scalars_{group.order()},
      g_(group, group.generator()),
      logarithm_(group, g_.value()) {}

auto DecentralizedDdh::first_round(const Prg& coins) const -> FirstRound {
  WordStream random(coins, 0);
  const Integer secret = random_below(random, scalars_.modulus - 1) + 1;
  return {secret, {g_.times(secret)}};
}

auto DecentralizedDdh::second_round(u64 client, const FirstRound& own, std::span<const Announcement> all,
                                    const Prg& coins) const -> ClientKey {
  require(all.size() == clients_, "there are ", clients_, " clients, and ", all.size(), " announcements");
  const Integer& q = scalars_.modulus;
  std::vector<Element> announced;
  for (const Announcement& each : all) announced.push_back(each.value);
  const std::vector<Prg> generators = pair_generators(group_, label(), client, own.secret, announced, coins.backend());
  WordStream random(coins, 0);
  ClientKey key{client,
                random_below(random, q - 1) + 1,
                random_below(random, q, own_.length),
                random_below(random, q, own_.length),
                random_below(random, q, own_.length),
                Integers(shape_.length())};
  constexpr u64 run = 16;
  parallel_for(ceil_div(shape_.length(), run), [&](u64 stream) {
    const auto entries = std::span(key.v).subspan(stream * run, std::min(run, shape_.length() - stream * run));
    for (u64 other = 0; other < clients_; ++other) {
      if (other == client) continue;
      WordStream masks(generators[other], stream);
      for (Integer& entry : entries) add_multiple(entry, random_below(masks, q), other < client ? 1 : -1);
    }
    for (Integer& entry : entries) entry = reduced(std::move(entry), q);
  });
  return key;
}

auto DecentralizedDdh::keygen(const ClientKey& key, View y) const -> KeyShare {
  shape_.y.check(y, "y");
  require(key.client < clients_, "there is no client ", key.client);
  const Integer& q = scalars_.modulus;
  const View y_i = y.subspan(key.client * own_.length, own_.length);
  return {.s_y = reduced(inner_product(key.s, y_i), q),
          .t_y = reduced(inner_product(key.t, y_i), q),
          .zeta = reduced(inner_product(key.u, y_i) + inner_product(key.v, y), q)};
}

auto DecentralizedDdh::encrypt(const ClientKey& key, View x, const Prg& coins) const -> Ciphertext {
  own_.check(x, "x");
  const Integer& q = scalars_.modulus;
  WordStream random(coins, 0);
  const Integer r = random_below(random, q);
  const Integer rw = r * key.w % q;
  Integers of_E;
  for (u64 j = 0; j < x.size(); ++j)
    of_E.push_back(reduced(x[j] + key.u.at(j) + r * key.s.at(j) + rw * key.t.at(j), q));
  auto [C, D, E] = times_together(g_, r, rw, of_E);
  return {std::move(C), std::move(D), std::move(E)};
}

// With zeta the sum over all shares, g^<x, y> = prod_j E_j^(y_j) / (g^zeta prod_i C_i^(s_y) D_i^(t_y)).
i64 DecentralizedDdh::decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts) const {
  shape_.y.check(y, "y");
  require(shares.size() == clients_ && cts.size() == clients_,
          "decryption needs a share and a ciphertext of each client");
  std::vector<Element> E;
  std::vector<Element> mask_bases;
  Integers mask_exponents;
  Integer zeta;
  for (u64 i = 0; i < clients_; ++i) {
    require(cts[i].E.size() == own_.length, "a ciphertext has another length");
    E.insert(E.end(), cts[i].E.begin(), cts[i].E.end());
    mask_bases.push_back(cts[i].C);
    mask_exponents.push_back(shares[i].s_y);
    mask_bases.push_back(cts[i].D);
    mask_exponents.push_back(shares[i].t_y);
    zeta += shares[i].zeta;
  }
  mask_bases.push_back(g_.value());
  mask_exponents.emplace_back(zeta % scalars_.modulus);
  Element E_y = groups::multi_scalar_mul_small(group_, E, y);
  group_.add(E_y, E_y, group_.negated(group_.multi_scalar_mul(mask_bases, mask_exponents)));
  return logarithm_.of(E_y, bound_);
}

void DecentralizedDdh::visit(Archive& archive, KeyShare& share) const {
  for (Integer* part : {&share.s_y, &share.t_y, &share.zeta}) archive.item(scalars_, *part);
}

void DecentralizedDdh::visit(Archive& archive, ClientKey& key) const {
  archive.item(ClientCodec{clients_}, key.client);
  archive.item(scalars_, key.w);
  for (Integers* secret : {&key.s, &key.t, &key.u}) archive.items(scalars_, *secret, own_.length);
  archive.items(scalars_, key.v, shape_.length());
}

}  // namespace cryptosweep::fentec
