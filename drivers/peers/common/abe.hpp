#pragma once

// A peer's ciphertext-policy scheme, for the life cycle. Its adapter has these functions:
//
//   setup(universe)                       both master keys, from which public_key(keys) and secret_key(keys) take one
//   keygen(msk, attributes)
//   encrypt(mpk, policy, payload)
//   decrypt(key, ciphertext)              the payload; it fails for a key that does not fit
//   store_KIND(object), load_KIND(bytes)  where KIND is public_key, secret_key, function_key or ciphertext
//
// The universe, the attributes and the policy are text in the peer's own Spelling.

#include "drivers/classes/policies.hpp"
#include "drivers/harness/levels.hpp"
#include "drivers/peers/common/foreign.hpp"

namespace cryptosweep::peers {

/// A point's policy with only AND and OR, over numbered attributes, since each peer has its own rules for names.
struct NumberedPolicy {
  /// Throws BadInput.
  explicit NumberedPolicy(const harness::Policies& policies);

  /// Peers refuse a key with no attribute, or let it open everything. So that one gets `nobody`, which is in no policy.
  std::vector<u64> numbers_of(const harness::Policies::Attributes& attributes) const;
  u64 nobody() const { return numbers.size(); }

  std::string text;  ///< as our own schemes get it
  policy::Formula formula;
  std::map<std::string, u64> numbers;
};

/// With an operator between just two operands, in brackets, and as shallow as that allows.
std::string infix(const policy::Formula& formula, const std::function<std::string(u64 attribute)>& leaf);
/// a0, a1 and so on, a line each.
std::string name_lines(const std::vector<u64>& attributes);

struct Spelling {
  std::string universe;
  std::string policy;
  std::function<std::string(const std::vector<u64>& attributes)> attributes;
};

/// Everything of the scheme but its ciphertext.
class ForeignKeys {
 public:
  struct PublicKey : Foreign {
    static constexpr std::string_view kind = "public_key";
  };
  struct SecretKey : Foreign {
    static constexpr std::string_view kind = "secret_key";
  };
  struct FunctionKey : Foreign {
    static constexpr std::string_view kind = "function_key";
  };
  static constexpr harness::MetricNames names{.paramgen = ""};

  ForeignKeys(NumberedPolicy policy, Spelling spelling) : policy_(std::move(policy)), spelling_(std::move(spelling)) {}

  /// The peers draw their own randomness.
  bool is_reproducible() const { return false; }
  std::pair<PublicKey, SecretKey> setup(const Prg&) const;
  FunctionKey keygen(const SecretKey& msk, const harness::Policies::Attributes& attributes) const;

  template <std::derived_from<Foreign> Object>
  void store(const Object& object, Storage& out) const {
    write(Object::kind, Foreign::call(concat("store_", Object::kind), {object}), out);
  }
  template <std::derived_from<Foreign> Object>
  Object load(harness::As<Object>, Storage& in) const {
    return {Foreign::call(concat("load_", Object::kind), {read(Object::kind, in)})};
  }

 protected:
  using Message = harness::CiphertextPolicies::Message;

  static void write(std::string_view kind, const Foreign& bytes, Storage& out);
  static Foreign read(std::string_view kind, Storage& in);
  /// Only under the point's policy, which is spelt once and off the clock.
  Foreign sealed(const PublicKey& mpk, const Message& message) const;
  static std::optional<Bytes> opened(const FunctionKey& key, const Foreign& ciphertext);

 private:
  NumberedPolicy policy_;
  Spelling spelling_;
};

struct ForeignAbe : ForeignKeys {
  struct Ciphertext : Foreign {
    static constexpr std::string_view kind = "ciphertext";
  };
  using ForeignKeys::ForeignKeys;

  Ciphertext encrypt(const PublicKey& mpk, const Message& message, const Prg&) const { return {sealed(mpk, message)}; }
  std::optional<Bytes> decrypt(const FunctionKey& key, const Ciphertext& ct) const { return opened(key, ct); }
};

/// Says that the point's objects are the peer's own bytes. Throws BadInput for a party, whose policy may be another.
void begin_foreign_scheme(harness::Run& run);

/// The parameters of a policy, with a payload of up to 16 MiB.
std::vector<harness::Parameter> abe_parameters();
/// For a point that takes so long for each repeat, but for its payload.
harness::Estimate abe_estimate(const harness::Params& params, double seconds, double memory);

}  // namespace cryptosweep::peers
