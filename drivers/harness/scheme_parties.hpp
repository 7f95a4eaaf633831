#pragma once

// The parties of any scheme that measure_scheme() takes. Its function class reads their inputs, by four more members:
//
//   vet_setup(party)              keeps the inputs of later steps out of the public parameters
//   function_from(party)          the Function that keygen is given
//   message_from(party)           the Message that encrypt is given
//   tell(party, result)           prints the result, or opens a file with it

#include "drivers/harness/party.hpp"
#include "drivers/harness/scheme.hpp"

namespace cryptosweep::harness {

template <class Object>
concept IsStored = std::same_as<Object, NoKey> || !std::derived_from<Object, NotStored>;

template <class S>
concept StoresAllObjects = IsStored<PublicKeyOf<S>> && IsStored<typename S::SecretKey> && IsStored<FunctionKeyOf<S>> &&
                           IsStored<typename S::Ciphertext>;

template <class F, class S>
concept ReadsInputsFor = requires(const F& functions, Party& party, const S& scheme, const PublicKeyOf<S>& mpk,
                                  const FunctionKeyOf<S>& key, const typename S::Ciphertext& ct) {
  functions.vet_setup(party);
  { functions.function_from(party) } -> std::same_as<typename F::Function>;
  { functions.message_from(party) } -> std::same_as<typename F::Message>;
  functions.tell(party, decrypt_of(scheme, mpk, key, ct));
};

/// A scheme's algorithms from bytes to bytes, so that its parties are compiled once and not for every scheme.
class StoredScheme {
 public:
  using Bytes = std::shared_ptr<Storage>;
  /// A key is null where the scheme or the party has none.
  struct MasterKeys {
    Bytes mpk;
    Bytes msk;
  };
  /// Where the inputs come from and the result goes: the party, or else the seed and the class's check.
  enum class Inputs : u8 { given, drawn };
  struct Traits {
    MetricNames names;
    bool has_public_key;
    bool has_function_key;
    bool encrypts_with_public_key;
    bool decrypts_with_public_key;
  };

  virtual ~StoredScheme() = default;
  virtual Traits traits() const = 0;
  virtual MasterKeys setup(const Prg& coins) const = 0;
  virtual Bytes keygen(const MasterKeys& keys, Inputs inputs, const Prg& coins) const = 0;
  virtual Bytes encrypt(const MasterKeys& keys, Inputs inputs, const Prg& coins) const = 0;
  virtual void decrypt(const Bytes& mpk, const Bytes& key, const Bytes& ct, Inputs inputs) const = 0;
};

/// Makes the scheme anew from paramgen's coins.
using MakeStoredScheme = std::function<std::unique_ptr<StoredScheme>(const Prg& coins)>;

Party::Algorithms algorithms_of(Party& party, const MakeStoredScheme& make);

template <class S, class F>
class StoredSchemeOf final : public StoredScheme {
 public:
  template <class Make>
  StoredSchemeOf(Party& party, const F& functions, const Make& make, const Prg& coins)
      : party_(party), functions_(functions), scheme_(make(coins)) {
    if (party.is_setup()) functions.vet_setup(party);
  }

  Traits traits() const override {
    using Message = typename F::Message;
    return {
        .names = names_of<S>(),
        .has_public_key = HasPublicKey<S>,
        .has_function_key = HasFunctionKey<S>,
        .encrypts_with_public_key = EncryptsWith<S, PublicKeyOf<S>, Message> &&
                                    (!EncryptsWith<S, typename S::SecretKey, Message> || encrypts_publicly(scheme_)),
        .decrypts_with_public_key = HasPublicKey<S> && !DecryptsWith<S, FunctionKeyOf<S>>};
  }

  MasterKeys setup(const Prg& coins) const override {
    const Keys<S> keys = setup_of(scheme_, coins);
    return {stored(keys.mpk), stored(keys.msk)};
  }

  Bytes keygen(const MasterKeys& keys, Inputs inputs, const Prg& coins) const override {
    const auto y = inputs == Inputs::given ? functions_.function_from(party_) : functions_.function(party_.run(), 0);
    return stored(keygen_of(scheme_, loaded(keys), y, coins));
  }

  Bytes encrypt(const MasterKeys& keys, Inputs inputs, const Prg& coins) const override {
    const auto x = inputs == Inputs::given ? functions_.message_from(party_) : functions_.message(party_.run(), 0);
    return stored(encrypt_of(scheme_, loaded(keys), x, coins));
  }

  void decrypt(const Bytes& mpk, const Bytes& key, const Bytes& ct, Inputs inputs) const override {
    const auto public_key = loaded<PublicKeyOf<S>>(mpk);
    const auto function_key = loaded<FunctionKeyOf<S>>(key);
    const auto result = decrypt_of(scheme_, public_key, function_key, loaded<typename S::Ciphertext>(ct));
    if (inputs == Inputs::given) return functions_.tell(party_, result);
    Run& run = party_.run();
    functions_.check(run, result, functions_.function(run, 0), functions_.message(run, 0));
  }

 private:
  template <class Object>
  Bytes stored([[maybe_unused]] const Object& object) const {
    if constexpr (std::same_as<Object, NoKey>) {
      return nullptr;
    } else if constexpr (IsStreamed<Object>) {
      return object.bytes;
    } else {
      Bytes bytes = party_.run().storage();
      store_by(scheme_, object, *bytes);
      return bytes;
    }
  }

  template <class Object>
  Object loaded([[maybe_unused]] const Bytes& bytes) const {
    if constexpr (IsStreamed<Object>) {
      Object object{};
      object.bytes = bytes;
      return object;
    } else {
      if constexpr (!std::same_as<Object, NoKey>)
        if (bytes) return load_by<Object>(scheme_, *bytes);
      return Object{};
    }
  }

  Keys<S> loaded(const MasterKeys& keys) const {
    return {loaded<PublicKeyOf<S>>(keys.mpk), loaded<typename S::SecretKey>(keys.msk)};
  }

  Party& party_;
  const F& functions_;
  S scheme_;
};

/// The four steps of the scheme that make(coins) returns. The arguments must outlive them.
template <class S, class F, class Make>
Party::Algorithms algorithms_of(Party& party, [[maybe_unused]] const F& functions, [[maybe_unused]] const Make& make) {
  if constexpr (!StoresAllObjects<S>)
    party.refuse("some of its keys or ciphertexts have no stored form");
  else if constexpr (!ReadsInputsFor<F, S>)
    party.refuse("it is an application, whose function class takes no inputs from a party");
  else
    return algorithms_of(party, [&](const Prg& coins) -> std::unique_ptr<StoredScheme> {
      return std::make_unique<StoredSchemeOf<S, F>>(party, functions, make, coins);
    });
}

}  // namespace cryptosweep::harness
