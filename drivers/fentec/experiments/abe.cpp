#include "drivers/fentec/experiments/abe.hpp"

#include "drivers/fentec/schemes/fame.hpp"
#include "drivers/fentec/schemes/gpsw.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

u64 max_uses_of(const Params& params, const Access& access) {
  const u64 needed = access.program.max_uses();
  const u64 uses = params.integer_or("max_uses", needed);
  require(uses >= needed, "the policy names an attribute ", needed, " times, which is more than max_uses=", uses);
  return uses;
}

/// FAME for one policy, which is hashed once if there are tables, and else in each encryption.
class FameForPolicy : public Fame {
 public:
  FameForPolicy(Curve curve, u64 max_uses, std::string policy) : Fame(curve, max_uses), policy_(std::move(policy)) {}

  void prepare_policy() { hashed_ = hashed(policy_); }
  Ciphertext encrypt(const PublicKey& mpk, const CiphertextPolicies::Message& message, const Prg& coins) const {
    return hashed_ && message.policy == policy_
               ? Fame::encrypt(mpk, *hashed_, message.payload, coins)
               : Fame::encrypt(mpk, hashed_for_one_use(message.policy), message.payload, coins);
  }

 private:
  std::string policy_;
  std::optional<HashedPolicy> hashed_;
};

void measure_fame(Run& run) {
  const Access access(run.params());
  const Curve curve = curve_of(run.params());
  const u64 uses = max_uses_of(run.params(), access);
  run.derived("rows", access.program.rows().size());
  run.derived("max_uses", uses);
  run.security(pairing_label(run.params(), fame_proof()));
  measure_with_tables(run, CiphertextPolicies{access},
                      [&](const Prg&) { return FameForPolicy(curve, uses, access.text); });
}

const Registration fame({
    .name = "fame",
    .summary = "Ciphertext-policy attribute-based encryption over any names, by Agrawal and Chase",
    .security_note = "Adaptively secure under DLIN with random oracles. A policy that repeats an attribute uses "
                     "numbered copies of it.",
    .parameters = access_parameters<CiphertextPolicies>() +
                  std::vector{integer("max_uses", {}, 1, policy::max_leaves,
                                      "copies of each attribute in a key; else as many as the policy needs")},
    .metrics = metrics_of<FameForPolicy>(),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const Access access(params);
          const u64 copies = (access.have.size() + access.program.names().size()) * max_uses_of(params, access);
          const auto rows = static_cast<double>(access.program.rows().size());
          // With tables the policy is hashed once, for all repeats.
          const double hashing = (24 * rows + 0.8 * static_cast<double>(access.program.multiplications())) /
                                 (params.flag("tables") ? static_cast<double>(params.integer("repeats")) : 1);
          const double multiples = 12 * static_cast<double>(copies) + 8 * rows + hashing;
          const auto in_key = static_cast<double>(3 * access.have.size() * max_uses_of(params, access));
          Estimate cost = estimate_with_payload(params, curve_factor(params) * seconds::in_g1 * multiples);
          cost.memory += 1.4 * CurveBytes(params).g1 * in_key;  // with its stored form
          return cost;
        },
    .run = measure_fame,
});

struct GpswForMessages : Gpsw {
  using Gpsw::Gpsw;

  Ciphertext encrypt(const PublicKey& mpk, const KeyPolicies::Message& message, const Prg& coins) const {
    return Gpsw::encrypt(mpk, message.attributes, message.payload, coins);
  }
};

void measure_gpsw(Run& run) {
  const Access access(run.params());
  const Curve curve = curve_of(run.params());
  Attributes universe = access.program.names();
  const auto named = index_map_of(access.program.names());
  std::ranges::copy_if(access.have, std::back_inserter(universe),
                       [&](const std::string& name) { return !named.contains(name); });
  if (const Party* party = run.party(); party != nullptr && !party->is_kept())
    if (Attributes named_at_setup = universe_of(*party); !named_at_setup.empty()) universe = std::move(named_at_setup);
  run.derived("rows", access.program.rows().size());
  run.derived("universe", universe.size());
  run.security(pairing_label(run.params(), {KeyModel::public_key, Notion::selective, "bilinear DDH"}));
  measure_with_tables(run, KeyPolicies{access}, [&](const Prg&) { return GpswForMessages(curve, universe); });
}

const Registration gpsw({
    .name = "gpsw",
    .summary =
        "Key-policy attribute-based encryption, by Goyal, Pandey, Sahai and Waters; its universe is what is named",
    .security_note = "Selectively secure under bilinear DDH.",
    .parameters = access_parameters<KeyPolicies>(),
    .metrics = metrics_of<GpswForMessages>(),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const Access access(params);
          const auto points = static_cast<double>(access.have.size() + access.program.rows().size());
          Estimate cost = estimate_with_payload(params, curve_factor(params) * 3 * seconds::pairing * points);
          cost.memory += lines_memory(params, access.program.rows().size());
          return cost;
        },
    .run = measure_gpsw,
});

}  // namespace
}  // namespace cryptosweep::fentec
