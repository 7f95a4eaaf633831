#pragma once

// The files of a scheme's separate clients. Each has a secret folder of its own, and an object is one client's or all
// clients' end to end.

#include "drivers/fentec/schemes/vectors.hpp"
#include "drivers/harness/party.hpp"
#include "kernels/core/openssl.hpp"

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

/// Adds a label to a client's durable list, whose entries are a hash of a label and one of its ciphertext. Throws
/// Refused if the label has another ciphertext, since the two would show their difference.
inline void use_label(const harness::Party& party, u64 client, const std::string& label,
                      std::span<const u8> ciphertext) {
  const auto list = party.open(harness::Party::Folder::secret, client_file(client, "labels"), Storage::Mode::update);
  const std::array entry{Sha256().add(label).finish(), Sha256().add(ciphertext).finish()};
  const auto bytes = std::bit_cast<std::array<u8, sizeof entry>>(entry);
  const u64 end = list->size() - list->size() % sizeof entry;  // a crash may have left part of an entry
  const u8* entries = list->read(0, end);
  for (u64 at = 0; at < end; at += sizeof entry) {
    if (!std::equal(entry[0].begin(), entry[0].end(), entries + at)) continue;
    require<harness::Refused>(std::equal(bytes.begin(), bytes.end(), entries + at), "client ", client + 1,
                              " has encrypted another value under this label, and the two would show their difference");
    return;
  }
  list->append(std::span(bytes).subspan(list->size() - end));
  list->overwrite(end, bytes);
}

}  // namespace cryptosweep::fentec
