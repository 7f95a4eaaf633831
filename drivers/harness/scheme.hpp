#pragma once

// What an encryption scheme is to the harness. life_cycle.hpp measures any class that is one.
//
// A scheme names its objects as the types SecretKey, PublicKey, FunctionKey and Ciphertext, and leaves out a key that
// it does not have. Its algorithms are const, and take all their randomness from `coins`:
//
//   setup(coins), which gives {mpk, msk}, or the secret key where there is no public one
//   keygen(msk, function[, coins]), or keygen(mpk, msk, function, coins)
//   encrypt(mpk or msk, message, coins)
//   decrypt([mpk,] [key,] ciphertext)
//
// It may also have these, which build tables and change no result:
//
//   prepare(), prepare_logarithm(), prepare_policy()     for all keys
//   prepare(mpk)                                         for one public key
//   prepare(key)                                         for one function key; gives its tables' bytes, as a u64
//
// and these, for what few schemes need:
//
//   names                             a static MetricNames
//   encrypts_publicly()               where encrypt takes either key, and a parameter chooses
//   is_reproducible()                 false if a library draws randomness of its own, so that objects have no digest
//   coins(step, number)               in place of Run::coins
//   after_keygen(key)                 to measure what keygen made besides the key
//   after_decrypt(keys, key, ct)      for further steps and checks

#include <concepts>
#include <optional>

#include "drivers/harness/run.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep::harness {

/// The base of an object that exists only as its stored bytes, so that making it includes storing it.
struct Streamed {
  std::shared_ptr<Storage> bytes;
};

/// The base of an object that has no stored form, and so no size.
struct NotStored {};

/// Storage for the Streamed objects of one type. It hands out again what is no longer held, with its buffer and file.
class StoragePool {
 public:
  explicit StoragePool(Run& run) : run_(run) {}
  std::shared_ptr<Storage> take();

 private:
  Run& run_;
  std::vector<std::shared_ptr<Storage>> all_;
};

/// Names the type that load() is to read.
template <class Object>
using As = std::type_identity<Object>;

/// The usual stored form: the scheme describes the object's fields once, and label() says what its parameters are.
template <class Object, class S>
concept Archived = requires(const S& scheme, Archive& archive, Object& object) {
  scheme.visit(archive, object);
  scheme.label();
  Object::kind;
};

/// A stored form with a header of the scheme's own.
template <class Object, class S>
concept StoredByScheme = requires(const S& scheme, const Object& object, Storage& bytes) {
  scheme.store(object, bytes);
  { scheme.load(As<Object>{}, bytes) } -> std::same_as<Object>;
};

template <class Object>
concept IsStreamed = std::derived_from<Object, Streamed>;

template <class Object, class S>
concept ObjectOf =
    IsStreamed<Object> || StoredByScheme<Object, S> || Archived<Object, S> || std::derived_from<Object, NotStored>;

/// Stores an object that is not streamed, in whichever way its scheme has.
template <class S, class Object>
void store_by(const S& scheme, const Object& object, Storage& out) {
  if constexpr (StoredByScheme<Object, S>)
    scheme.store(object, out);
  else
    store_object(scheme, object, out);
}

template <class Object, class S>
Object load_by(const S& scheme, Storage& in) {
  if constexpr (StoredByScheme<Object, S>)
    return scheme.load(As<Object>{}, in);
  else
    return load_object<Object>(scheme, in);
}

template <class S>
concept HasPublicKey = requires { typename S::PublicKey; };
template <class S>
concept HasFunctionKey = requires { typename S::FunctionKey; };

/// Stands for a key that a scheme does not have.
struct NoKey : NotStored {};

template <class S>
struct KeyTypes {
  static auto public_key() {
    if constexpr (HasPublicKey<S>)
      return As<typename S::PublicKey>{};
    else
      return As<NoKey>{};
  }
  static auto function_key() {
    if constexpr (HasFunctionKey<S>)
      return As<typename S::FunctionKey>{};
    else
      return As<NoKey>{};
  }
};
template <class S>
using PublicKeyOf = typename decltype(KeyTypes<S>::public_key())::type;
template <class S>
using FunctionKeyOf = typename decltype(KeyTypes<S>::function_key())::type;

template <class S>
struct Keys {
  PublicKeyOf<S> mpk;
  typename S::SecretKey msk;
};

// Each algorithm under one signature: a scheme gets those of the arguments that it takes.

template <class S>
  requires requires(const S& scheme, const Prg& coins) { scheme.setup(coins); }
Keys<S> setup_of(const S& scheme, const Prg& coins) {
  if constexpr (HasPublicKey<S>) {
    auto [mpk, msk] = scheme.setup(coins);
    return {std::move(mpk), std::move(msk)};
  } else {
    return {{}, scheme.setup(coins)};
  }
}

template <class S, class Function>
concept DrawsKeys = requires(const S& scheme, const Keys<S>& keys, const Function& y, const Prg& coins) {
  { scheme.keygen(keys.msk, y, coins) } -> std::same_as<FunctionKeyOf<S>>;
};
template <class S, class Function>
concept DrawsKeysWithBoth = requires(const S& scheme, const Keys<S>& keys, const Function& y, const Prg& coins) {
  { scheme.keygen(keys.mpk, keys.msk, y, coins) } -> std::same_as<FunctionKeyOf<S>>;
};
template <class S, class Function>
concept DerivesKeys = requires(const S& scheme, const Keys<S>& keys, const Function& y) {
  { scheme.keygen(keys.msk, y) } -> std::same_as<FunctionKeyOf<S>>;
};

