#pragma once

// The files of a scheme's separate clients. Each has a secret folder of its own, and an object is one client's or all
// clients' end to end.

#include "drivers/fentec/schemes/vectors.hpp"
#include "drivers/harness/ledger.hpp"

namespace cryptosweep::fentec {

inline std::string client_file(u64 client, std::string_view name = "client_key") {
  return concat("client-", client + 1, "/", name);
}

/// The clients that a command speaks for: the one that `client` names, or else all.
struct ActingClients {
  ActingClients(const harness::Params& inputs, u64 clients)
      : is_one(inputs.has("client")),
        first(is_one ? harness::Party::index_in(inputs, "client", clients) : 0),
        count(is_one ? 1 : clients) {}

  harness::Party::Notes with_client(harness::Party::Notes notes) const {
    if (is_one) notes["client"] = concat(first + 1);
    return notes;
  }

  bool is_one;
  u64 first;
  u64 count;
};

/// The bytes of all clients' objects in order. Throws BadInput unless each client has exactly one.
inline std::vector<u8> of_all_clients(const harness::Party& party, harness::Party::Role role, u64 clients,
                                      const std::string& label) {
  const bool is_key = role == harness::Party::Role::key;
  const char* what = is_key ? "key share" : "ciphertext";
  const auto load = [&](const harness::Party::Received& object) {
    return Archive::load(is_key ? FunctionKeyKind::kind : CiphertextKind::kind, label, *object.bytes);
  };
  const std::vector<harness::Party::Received> objects = party.all(role);
  if (objects.size() == 1 && !objects[0].notes.contains("client")) return load(objects[0]);
  std::map<std::string, const harness::Party::Received*> by_client;
  for (const auto& object : objects) {
    require(object.notes.contains("client"), object.name, " is for all clients, and so goes with no other ", what);
    const auto [earlier, is_new] = by_client.emplace(object.notes.at("client"), &object);
    require(is_new, earlier->second->name, " and ", object.name, " are both client ", earlier->first, "'s ", what);
  }
  std::vector<u8> bytes;
  for (u64 client = 1; client <= clients; ++client) {
    require(by_client.contains(concat(client)), "decrypt needs a ", what, " of each of the ", clients,
            " clients, and has none of client ", client);
    std::ranges::copy(load(*by_client.at(concat(client))), std::back_inserter(bytes));
  }
  return bytes;
}

/// The note that all objects of a role must have alike. Kept objects have none, and give `otherwise`.
inline std::string common_note(const harness::Party& party, harness::Party::Role role, const std::string& note,
                               const std::string& otherwise) {
  const std::vector<harness::Party::Received> objects = party.all(role);
  for (const auto& object : objects)
    require(object.note_or(note, otherwise) == objects[0].note_or(note, otherwise), objects[0].name, " and ",
            object.name, " differ in their ", note, ", and so do not combine");
  return objects.at(0).note_or(note, otherwise);
}

/// The hashes of a label and of the client's ciphertext under it.
struct UsedLabel {
  Sha256Digest label;
  Sha256Digest ciphertext;
};

inline std::string labels_file(const harness::Party& party, u64 client) {
  return party.is_kept() ? concat("client-", client + 1, "-labels") : client_file(client, "labels");
}

/// Adds a label to a client's list. Throws Refused if the label has another ciphertext, since the two would show their
/// difference.
inline void use_label(const harness::Party& party, u64 client, const std::string& label,
                      std::span<const u8> ciphertext) {
  harness::Ledger<UsedLabel> list(party, labels_file(party, client));
  const UsedLabel use{Sha256().add(label).finish(), Sha256().add(ciphertext).finish()};
  const auto earlier = std::ranges::find(list.entries(), use.label, &UsedLabel::label);
  if (earlier == list.entries().end()) return list.add(use);
  require<harness::Refused>(earlier->ciphertext == use.ciphertext, "client ", client + 1,
                            " has encrypted another value under this label, and the two would show their difference");
}

}  // namespace cryptosweep::fentec
