#pragma once

// The three schemes as separate parties. Their objects stream from file to file.

#include "drivers/fife/experiments/coalitions.hpp"
#include "drivers/fife/experiments/inputs.hpp"
#include "drivers/fife/schemes/scheme.hpp"
#include "drivers/harness/party.hpp"

namespace cryptosweep::fife {

class Parties {
 public:
  using Party = harness::Party;

  explicit Parties(Party& party) : party_(party), params_(party.run().params()) {}

  /// Only setup calls `make`, since it may search for sets. Later steps find the parameters in their keys.
  [[noreturn]] void play(const std::function<std::unique_ptr<Scheme>()>& make) const {
    party_.play({.setup = [&] { setup(*make()); },
                 .keygen = [&] { keygen(); },
                 .encrypt = [&] { encrypt(); },
                 .decrypt = [&] { decrypt(); }});
  }

 private:
  static constexpr const char* mpk_name = "master_public_key";
  static constexpr const char* msk_name = "master_secret_key";

  void setup(const Scheme& scheme) const {
    party_.refuse_at_setup({"x", "y"});
    if (scheme.parameters().scheme != Parameters::Kind::gvw && scheme.parameters().function.masks > 0)
      party_.refuse("with masks it is only a part of gvw");
    // With AES, the key that encrypts holds every base key, as the secret one does.
    const bool is_public = scheme.one_key().cipher().traits().public_key;
    party_.write(Party::Folder::secret, msk_name, [&](Storage& msk) {
      party_.write(is_public ? Party::Folder::published : Party::Folder::secret, mpk_name,
                   [&](Storage& mpk) { scheme.setup(party_.coins("setup"), msk, mpk); });
      const u64 header_bytes = Envelope::read(msk).header_bytes;
      party_.changes_in_place(msk_name, header_bytes - sizeof(u64), header_bytes);  // the count of keys
    });
  }

  void keygen() const {
    const auto msk = party_.open(Party::Folder::secret, msk_name, Storage::Mode::update);
    const auto scheme = scheme_of(*msk);
    const Parameters& parameters = scheme->parameters();
    const Vector y = read_vector(party_.inputs({"y"}), parameters.function, "y");
    const u64 issued = Scheme::keys_issued(*msk);
    if (parameters.scheme == Parameters::Kind::ss) {
      if (issued > 0) party_.answer().warning = "this setup has issued another key, and whoever holds two can find x";
    } else {
      const u64 limit = parameters.scheme == Parameters::Kind::gvw ? issued_keys(params_) : parameters.instances;
      require<harness::Refused>(issued < limit, "this master key has issued all its ", limit, " keys");
    }
    // The stateful scheme counts for itself. Either way a crash may waste a key, and never adds one.
    if (parameters.scheme != Parameters::Kind::stateful) Scheme::set_keys_issued(*msk, issued + 1);
    party_.give([&](Storage& key) { scheme->keygen(*msk, y, party_.coins("keygen", issued), key); });
  }

  void encrypt() const {
    const bool is_public = party_.has(Party::Folder::published, mpk_name);
    const auto mpk = party_.open(is_public ? Party::Folder::published : Party::Folder::secret, mpk_name);
    const auto scheme = scheme_of(*mpk);
    const harness::Params inputs = party_.inputs({"x"});
    const Vector x = read_vector(inputs, scheme->parameters().function, "x");
    Party::Notes notes;
    if (is_bristol()) notes["radix"] = is_decimal(inputs) ? "10" : "16";
    party_.give([&](Storage& ct) { scheme->encrypt(*mpk, x, party_.coins("encrypt"), ct); }, notes);
  }

  void decrypt() const {
    const Party::Received key = party_.one(Party::Role::key);
    const Party::Received ct = party_.one(Party::Role::ciphertext);
    const auto scheme = scheme_of(*key.bytes);
    const bool in_decimal = ct.note_or("radix", is_decimal(params_) ? "10" : "16") == "10";
    party_.print(format_value(in_decimal, scheme->parameters().function, scheme->decrypt(*key.bytes, *ct.bytes)));
  }

  bool is_bristol() const { return params_.text("circuit") == "bristol"; }
  std::unique_ptr<Scheme> scheme_of(Storage& key) const {
    return Scheme::of_key(key, is_bristol() ? function_of(params_).circuit : nullptr);
  }

  Party& party_;
  const harness::Params& params_;
};

}  // namespace cryptosweep::fife
