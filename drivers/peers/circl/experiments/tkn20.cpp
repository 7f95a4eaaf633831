#include "drivers/harness/life_cycle.hpp"
#include "drivers/peers/common/abe.hpp"
#include "kernels/pairing/curve.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;

/// An attribute is a label with the value `yes`.
Spelling spelling_of(const NumberedPolicy& policy) {
  return {"", infix(policy.formula, [](u64 attribute) { return concat("a", attribute, ": yes"); }), name_lines};
}

/// CIRCL gives and takes a ciphertext only as bytes.
class Tkn20 : public ForeignKeys {
 public:
  struct Ciphertext : Streamed {};

  Tkn20(const NumberedPolicy& policy, StoragePool& pool) : ForeignKeys(policy, spelling_of(policy)), pool_(pool) {}

  Ciphertext encrypt(const PublicKey& mpk, const Message& message, const Prg&) const {
    Ciphertext ct{{pool_.take()}};
    write("ciphertext", sealed(mpk, message), *ct.bytes);
    return ct;
  }
  std::optional<Bytes> decrypt(const FunctionKey& key, const Ciphertext& ct) const {
    return opened(key, read("ciphertext", *ct.bytes));
  }

 private:
  StoragePool& pool_;
};

Security stated_security() {
  return {.bits = pairing::security_bits(pairing::Curve::bls_381),
          .keys = KeyModel::public_key,
          .collusion = unbounded_collusion,
          .notion = Notion::adaptive,
          .assumption = "DLIN",
          .post_quantum = false,
          .hides_function = false,
          .standing = Standing::sound,
          .note =
              "against chosen ciphertexts, with random oracles; the bits are against the tower number field "
              "sieve",
          .accepted_bits = 128};
}

void measure(Run& run) {
  const CiphertextPolicies policies{Policies(run.params())};
  const NumberedPolicy policy(policies);
  StoragePool pool(run);
  begin_foreign_scheme(run);
  run.security(stated_security());
  measure_scheme(run, policies, [&](const Prg&) { return Tkn20(policy, pool); });
}

const Registration tkn20({
    .name = "circl-tkn20",
    .summary = "Ciphertext-policy attribute-based encryption by Tomida, Kawahara and Nishimaki, in CIRCL",
    .security_note = "Adaptively secure against chosen ciphertexts under DLIN with random oracles, on BLS12-381.",
    .has_own_randomness = true,
    .parameters = abe_parameters(),
    .metrics = metrics_of<Tkn20>(),
    .estimate =
        [](const Params& params) {
          require_level(params, stated_security());
          const Policies policies(params);
          const auto leaves = static_cast<double>(NumberedPolicy(policies).formula.leaves());
          const auto held = static_cast<double>(policies.have.size());
          return abe_estimate(params, 0.3 + 0.016 * held + 0.008 * leaves, 3e4 * (held + leaves));
        },
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::peers
