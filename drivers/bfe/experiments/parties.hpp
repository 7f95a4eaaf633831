#pragma once

// What the senders and the receiver of the basic and the time-based scheme share as separate parties.

#include "drivers/bfe/experiments/description.hpp"
#include "drivers/harness/party.hpp"

namespace cryptosweep::bfe {

inline constexpr const char* public_key_file = "public_key";
inline constexpr const char* secret_key_file = "secret_key";

/// At setup. The key needs no checksum: it checks its header, and a damaged slot fails Fujisaki and Okamoto's test.
inline std::filesystem::path new_key_file(harness::Party& party) {
  party.changes_in_place(secret_key_file, 0, INT64_MAX);
  return party.new_path(harness::Party::Folder::secret, secret_key_file);
}

inline std::unique_ptr<SecretKey> open_key_file(const harness::Party& party, const KeyLayout& layout) {
  return SecretKey::open(layout, party.path_of(harness::Party::Folder::secret, secret_key_file));
}

inline void encrypt_file(harness::Party& party, const PublicKey& pk, const harness::Party::Notes& notes = {}) {
  const Encapsulation made = pk.encrypt(party.coins("encrypt"));
  party.seal_file(made.key);
  party.give([&](Storage& out) { pk.store_ciphertext(made.ciphertext, out); }, notes);
}

/// The puncture is a step of its own, which follows once the file is safe on the disk.
inline void decrypt_file(harness::Party& party, const PublicKey& pk, const SecretKey& sk) {
  const harness::Party::Received& sent = party.only_ciphertext();
  const Bytes ciphertext = pk.load_ciphertext(*sent.bytes);
  const std::vector<u64> slots = pk.slots_of(ciphertext);
  require<CorruptObject>(!slots.empty(), sent.name, " is damaged");
  require<harness::Refused>(sk.has_any(slots), "denied: the key is punctured at ", sent.name,
                            ", or else by chance at all its slots");
  const std::optional<SharedKey> key = sk.decrypt(pk, ciphertext);
  if (!key) throw CorruptObject(concat("the secret key does not open ", sent.name, ", so one of them is damaged"));
  party.open_file(sent, *key);
  party.answer().punctures = true;
}

inline void puncture_at_file(const harness::Party& party, const PublicKey& pk, SecretKey& sk) {
  sk.puncture(pk.slots_of(pk.load_ciphertext(*party.only_ciphertext().bytes)));
  sk.sync();
}

}  // namespace cryptosweep::bfe
