#pragma once

// The function classes of attribute-based encryption. A family that uses them links cryptosweep_policy.

#include <set>

#include "drivers/classes/policy_inputs.hpp"
#include "drivers/harness/scheme.hpp"

namespace cryptosweep::harness {

/// A point's monotone policy and attributes. Decryption gives the payload just if these satisfy that.
struct Policies {
  using Attributes = std::vector<std::string>;
  using Payload = std::vector<u8>;

  static std::vector<Parameter> parameters(i64 max_payload_bytes, std::string function_class = {}) {
    Parameter attributes = integer("attributes", 10, 1, policy::max_leaves, "in the default policy, x1 and x2 and ...");
    attributes.function_class = std::move(function_class);
    return {attributes, harness::text("policy", "a formula without not, such as (a and b) or 2 of (c, d, e)"),
            harness::text("have", "attributes between commas; else all that the policy names"),
            integer("payload", 1024, 0, max_payload_bytes, "bytes to encrypt, drawn from the seed")};
  }

  /// Throws BadInput.
  explicit Policies(const Params& params) {
    policy::Access read =
        policy::read_access(text_of(params), params.has("have") ? std::optional(params.text("have")) : std::nullopt);
    text = std::move(read.text);
    parsed = policy::parse(text);
    have = read.have.value_or(parsed.names);
  }

  /// Evaluates in the clear, from the formula and not from a scheme's form of it.
  bool admits(const Attributes& attributes) const {
    const std::set<std::string> given(attributes.begin(), attributes.end());
    std::vector<bool> present;
    for (const std::string& name : parsed.names) present.push_back(given.contains(name));
    return parsed.formula.holds(present);
  }

  /// Attributes for which the answer is the other one.
  Attributes opposite() const { return admits(have) ? Attributes() : parsed.names; }

  static Payload payload_of(const Run& run, u64 number) {
    const u64 size = run.params().integer("payload");
    Payload payload(ceil_div(size, sizeof(Block)) * sizeof(Block));
    run.coins("payload", number).fill(0, 0, payload.size() / sizeof(Block), payload.data());
    payload.resize(size);
    return payload;
  }

  static const char* outcome_of(const std::optional<Payload>& opened, const Payload& payload) {
    if (!opened) return "denied";
    return *opened == payload ? "granted" : "another payload";
  }

  void check_opened(Run& run, const std::optional<Payload>& opened, const Attributes& attributes,
                    const Payload& payload) const {
    run.check(outcome_of(opened, payload), admits(attributes) ? "granted" : "denied");
  }

  /// A setup's policy and attributes say what its keys must serve, and are no secret.
  void vet_setup(Party&) const {}

  /// A party's payload is a fresh secret, under which its file is encrypted.
  static Payload file_secret(Party& party) {
    Payload secret(2 * sizeof(Block));
    party.coins("payload").fill(0, 0, 2, secret.data());
    party.seal_file(secret);
    return secret;
  }

  void tell(Party& party, const std::optional<Payload>& opened) const {
    if (!opened) throw Refused(denial);
    party.open_file(party.one(Party::Role::ciphertext), *opened);
  }

  static std::string text_of(const Params& params) {
    if (params.has("policy")) {
      params.require_default("attributes", "when policy is given");
      return params.text("policy");
    }
    std::string all = "x1";
    for (u64 i = 2; i <= params.integer("attributes"); ++i) all += concat(" and x", i);
    return all;
  }

  std::string text;
  policy::Policy parsed;
  Attributes have;
};

/// A key has attributes, and a ciphertext the policy.
struct CiphertextPolicies : Policies {
  using Function = Attributes;
  struct Message {
    std::string policy;
    Payload payload;
  };

  static std::vector<Parameter> parameters(i64 max_payload_bytes) {
    return Policies::parameters(max_payload_bytes, "ciphertext-policy");
  }

  Function function_from(Party& party) const { return attributes_from(party); }
  Message message_from(Party& party) const { return {policy_from(party).text, file_secret(party)}; }
  Function function(const Run&, u64) const { return have; }
  Message message(const Run& run, u64 number) const { return {text, payload_of(run, number)}; }
  std::vector<Trial<Function, Message>> trials(const Run&, u64) const { return {{opposite(), std::nullopt}}; }
  void check(Run& run, const std::optional<Payload>& opened, const Function& attributes, const Message& sent) const {
    check_opened(run, opened, attributes, sent.payload);
  }
};

/// A key has the policy, and a ciphertext attributes.
struct KeyPolicies : Policies {
  using Function = std::string;
  struct Message {
    Attributes attributes;
    Payload payload;
  };

  static std::vector<Parameter> parameters(i64 max_payload_bytes) {
    return Policies::parameters(max_payload_bytes, "key-policy");
  }

  Function function_from(Party& party) const { return policy_from(party).text; }
  Message message_from(Party& party) const { return {attributes_from(party), file_secret(party)}; }
  Function function(const Run&, u64) const { return text; }
  Message message(const Run& run, u64 number) const { return {have, payload_of(run, number)}; }
  std::vector<Trial<Function, Message>> trials(const Run& run, u64 repeat) const {
    std::vector<Trial<Function, Message>> one(1);
    one[0].message = {opposite(), payload_of(run, repeat)};
    return one;
  }
  void check(Run& run, const std::optional<Payload>& opened, const Function&, const Message& sent) const {
    check_opened(run, opened, sent.attributes, sent.payload);
  }
};

}  // namespace cryptosweep::harness