template <class S, class Function>
  requires DrawsKeys<S, Function> || DrawsKeysWithBoth<S, Function> || DerivesKeys<S, Function> || (!HasFunctionKey<S>)
FunctionKeyOf<S> keygen_of(const S& scheme, const Keys<S>& keys, const Function& y, const Prg& coins) {
  if constexpr (DrawsKeys<S, Function>)
    return scheme.keygen(keys.msk, y, coins);
  else if constexpr (DrawsKeysWithBoth<S, Function>)
    return scheme.keygen(keys.mpk, keys.msk, y, coins);
  else if constexpr (DerivesKeys<S, Function>)
    return scheme.keygen(keys.msk, y);
  else
    return {};
}

template <class S, class Key, class Message>
concept EncryptsWith = requires(const S& scheme, const Key& key, const Message& x, const Prg& coins) {
  { scheme.encrypt(key, x, coins) } -> std::same_as<typename S::Ciphertext>;
};

template <class S>
bool encrypts_publicly(const S& scheme) {
  if constexpr (requires { scheme.encrypts_publicly(); }) return scheme.encrypts_publicly();
  return true;
}

template <class S, class Message>
  requires EncryptsWith<S, PublicKeyOf<S>, Message> || EncryptsWith<S, typename S::SecretKey, Message>
typename S::Ciphertext encrypt_of(const S& scheme, const Keys<S>& keys, const Message& x, const Prg& coins) {
  if constexpr (!EncryptsWith<S, PublicKeyOf<S>, Message>)
    return scheme.encrypt(keys.msk, x, coins);
  else if constexpr (!EncryptsWith<S, typename S::SecretKey, Message>)
    return scheme.encrypt(keys.mpk, x, coins);
  else
    return encrypts_publicly(scheme) ? scheme.encrypt(keys.mpk, x, coins) : scheme.encrypt(keys.msk, x, coins);
}

template <class S, class... Arguments>
concept DecryptsWith = requires(const S& scheme, const Arguments&... arguments, const typename S::Ciphertext& ct) {
  scheme.decrypt(arguments..., ct);
};

template <class S>
  requires DecryptsWith<S, FunctionKeyOf<S>> || DecryptsWith<S, PublicKeyOf<S>, FunctionKeyOf<S>> ||
           DecryptsWith<S, PublicKeyOf<S>>
auto decrypt_of(const S& scheme, const PublicKeyOf<S>& mpk, const FunctionKeyOf<S>& key,
                const typename S::Ciphertext& ct) {
  if constexpr (DecryptsWith<S, FunctionKeyOf<S>>)
    return scheme.decrypt(key, ct);
  else if constexpr (HasFunctionKey<S>)
    return scheme.decrypt(mpk, key, ct);
  else
    return scheme.decrypt(mpk, ct);
}

/// An untimed decryption, for an answer that the timed one did not give. What it does not replace stays as it was.
template <class Function, class Message>
struct Trial {
  std::optional<Function> function;
  std::optional<Message> message;
};

/// What a point asks a scheme to compute. It gives the inputs, and has check(run, result, function, message), which
/// holds a result against the answer in the clear. It may also have:
///
///   messages_in(run, repeat)      how many messages that repeat's key decrypts, if not one
///   trials(run, repeat)           a vector of Trial
///
/// scheme_parties.hpp lists what it needs to serve separate parties.
template <class F>
concept FunctionClass = requires(const F& functions, const Run& run, u64 number) {
  { functions.function(run, number) } -> std::same_as<typename F::Function>;
  { functions.message(run, number) } -> std::same_as<typename F::Message>;
};

/// A scheme's objects, and how the master keys are made.
template <class S>
concept KeyedScheme =
    ObjectOf<PublicKeyOf<S>, S> && ObjectOf<typename S::SecretKey, S> && ObjectOf<FunctionKeyOf<S>, S> &&
    ObjectOf<typename S::Ciphertext, S> && requires(const S& scheme, const Prg& coins) { setup_of(scheme, coins); };

template <class S, class F>
concept SchemeFor =
    FunctionClass<F> && KeyedScheme<S> &&
    requires(const S& scheme, const F& functions, Run& run, const Keys<S>& keys, const typename F::Function& y,
             const typename F::Message& x, const Prg& coins) {
      functions.check(
          run, decrypt_of(scheme, keys.mpk, keygen_of(scheme, keys, y, coins), encrypt_of(scheme, keys, x, coins)), y,
          x);
    };

/// The metrics that a family calls by its paper's words. An empty name leaves a step or a size out of the record.
struct MetricNames {
  std::string_view paramgen = "paramgen";  ///< constructing the scheme
  std::string_view keygen = "keygen";
  std::string_view decrypt = "decrypt";
  std::string_view public_key = "master_public_key";
  std::string_view secret_key = "master_secret_key";
  std::string_view function_key = "function_key";
};

template <class S>
constexpr MetricNames names_of() {
  MetricNames names;
  if constexpr (requires { S::names; }) names = S::names;
  if (!HasFunctionKey<S>) names.keygen = "";
  if (std::derived_from<PublicKeyOf<S>, NotStored>) names.public_key = "";
  if (std::derived_from<typename S::SecretKey, NotStored>) names.secret_key = "";
  if (std::derived_from<FunctionKeyOf<S>, NotStored>) names.function_key = "";
  return names;
}

}  // namespace cryptosweep::harness
