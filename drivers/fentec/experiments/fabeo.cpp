#include "drivers/fentec/schemes/fabeo.hpp"

#include "drivers/fentec/experiments/abe.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

/// FABEO for the policy or attributes of the point's ciphertexts. Those are hashed once if there are tables, and else
/// in each encryption.
template <class Scheme, class Functions, class Subject>
class FabeoFor : public Scheme {
 public:
  FabeoFor(Curve curve, Subject recurring) : Scheme(curve), recurring_(std::move(recurring)) {}

  void prepare_policy() { Scheme::prepare(hashed_.emplace(Scheme::hashed(recurring_))); }
  typename Scheme::Ciphertext encrypt(const Fabeo::PublicKey& mpk, const typename Functions::Message& message,
                                      const Prg& coins) const {
    const auto& [subject, payload] = message;
    return hashed_ && subject == recurring_ ? Scheme::encrypt(mpk, *hashed_, payload, coins)
                                            : Scheme::encrypt(mpk, Scheme::hashed(subject), payload, coins);
  }

 private:
  Subject recurring_;
  std::optional<decltype(std::declval<Scheme>().hashed(std::declval<Subject>()))> hashed_;
};

using FabeoForPolicy = FabeoFor<FabeoCp, CiphertextPolicies, std::string>;
using FabeoForAttributes = FabeoFor<FabeoKp, KeyPolicies, Attributes>;

Access described_fabeo_point(Run& run) {
  Access access(run.params());
  run.derived("rows", access.program.rows().size());
  run.derived("max_uses", access.program.max_uses());
  run.security(pairing_label(run.params(), fabeo_proof()));
  return access;
}

/// `recurring` counts the names that a ciphertext hashes, and `in_key` those that a key does.
Estimate fabeo_estimate(const Params& params, const Access& access, u64 recurring, u64 in_key) {
  const u64 points = access.program.rows().size() + access.have.size();
  const u64 hashed = in_key + (params.flag("tables") ? 0 : recurring) + access.opposite().size();
  const double a_use = 2 * seconds::in_g2 + seconds::pairing;
  const double a_repeat = seconds::in_g1 * static_cast<double>(2 * points + 3 * hashed) +
                          a_use * static_cast<double>(access.program.max_uses());
  const double entries = key_table_entries(params, recurring);
  Estimate cost = estimate_with_payload(params, curve_factor(params) * a_repeat);
  cost.seconds += curve_factor(params) * seconds::table_entry * entries;
  cost.memory += CurveBytes(params).g1 * entries;
  return cost;
}

constexpr const char* fabeo_note =
    "Adaptively secure in the generic group model with random oracles. A policy may "
    "repeat an attribute, and each use then has randomness of its own.";

const Registration fabeo_cp({
    .name = "fabeo-cp",
    .summary = "Ciphertext-policy attribute-based encryption over any names, by Riepel and Wee",
    .security_note = fabeo_note,
    .parameters = access_parameters<CiphertextPolicies>(),
    .metrics = metrics_of<FabeoForPolicy>(),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const Access access(params);
          return fabeo_estimate(params, access, access.program.names().size(), access.have.size());
        },
    .run =
        [](Run& run) {
          const Access access = described_fabeo_point(run);
          measure_with_tables(run, CiphertextPolicies{access},
                              [&](const Prg&) { return FabeoForPolicy(curve_of(run.params()), access.text); });
        },
});

std::vector<Metric> fabeo_kp_metrics() {
  std::vector<Metric> metrics = metrics_of<FabeoForAttributes>();
  std::ranges::find(metrics, "policy_tables", &Metric::name)->help =
      "hashing a list of attributes, once for all who encrypt under it";
  return metrics;
}

const Registration fabeo_kp({
    .name = "fabeo-kp",
    .summary = "Key-policy attribute-based encryption over any names, by Riepel and Wee",
    .security_note = fabeo_note,
    .parameters = access_parameters<KeyPolicies>(),
    .metrics = fabeo_kp_metrics(),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const Access access(params);
          return fabeo_estimate(params, access, access.have.size(), access.program.names().size());
        },
    .run =
        [](Run& run) {
          const Access access = described_fabeo_point(run);
          measure_with_tables(run, KeyPolicies{access},
                              [&](const Prg&) { return FabeoForAttributes(curve_of(run.params()), access.have); });
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
