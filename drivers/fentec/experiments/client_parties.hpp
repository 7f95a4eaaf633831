#pragma once

// The clients of a decentralized scheme as separate parties. Setup plays all their rounds, and no one is an authority.

#include "drivers/classes/inner_products.hpp"
#include "drivers/fentec/experiments/client_files.hpp"

namespace cryptosweep::fentec {

template <class Scheme>
concept HasLabels =
    requires(const Scheme& s, const typename Scheme::ClientKey& key) { s.encrypt(key, View(), std::string_view()); };

template <class Scheme>
class ClientParties {
 public:
  using Party = harness::Party;

  ClientParties(Party& party, const harness::InnerProducts& point, const Scheme& scheme, u64 clients)
      : party_(party), point_(point), scheme_(scheme), clients_(clients) {}

  [[noreturn]] void play() const {
    party_.play({.setup = [this] { setup(); },
                 .keygen = [this] { keygen(); },
                 .encrypt = [this] { encrypt(); },
                 .decrypt = [this] { decrypt(); }});
  }

 private:
  using ClientKey = typename Scheme::ClientKey;
  static constexpr const char* kept_label = "round 0";

  void setup() const {
    point_.vet_setup(party_);
    std::vector<typename Scheme::FirstRound> firsts;
    std::vector<typename Scheme::Announcement> announcements;
    Archive all;
    for (u64 i = 0; i < clients_; ++i) {
      firsts.push_back(scheme_.first_round(party_.coins("round1", i)));
      scheme_.visit(all, announcements.emplace_back(firsts[i].announcement));
    }
    party_.write(Party::Folder::published, "master_public_key", writer_of(all, PublicKeyKind::kind));
    for (u64 i = 0; i < clients_; ++i) {
      const ClientKey key = scheme_.second_round(i, firsts[i], announcements, party_.coins("round2", i));
      party_.write(Party::Folder::secret, client_file(i), writer_of(archived(scheme_, key), SecretKeyKind::kind));
      if (HasLabels<Scheme>) harness::Ledger<UsedLabel>::create(party_, labels_file(party_, i));
    }
  }

  void keygen() const {
    const harness::Params inputs = party_.inputs({"y"}, {"client"});
    const ActingClients acting(inputs, clients_);
    const Vector y = harness::checked_vector(inputs, "y", point_.shape.y);
    Archive shares;
    for (const ClientKey& key : keys_of(acting)) shares.constant(archived(scheme_, scheme_.keygen(key, y)).written());
    std::string text;
    for (const i64 entry : y) text += concat(text.empty() ? "" : ",", entry);
    party_.give(writer_of(shares, FunctionKeyKind::kind), acting.with_client({{"y", text}}));
  }

  void encrypt() const {
    std::vector<std::string> optional{"client"};
    if (HasLabels<Scheme>) optional.emplace_back("label");
    const harness::Params inputs = party_.inputs({"x"}, optional);
    const ActingClients acting(inputs, clients_);
    const Domain own = point_.shape.x.share_of(clients_);
    const Vector x = harness::checked_vector(inputs, "x", own, acting.count);
    const std::vector<ClientKey> keys = keys_of(acting);
    Party::Notes notes;
    if (HasLabels<Scheme>) notes["label"] = label_of(inputs, acting);
    Archive cts;
    for (u64 i = 0; i < acting.count; ++i) {
      const View part = View(x).subspan(i * own.length, own.length);
      if constexpr (HasLabels<Scheme>) {
        const Archive ct = archived(scheme_, scheme_.encrypt(keys[i], part, notes.at("label")));
        use_label(party_, acting.first + i, notes.at("label"), ct.written());
        cts.constant(ct.written());
      } else {
        cts.constant(archived(scheme_, scheme_.encrypt(keys[i], part, party_.coins("encrypt", i))).written());
      }
    }
    party_.give(writer_of(cts, CiphertextKind::kind), acting.with_client(notes));
  }

  void decrypt() const {
    const auto shares = read<typename Scheme::KeyShare>(of_all_clients(party_, Party::Role::key, clients_, label_));
    const auto cts =
        read<typename Scheme::Ciphertext>(of_all_clients(party_, Party::Role::ciphertext, clients_, label_));
    harness::Params params = party_.run().params();
    params.set("y", common_note(party_, Party::Role::key, "y", params.has("y") ? params.text("y") : ""));
    require(!params.text("y").empty(), "kept key shares do not record their y; give it with the other parameters");
    const Vector y = harness::checked_vector(params, "y", point_.shape.y);
    if constexpr (HasLabels<Scheme>)
      point_.tell(party_,
                  scheme_.decrypt(y, shares, cts, common_note(party_, Party::Role::ciphertext, "label", kept_label)));
    else
      point_.tell(party_, scheme_.decrypt(y, shares, cts));
  }

  /// Separate clients must agree on a label, and for all of them at once any fresh one will do.
  std::string label_of(const harness::Params& inputs, const ActingClients& acting) const {
    if (inputs.has("label")) {
      require<harness::Refused>(!party_.is_kept() || inputs.text("label") != kept_label,
                                "the kept ciphertext has this label, and a second value would show their difference");
      return inputs.text("label");
    }
    require(!acting.is_one, "a client's encrypt needs label=..., which all clients use once for the same round");
    return hex_of(std::bit_cast<std::array<u8, sizeof(Block)>>(party_.coins("label").block(0)));
  }

  std::vector<ClientKey> keys_of(const ActingClients& acting) const {
    const auto load = [&](const std::string& name) {
      return Archive::load(SecretKeyKind::kind, label_, *party_.open(Party::Folder::secret, name));
    };
    const auto kept = party_.is_kept() ? read<ClientKey>(load("master_secret_key")) : std::vector<ClientKey>();
    std::vector<ClientKey> keys;
    for (u64 i = acting.first; i < acting.first + acting.count; ++i) {
      keys.push_back(party_.is_kept() ? kept[i] : unarchived<ClientKey>(scheme_, load(client_file(i))));
      require<CorruptObject>(keys.back().client == i, "secret/", client_file(i), " is another client's");
    }
    return keys;
  }

  template <class Object>
  std::vector<Object> read(const std::vector<u8>& bytes) const {
    Archive archive(bytes);
    std::vector<Object> objects(clients_);
    for (Object& object : objects) scheme_.visit(archive, object);
    archive.finish_reading();
    return objects;
  }

  Party::Writer writer_of(Archive archive, std::string_view kind) const {
    return [this, kind, archive = std::move(archive)](Storage& out) { archive.store(kind, label_, out); };
  }

  Party& party_;
  const harness::InnerProducts& point_;
  const Scheme& scheme_;
  u64 clients_;
  std::string label_ = scheme_.label();
};

}  // namespace cryptosweep::fentec
