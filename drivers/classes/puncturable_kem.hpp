#pragma once

// The function class of puncturable key encapsulation: a key opens each ciphertext once, and is punctured at it.

#include "drivers/harness/life_cycle.hpp"
#include "kernels/core/openssl.hpp"

namespace cryptosweep::harness {

using SharedKey = Sha256Digest;

template <class Ciphertext>
struct Encapsulated {
  Ciphertext ciphertext;
  SharedKey key;
};

/// The secret key changes in place, and only rank 0 has it. open() gets it ready for use, and has the Run measure it.
/// slots_of() names the parts of the key that can open a ciphertext, which a puncture erases.
template <class S>
concept PuncturableKem =
    KeyedScheme<S> && requires(const S& kem, Keys<S>& keys, const typename S::Ciphertext& ct, const Prg& coins) {
      kem.open(keys);
      { kem.encapsulate(keys.mpk, coins) } -> std::same_as<Encapsulated<typename S::Ciphertext>>;
      { kem.decapsulate(keys, ct) } -> std::same_as<std::optional<SharedKey>>;
      { kem.slots_of(keys.mpk, ct) } -> std::same_as<std::vector<u64>>;
      kem.puncture(keys, ct);
    };

template <PuncturableKem S>
std::vector<Metric> kem_metrics_of() {
  return metrics_of<S>() + std::vector<Metric>{{"puncture", "s", "finding and erasing a ciphertext's slots"}};
}

/// The slots that a key has lost, kept in the clear. They give the right answer to each decapsulation.
class Punctures {
 public:
  void add(std::span<const u64> slots) {
    for (const u64 slot : slots) {
      if (slot >= is_erased_.size()) is_erased_.resize(2 * slot + 1);
      is_erased_[slot] = true;
    }
  }
  bool cover(std::span<const u64> slots) const {
    return std::ranges::all_of(slots, [&](u64 slot) -> bool { return slot < is_erased_.size() && is_erased_[slot]; });
  }
  /// A ciphertext must give its key unless all its slots are erased.
  void check(Run& run, const std::optional<SharedKey>& found, std::span<const u64> slots, const SharedKey& sent) const {
    run.check(text_of(found), text_of(cover(slots) ? std::nullopt : std::optional(sent)));
  }
  static std::string text_of(const std::optional<SharedKey>& key) { return key ? hex_of(*key) : "refused"; }

 private:
  std::vector<bool> is_erased_;
};

/// One ciphertext from its making to the refusal of its second use.
template <PuncturableKem S>
void use_ciphertext(Run& run, LifeCycle<S>& life, Punctures& punctures, const Prg& coins) {
  const S& kem = life.scheme();
  Keys<S>& keys = life.keys();
  SharedKey sent{};
  const auto ct = life.encrypt([&] {
    auto made = kem.encapsulate(keys.mpk, coins);
    sent = made.key;
    return std::move(made.ciphertext);
  });
  const std::vector<u64> slots = kem.slots_of(keys.mpk, ct);
  if (!punctures.cover(slots)) {  // a false positive is refused at once, and so is no sample
    std::optional<SharedKey> found;
    life.decrypt([&] { found = kem.decapsulate(keys, ct); });
    punctures.check(run, found, slots, sent);
    // A second call would find the slots in the cache, as no real puncture does.
    run.time_once("puncture", [&] { kem.puncture(keys, ct); });
    punctures.add(slots);
    if constexpr (requires { kem.after_puncture(keys); }) kem.after_puncture(keys);
  }
  punctures.check(run, kem.decapsulate(keys, ct), slots, sent);
}

/// Measures a whole point, in which each key meets that many ciphertexts. The scheme may have after_puncture(keys),
/// and after_use(keys, punctures) for further checks of a key.
template <class Make, PuncturableKem S = MadeBy<Make>>
void measure_kem(Run& run, u64 ciphertexts, const Make& make, Tables tables) {
  LifeCycle<S> life(run, make, tables);
  run.repeat([&](u64 number) {
    life.setup(number);
    life.scheme().open(life.keys());
    run.on_first_rank([&] {
      Punctures punctures;
      const Prg coins = life.coins("encrypt", number);
      for (u64 i = 0; i < ciphertexts; ++i) use_ciphertext(run, life, punctures, coins.derive("message", i));
      if constexpr (requires { life.scheme().after_use(life.keys(), punctures); })
        life.scheme().after_use(life.keys(), punctures);
    });
  });
}

}  // namespace cryptosweep::harness
