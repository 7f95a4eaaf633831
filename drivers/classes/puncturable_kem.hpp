#pragma once

// The function class of puncturable key encapsulation: a key opens each ciphertext once, and is punctured at it.

#include "drivers/harness/life_cycle.hpp"
#include "kernels/core/openssl.hpp"

namespace cryptosweep::harness {

using SharedKey = Sha256Digest;
using Tag = std::vector<u8>;

template <class Ciphertext>
struct Encapsulated {
  Ciphertext ciphertext;
  SharedKey key;
};

/// The secret key changes in place, and only rank 0 has it. open() gets it ready for use, and has the Run measure it.
/// slots_of() names the parts of the key that can open the ciphertexts of a tag, which a puncture erases. Any bytes of
/// a tag's length are a tag. restorer() gives what puts those slots back as they are now.
template <class S>
concept PuncturableKem = KeyedScheme<S> && requires(const S& kem, Keys<S>& keys, const typename S::Ciphertext& ct,
                                                    const Tag& tag, const Prg& coins) {
  kem.open(keys);
  { kem.encapsulate(keys.mpk, coins) } -> std::same_as<Encapsulated<typename S::Ciphertext>>;
  { kem.decapsulate(keys, ct) } -> std::same_as<std::optional<SharedKey>>;
  { kem.tag_of(keys.mpk, ct) } -> std::same_as<Tag>;
  { kem.slots_of(keys.mpk, tag) } -> std::same_as<std::vector<u64>>;
  kem.puncture(keys, tag);
  { kem.restorer(keys, tag) } -> std::same_as<Work>;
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

/// Takes one sample of `puncture`, and leaves the key as it was. A single puncture is so short that it shows only what
/// happens to be in the caches, and one that is repeated finds all its slots there. So this takes many tags in turn.
template <PuncturableKem S>
void time_punctures(Run& run, const S& kem, Keys<S>& keys, u64 tag_bytes, const Prg& coins) {
  constexpr u64 tag_count = 1024;
  std::vector<Tag> tags;
  std::vector<Work> restorers;
  for (u64 i = 0; i < tag_count; ++i) {
    Tag tag(tag_bytes + sizeof(Block));
    coins.fill(i, 0, tag.size() / sizeof(Block), tag.data());
    tag.resize(tag_bytes);
    restorers.push_back(kem.restorer(keys, tag));
    tags.push_back(std::move(tag));
  }
  u64 next = 0;
  run.time("puncture", [&] {
    kem.puncture(keys, tags[next]);
    run.off_clock(restorers[next]);
    next = (next + 1) % tag_count;
  });
}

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
  const Tag tag = kem.tag_of(keys.mpk, ct);
  const std::vector<u64> slots = kem.slots_of(keys.mpk, tag);
  if (!punctures.cover(slots)) {  // a false positive is refused at once, and so is no sample
    std::optional<SharedKey> found;
    life.decrypt([&] { found = kem.decapsulate(keys, ct); });
    punctures.check(run, found, slots, sent);
    time_punctures(run, kem, keys, tag.size(), coins.derive("tags"));
    kem.puncture(keys, tag);
    punctures.add(slots);
    if constexpr (requires { kem.after_puncture(keys); }) kem.after_puncture(keys);
  }
  punctures.check(run, kem.decapsulate(keys, ct), slots, sent);
}

/// Measures a whole point, in which each key meets that many ciphertexts. The scheme may have after_puncture(keys),
/// and after_use(keys, punctures) for further checks of a key.
template <class Make, PuncturableKem S = MadeBy<Make>>
void measure_kem(Run& run, u64 ciphertexts, const Make& make, Tables tables) {
  if (Party* party = run.party()) party->refuse("its secret key has no stored form that a party could puncture");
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
