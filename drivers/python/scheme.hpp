#pragma once

// A Python scheme as the life cycle sees it. The other half is Adapter, in src/cryptosweep/schemes/adapter.py.

#include "drivers/classes/policies.hpp"
#include "drivers/classes/quadratic_forms.hpp"
#include "drivers/harness/life_cycle.hpp"
#include "drivers/python/inputs.hpp"
#include "kernels/io/envelope.hpp"

namespace cryptosweep::python {

struct Stored {};

/// What decryption gives: an integer, or else a payload if the policy allows it.
using Opened = std::optional<harness::Policies::Payload>;

template <class Result, bool has_bytes>
class Scheme {
 public:
  struct Held : std::conditional_t<has_bytes, Stored, harness::NotStored> {
    Object value;
  };
  struct PublicKey : Held {
    static constexpr std::string_view name = "master_public_key";
  };
  struct SecretKey : Held {
    static constexpr std::string_view name = "master_secret_key";
  };
  struct FunctionKey : Held {
    static constexpr std::string_view name = "function_key";
  };
  struct Ciphertext : Held {
    static constexpr std::string_view name = "ciphertext";
  };

  Scheme(harness::Run& run, Object adapter, bool is_public_key)
      : adapter_(std::move(adapter)), is_public_key_(is_public_key), function_(run), message_(run) {}

  std::pair<PublicKey, SecretKey> setup(const Prg&) const {
    const Object keys = adapter_["setup"]();
    return {holding<PublicKey>(keys["mpk"]), holding<SecretKey>(keys["msk"])};
  }
  template <class Function>
  FunctionKey keygen(const SecretKey& msk, const Function& y) const {
    return holding<FunctionKey>(keygen_(msk.value, function_.of(y, adapter_, "function")));
  }
  bool encrypts_publicly() const { return is_public_key_; }
  template <std::derived_from<Held> Key, class Message>
  Ciphertext encrypt(const Key& key, const Message& x, const Prg&) const {
    return holding<Ciphertext>(encrypt_(key.value, message_.of(x, adapter_, "message")));
  }
  Result decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const {
    const Object answer = decrypt_(mpk.value, key.value, ct.value);
    const std::string_view bytes = answer.view();
    if constexpr (std::is_same_v<Result, Opened>) {
      // A first byte tells an empty payload from none.
      return bytes.empty() ? Opened() : Opened(std::in_place, bytes.begin() + 1, bytes.end());
    } else {
      Result value = 0;
      std::memcpy(&value, bytes.data(), sizeof value);
      return value;
    }
  }

  template <std::derived_from<Stored> Kind>
  void store(const Kind& object, Storage& out) const {
    const Object made = to_bytes_(Object::bytes(Kind::name), object.value);
    const std::string_view bytes = made.view();
    Envelope{concat("python.", Kind::name), 1, bytes.size(), {}}.write(out);
    out.append({reinterpret_cast<const u8*>(bytes.data()), bytes.size()});
  }
  template <std::derived_from<Stored> Kind>
  Kind load(harness::As<Kind>, Storage& in) const {
    const Envelope envelope = Envelope::read(in, concat("python.", Kind::name));
    const u64 size = envelope.record_bytes;
    require<CorruptObject>(in.size() - envelope.header_bytes == size, "the object has another length than it says");
    const Object bytes = Object::bytes(std::span(in.read(envelope.header_bytes, size), size));
    return holding<Kind>(from_bytes_(Object::bytes(Kind::name), bytes));
  }

 private:
  template <class Kind>
  static Kind holding(Object value) {
    Kind object;
    object.value = std::move(value);
    return object;
  }

  Object adapter_;
  bool is_public_key_;
  Object keygen_ = adapter_["keygen"];
  Object encrypt_ = adapter_["encrypt"];
  Object decrypt_ = adapter_["decrypt"];
  Object to_bytes_ = adapter_["to_bytes"];
  Object from_bytes_ = adapter_["from_bytes"];
  mutable LastInput function_;
  mutable LastInput message_;
};

}  // namespace cryptosweep::python
