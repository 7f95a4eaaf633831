#include <set>

#include "drivers/fentec/experiments/steps.hpp"
#include "drivers/fentec/schemes/fame.hpp"
#include "drivers/fentec/schemes/gpsw.hpp"
#include "kernels/policy/access.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

constexpr u64 default_attributes = 10;

std::string policy_of(const Params& params) {
  if (params.has("policy")) {
    params.require_default("attributes", "when policy is given");
    return params.text("policy");
  }
  std::string text = "x1";
  for (u64 i = 2; i <= params.integer("attributes"); ++i) text += concat(" and x", i);
  return text;
}

/// Constructing it validates the point.
struct Access {
  explicit Access(const Params& params)
      : Access(policy::read_access(policy_of(params),
                                   params.has("have") ? std::optional(params.text("have")) : std::nullopt)) {}
  explicit Access(const policy::Access& read)
      : text(read.text), program(text), have(read.have.value_or(program.names())) {}

  /// Evaluates in the clear, from the formula and not from its span program.
  bool admits(const Attributes& attributes) const {
    const std::set<std::string> given(attributes.begin(), attributes.end());
    std::vector<bool> present;
    for (const std::string& name : program.names()) present.push_back(given.contains(name));
    return policy::parse(text).formula.holds(present);
  }

  /// Attributes for which the answer is the other one. The policy is monotone.
  Attributes opposite() const { return admits(have) ? Attributes() : program.names(); }

  std::string text;
  SpanProgram program;
  Attributes have;
};

Bytes payload_of(const Run& run, u64 repeat) {
  const u64 size = run.params().integer("payload");
  Bytes payload(ceil_div(size, sizeof(Block)) * sizeof(Block));
  run.coins("payload", repeat).fill(0, 0, payload.size() / sizeof(Block), payload.data());
  payload.resize(size);
  return payload;
}

void check_opened(Run& run, const std::optional<Bytes>& opened, const Bytes& payload, bool is_admitted) {
  run.check(!opened              ? "denied"
            : *opened == payload ? "granted"
                                 : "another payload",
            is_admitted ? "granted" : "denied");
}

std::vector<Parameter> access_parameters() {
  return {integer("attributes", default_attributes, 1, policy::max_leaves, "in the default policy, x1 and x2 and ..."),
          text("policy", "a formula without not, such as (a and b) or 2 of (c, d, e)"),
          text("have", "attributes between commas; else all that the policy names"),
          integer("payload", 1024, 0, max_payload_bytes, "bytes to encrypt, drawn from the seed"),
          curve_parameter(),
          tables_parameter()};
}

Estimate estimate_for(const Params& params, double seconds) {
  const auto payload = static_cast<double>(params.integer("payload"));
  Estimate cost = estimate_of(params, seconds + 1e-8 * payload, 1e8 + 7 * payload);
  cost.disk = payload;
  return cost;
}

u64 max_uses_of(const Params& params, const Access& access) {
  const u64 needed = access.program.max_uses();
  const u64 uses = params.integer_or("max_uses", needed);
  require(uses >= needed, "the policy names an attribute ", needed, " times, which is more than max_uses=", uses);
  return uses;
}

