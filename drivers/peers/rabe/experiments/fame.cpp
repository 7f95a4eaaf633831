#include "drivers/harness/life_cycle.hpp"
#include "drivers/peers/common/abe.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;

/// rabe takes a policy that repeats an attribute, and then cannot decrypt.
NumberedPolicy with_no_repeats(const Policies& policies) {
  NumberedPolicy policy(policies);
  require(policy.formula.leaves() == policies.parsed.names.size(),
          "policy: rabe's FAME takes each attribute once, and a threshold other than and or or repeats them");
  return policy;
}

Security stated_security() {
  return {.keys = KeyModel::public_key,
          .post_quantum = false,
          .hides_function = false,
          .standing = Standing::broken,
          .note =
              "it hashes a name to a known multiple of the generator, where FAME needs a random oracle, so "
              "the parts of a key for six attributes combine into the part for any other"};
}

void measure(Run& run) {
  const CiphertextPolicies policies{Policies(run.params())};
  const NumberedPolicy policy = with_no_repeats(policies);
  const Spelling spelling{"", infix(policy.formula, [](u64 attribute) { return concat("\"a", attribute, "\""); }),
                          name_lines};
  begin_foreign_scheme(run);
  run.security(stated_security());
  measure_scheme(run, policies, [&](const Prg&) { return ForeignAbe(policy, spelling); });
}

const Registration fame({
    .name = "rabe-fame",
    .summary = "Ciphertext-policy attribute-based encryption by Agrawal and Chase, in rabe, where it is called AC17",
    .security_note = "Its hash to the curve is no random oracle, so FAME's proof does not hold for it.",
    .has_own_randomness = true,
    .parameters = abe_parameters(),
    .metrics = metrics_of<ForeignAbe>(),
    .estimate =
        [](const Params& params) {
          require_level(params, stated_security());
          const Policies policies(params);
          const auto leaves = static_cast<double>(with_no_repeats(policies).formula.leaves());
          const auto held = static_cast<double>(policies.have.size());
          return abe_estimate(params, 0.2 + 0.008 * held + 0.01 * leaves, 2 * leaves * leaves);
        },
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::peers
