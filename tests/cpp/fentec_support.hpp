#pragma once

#include "drivers/fentec/schemes/vectors.hpp"
#include "tests/cpp/mutations.hpp"

namespace cryptosweep::testing {

using fentec::Vector;

/// A vector scheme with its master keys. Each call gets those of the arguments that it takes.
template <class Scheme>
struct Authority {
  using Keys = fentec::MasterKeys<typename Scheme::PublicKey, typename Scheme::SecretKey>;

  explicit Authority(const Scheme& given, u64 seed = 1)
      : scheme(given), random(coins(seed)), keys(scheme.setup(fresh())) {}
  Authority(const Scheme& given, Keys given_keys) : scheme(given), random(coins(1)), keys(std::move(given_keys)) {}

  Prg fresh() { return random.derive("call", ++calls); }

  auto keygen(const Vector& y) {
    if constexpr (requires { scheme.keygen(keys.msk, y); })
      return scheme.keygen(keys.msk, y);
    else
      return scheme.keygen(keys.msk, y, fresh());
  }

  template <class Message = Vector>
  auto encrypt(const Message& x) {
    if constexpr (requires { scheme.encrypts_publicly(); })
      return scheme.encrypts_publicly() ? scheme.encrypt(keys.mpk, x, fresh()) : scheme.encrypt(keys.msk, x, fresh());
    else if constexpr (requires { scheme.encrypt(keys.mpk, x, random); })
      return scheme.encrypt(keys.mpk, x, fresh());
    else
      return scheme.encrypt(keys.msk, x, fresh());
  }

  /// The result, or "refused".
  std::string open(const typename Scheme::FunctionKey& key, const typename Scheme::Ciphertext& ct) const try {
    std::vector<i128> results;
    if constexpr (requires { scheme.decrypt(key, ct); })
      results = {scheme.decrypt(key, ct)};
    else
      results = {scheme.decrypt(keys.mpk, key, ct)};
    return fentec::format_value(results[0]);
  } catch (const DecryptionFailed&) {
    return "refused";
  }

  /// A key's tables must change no result.
  template <class Message = Vector>
  std::string compute(const Message& x, const Vector& y) {
    auto key = keygen(y);
    const auto ct = encrypt(x);
    std::string result = open(key, ct);
    if constexpr (requires { scheme.prepare(key); }) {
      scheme.prepare(key);
      EXPECT_EQ(open(key, ct), result);
    }
    return result;
  }

  const Scheme& scheme;
  Prg random;
  u64 calls = 0;
  Keys keys;
};

template <class Scheme, class Object>
void expect_damage_to_be_refused(const Scheme& scheme, const Object& object) {
  Storage stored;
  store_object(scheme, object, stored);
  const std::vector<u8> whole = contents(stored);
  EXPECT_EQ(archived(scheme, load_object<Object>(scheme, stored)).written(), archived(scheme, object).written());
  const auto expect_refusal = [&](std::span<const u8> bytes, std::span<const u8> more = {}) {
    Storage damaged;
    damaged.append(bytes);
    damaged.append(more);
    EXPECT_THROW(load_object<Object>(scheme, damaged), CorruptObject);
  };
  expect_refusal(std::span(whole).first(whole.size() - 1));
  expect_refusal(whole, std::span(whole).first(1));
  flip(stored, 9 + Object::kind.size());  // the count of records
  EXPECT_THROW(load_object<Object>(scheme, stored), CorruptObject);
  archived(scheme, object).store(Object::kind, scheme.label() + " and another", stored);
  EXPECT_THROW(load_object<Object>(scheme, stored), CorruptObject);
  for (u64 seed = 0; seed < effort(4); ++seed) {  // what is accepted must be the one spelling of an object
    store_object(scheme, object, stored);
    mutate(stored, seed);
    Storage again;
    message_of<CorruptObject>([&] { store_object(scheme, load_object<Object>(scheme, stored), again); });
    EXPECT_TRUE(again.size() == 0 || contents(again) == contents(stored)) << Object::kind << ", seed " << seed;
  }
}

/// Checks a scheme for vectors of two entries within 10.
template <class Scheme>
void expect_inner_products(const Scheme& scheme) {
  Authority own(scheme);
  EXPECT_EQ(own.compute({-3, 2}, {4, 1}), "-10");
  EXPECT_EQ(own.compute({10, -10}, {10, -10}), "200");
  EXPECT_EQ(own.compute({10, 10}, {-10, -10}), "-200");
  EXPECT_EQ(own.compute({5, 5}, {2, -2}), "0");
  EXPECT_EQ(own.compute({0, 0}, {7, 1}), "0");
  EXPECT_EQ(own.compute({7, 1}, {0, 0}), "0");
  for (const Vector& bad : {Vector{11, 0}, {0, -11}, {1}, {1, 2, 3}, {}, {INT64_MIN, 0}}) {
    EXPECT_THROW(own.encrypt(bad), BadInput);
    EXPECT_THROW(own.keygen(bad), BadInput);
  }

  const auto ct = own.encrypt({-3, 2});
  auto key = own.keygen({4, 1});
  Authority other(scheme, 2);
  EXPECT_EQ(own.open(other.keygen({4, 1}), ct), "refused");
  EXPECT_EQ(own.open(key, other.encrypt({-3, 2})), "refused");
  if constexpr (requires { scheme.decrypt(other.keys.mpk, key, ct); }) {
    EXPECT_THROW(scheme.decrypt(other.keys.mpk, key, ct), DecryptionFailed);
  }
  expect_damage_to_be_refused(scheme, own.keys.mpk);
  expect_damage_to_be_refused(scheme, own.keys.msk);
  expect_damage_to_be_refused(scheme, key);
  expect_damage_to_be_refused(scheme, ct);
  if constexpr (requires { key.y; }) {
    key.y = {1, 0};
    EXPECT_EQ(own.open(key, ct), "refused");
    key.y = {11, 0};
    EXPECT_THROW(own.open(key, ct), BadInput);
  }
}

/// Runs both rounds of a decentralized scheme.
template <class Scheme>
auto client_keys(const Scheme& scheme, u64 clients, u64 seed = 1) {
  std::vector<typename Scheme::FirstRound> firsts;
  std::vector<typename Scheme::Announcement> announcements;
  for (u64 i = 0; i < clients; ++i)
    announcements.push_back(firsts.emplace_back(scheme.first_round(coins(seed).derive("first", i))).announcement);
  std::vector<typename Scheme::ClientKey> keys;
  for (u64 i = 0; i < clients; ++i)
    keys.push_back(scheme.second_round(i, firsts[i], announcements, coins(seed).derive("second", i)));
  return keys;
}

template <class Scheme>
auto key_shares(const Scheme& scheme, const std::vector<typename Scheme::ClientKey>& keys, const Vector& y) {
  std::vector<typename Scheme::KeyShare> shares;
  for (const auto& key : keys) shares.push_back(scheme.keygen(key, y));
  return shares;
}

inline const vectors::InnerProduct two_within_ten(2, 10);

}  // namespace cryptosweep::testing