void measure_fame(Run& run) {
  const Access access(run.params());
  const Curve curve = curve_of(run.params());
  const u64 uses = max_uses_of(run.params(), access);
  run.derived("rows", access.program.rows().size());
  run.derived("max_uses", uses);
  run.security(pairing_label(run.params(), {KeyModel::public_key, Notion::adaptive, "DLIN", "with random oracles"}));
  Steps<Fame> steps(run, [&](auto& scheme, const Prg&) { scheme.emplace(curve, uses); });
  const Fame& fame = steps.scheme();
  std::optional<Fame::HashedPolicy> hashed;
  if (steps.has_tables()) run.time("policy_tables", [&] { hashed = fame.hashed(access.text); });
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    const Bytes payload = payload_of(run, repeat);
    const auto keys = steps.master_keys(repeat);
    const auto key = steps.time_and_store("keygen", "function_key", repeat,
                                          [&](const Prg& coins) { return fame.keygen(keys.msk, access.have, coins); });
    const auto ct = steps.time_and_store("encrypt", "ciphertext", repeat, [&](const Prg& coins) {
      return hashed ? fame.encrypt(keys.mpk, *hashed, payload, coins)
                    : fame.encrypt(keys.mpk, fame.hashed(access.text), payload, coins);
    });
    std::optional<Bytes> opened;
    run.time("decrypt", [&] { opened = fame.decrypt(key, ct); });
    check_opened(run, opened, payload, access.admits(access.have));
    check_opened(run, fame.decrypt(fame.keygen(keys.msk, access.opposite(), run.coins("other", repeat)), ct), payload,
                 !access.admits(access.have));
  }
}

const Registration fame({
    .name = "fame",
    .summary = "Ciphertext-policy attribute-based encryption over any names, by Agrawal and Chase",
    .security_note = "Adaptively secure under DLIN with random oracles. A policy that repeats an attribute uses "
                     "numbered copies of it.",
    .parameters = access_parameters() +
                  std::vector{integer("max_uses", {}, 1, policy::max_leaves,
                                      "copies of each attribute in a key; else as many as the policy needs")},
    .metrics = step_metrics() + table_metrics({"precompute", "key_tables"}) +
               std::vector<Metric>{{"policy_tables", "s", "hashing a policy, once for all who encrypt under it"}},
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
          return estimate_for(params, curve_factor(params) * seconds::in_g1 * multiples);
        },
    .run = measure_fame,
});

void measure_gpsw(Run& run) {
  const Access access(run.params());
  const Curve curve = curve_of(run.params());
  Attributes universe = access.program.names();
  const auto named = index_map_of(access.program.names());
  std::ranges::copy_if(access.have, std::back_inserter(universe),
                       [&](const std::string& name) { return !named.contains(name); });
  run.derived("rows", access.program.rows().size());
  run.derived("universe", universe.size());
  run.security(pairing_label(run.params(), {KeyModel::public_key, Notion::selective, "bilinear DDH"}));
  Steps<Gpsw> steps(run, [&](auto& scheme, const Prg&) { scheme.emplace(curve, universe); });
  const Gpsw& gpsw = steps.scheme();
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    const Bytes payload = payload_of(run, repeat);
    const auto keys = steps.master_keys(repeat);
    const auto key = steps.time_and_store("keygen", "function_key", repeat,
                                          [&](const Prg& coins) { return gpsw.keygen(keys.msk, access.text, coins); });
    const auto ct = steps.time_and_store("encrypt", "ciphertext", repeat, [&](const Prg& coins) {
      return gpsw.encrypt(keys.mpk, access.have, payload, coins);
    });
    std::optional<Bytes> opened;
    run.time("decrypt", [&] { opened = gpsw.decrypt(key, ct); });
    check_opened(run, opened, payload, access.admits(access.have));
    check_opened(run, gpsw.decrypt(key, gpsw.encrypt(keys.mpk, access.opposite(), payload, run.coins("other", repeat))),
                 payload, !access.admits(access.have));
  }
}

const Registration gpsw({
    .name = "gpsw",
    .summary =
        "Key-policy attribute-based encryption, by Goyal, Pandey, Sahai and Waters; its universe is what is named",
    .security_note = "Selectively secure under bilinear DDH.",
    .parameters = access_parameters(),
    .metrics = step_metrics() + table_metrics({"precompute", "key_tables"}),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const Access access(params);
          return estimate_for(
              params, 3 * seconds::pairing * static_cast<double>(access.have.size() + access.program.rows().size()));
        },
    .run = measure_gpsw,
});

}  // namespace
}  // namespace cryptosweep::fentec
