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
    const auto entries = std::span(key.zero_share).subspan(stream * run, std::min(run, shape_.length() - stream * run));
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
  const View own = y.subspan(key.client * own_.length, own_.length);
  KeyShare share{{inner_product(key.s, own), inner_product(key.t, own),
                  inner_product(key.pad, own) + inner_product(key.zero_share, y)}};
  for (Integer& product : share.products) product = reduced(std::move(product), scalars_.modulus);
  return share;
}

auto DecentralizedDdh::encrypt(const ClientKey& key, View x, const Prg& coins) const -> Ciphertext {
  own_.check(x, "x");
  const Integer& q = scalars_.modulus;
  WordStream random(coins, 0);
  const Integer r = random_below(random, q);
  Integers logarithms{r, r * key.w % q};
  for (u64 j = 0; j < x.size(); ++j)
    logarithms.push_back(reduced(r * key.s.at(j) + logarithms[1] * key.t.at(j) + key.pad.at(j) + x[j], q));
  return {g_.times_each(logarithms)};
}

i64 DecentralizedDdh::decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts) const {
  shape_.y.check(y, "y");
  require(shares.size() == clients_ && cts.size() == clients_,
          "decryption needs a share and a ciphertext of each client");
  std::vector<Element> padded;
  std::vector<Element> bases{g_.value()};
  Integers scalars(1);
  for (u64 i = 0; i < clients_; ++i) {
    const auto& elements = cts[i].elements;
    require(elements.size() == 2 + own_.length, "a ciphertext has another length");
    bases.insert(bases.end(), elements.begin(), elements.begin() + 2);
    padded.insert(padded.end(), elements.begin() + 2, elements.end());
    scalars[0] = (scalars[0] + shares[i].products.at(2)) % scalars_.modulus;
    scalars.insert(scalars.end(), shares[i].products.begin(), shares[i].products.begin() + 2);
  }
  Element sum = groups::multi_scalar_mul_small(group_, padded, y);
  group_.add(sum, sum, group_.negated(group_.multi_scalar_mul(bases, scalars)));
  return logarithm_.of(sum, bound_);
}

void DecentralizedDdh::visit(Archive& archive, ClientKey& key) const {
  archive.item(ClientCodec{clients_}, key.client);
  archive.item(scalars_, key.w);
  for (Integers* secret : {&key.s, &key.t, &key.pad}) archive.items(scalars_, *secret, own_.length);
  archive.items(scalars_, key.zero_share, shape_.length());
}

}  // namespace cryptosweep::fentec
