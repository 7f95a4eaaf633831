#pragma once

// The lattice scheme as separate parties. Setup names the attributes, and its policy sets how much noise a key may
// make.

#include "drivers/classes/policy_inputs.hpp"
#include "drivers/kpabe/experiments/point.hpp"
#include "drivers/kpabe/schemes/scheme.hpp"

namespace cryptosweep::kpabe {

class Parties {
 public:
  using Party = harness::Party;

  explicit Parties(Party& party) : party_(party) {
    const harness::Params& params = party.run().params();
    if (params.has("policy"))
      universe_ = harness::universe_of(party);
    else
      for (u64 i = 1; i <= params.integer_or("attributes", default_attributes); ++i)
        universe_.push_back(concat("x", i));
  }

  /// Only setup calls `describe`, with the sizes that it chose. Later steps find them in the public key.
  [[noreturn]] void play(const std::function<void(const Sizes&)>& describe) const {
    party_.play({.setup = [&] { describe(setup()); },
                 .keygen = [&] { keygen(); },
                 .encrypt = [&] { encrypt(); },
                 .decrypt = [&] { decrypt(); }});
  }

 private:
  static constexpr const char* mpk_name = "master_public_key";
  static constexpr const char* msk_name = "master_secret_key";

  struct Published {
    explicit Published(const Party& party)
        : file(party.open(Party::Folder::published, mpk_name)),
          scheme(Parameters::of(*file), party.run().backend()),
          mpk(scheme.read_public_key(*file)) {}

    std::shared_ptr<Storage> file;
    Scheme scheme;
    PublicKey mpk;
  };

  Sizes setup() const {
    harness::Params params = party_.run().params();
    const u64 attributes = params.integer_or("attributes", universe_.size());
    require(universe_.size() <= std::min(attributes, Circuit::max_attributes), "policy and have name ",
            universe_.size(), " attributes, which is more than ", std::min(attributes, Circuit::max_attributes));
    params.set("have", {});
    params.set("attributes", static_cast<i64>(attributes));
    const Point point(params);
    const Scheme scheme(
        {point.sizes, ring::ring_with(point.sizes.n, point.sizes.modulus_bits, point.modulus_kind), attributes},
        party_.run().backend());
    const auto keys = scheme.setup(party_.coins("setup"));
    party_.write(Party::Folder::published, mpk_name, [&](Storage& out) { scheme.codec().write(keys.first, out); });
    party_.write(Party::Folder::secret, msk_name, [&](Storage& out) { scheme.codec().write(keys.second, out); });
    return point.sizes;
  }

  void keygen() const {
    const auto msk_file = party_.open(Party::Folder::secret, msk_name);
    const std::string text = harness::policy_from(party_).text;
    const Circuit f = circuit_of(text);
    const Published keys(party_);
    const Scheme& scheme = keys.scheme;
    require(scheme.parameters().sizes.decrypts(f),
            "this policy makes more noise than the setup has room for; give it to setup as policy=, or raise "
            "modulus_bits there");
    const FunctionKey key = scheme.keygen(keys.mpk, scheme.codec().read_trapdoor(*msk_file),
                                          scheme.eval_pk(keys.mpk, f), party_.coins("keygen"));
    party_.give([&](Storage& out) { scheme.codec().write(key, out); }, {{"policy", text}});
  }

  void encrypt() const {
    const std::vector<std::string> have = harness::attributes_from(party_);
    const Published keys(party_);
    const Parameters& parameters = keys.scheme.parameters();
    std::vector<bool> x(parameters.attributes);
    for (const std::string& name : have) x.at(harness::place_in(universe_, name)) = true;
    Message secret;
    std::ranges::copy(party_.coins("payload").uniform(0, parameters.sizes.n, 2), std::back_inserter(secret));
    party_.seal_file(packed(secret));
    party_.give([&](Storage& out) { keys.scheme.encrypt(keys.mpk, x, secret, party_.coins("encrypt"), out); });
  }

  void decrypt() const {
    const Party::Received key = party_.one(Party::Role::key);
    const Party::Received sent = party_.one(Party::Role::ciphertext);
    const Published keys(party_);
    const Scheme& scheme = keys.scheme;
    const Circuit f =
        key.notes.contains("policy") ? circuit_of(key.notes.at("policy")) : Point(party_.run().params()).circuit;
    const Ciphertext ct = scheme.codec().read_ciphertext(*sent.bytes);
    require(universe_.size() <= ct.x.size(), "the objects were made for fewer attributes");
    require<harness::Refused>(f.values(ct.x).back() == 0, harness::denial);
    const ring::Row c_f = scheme.eval_ct_pk(keys.mpk, f, ct).c;
    party_.open_file(sent, packed(scheme.decrypt(scheme.codec().read_function_key(*key.bytes), ct, c_f)));
  }

  Circuit circuit_of(const std::string& text) const {
    policy::Policy parsed = policy::parse(text);
    std::vector<u64> places;
    for (const std::string& name : parsed.names) places.push_back(harness::place_in(universe_, name));
    renumber(parsed.formula, places);
    return Circuit::of(parsed.formula);
  }

  static void renumber(policy::Formula& formula, const std::vector<u64>& places) {
    if (formula.kind == policy::Formula::Kind::attribute) formula.attribute = places[formula.attribute];
    for (policy::Formula& child : formula.children) renumber(child, places);
  }

  static std::vector<u8> packed(const Message& bits) {
    std::vector<u8> bytes(ceil_div(bits.size(), 8));
    for (u64 i = 0; i < bits.size(); ++i) bytes[i / 8] |= bits[i] ? 1U << i % 8 : 0;
    return bytes;
  }

  Party& party_;
  std::vector<std::string> universe_;
};

}  // namespace cryptosweep::kpabe
