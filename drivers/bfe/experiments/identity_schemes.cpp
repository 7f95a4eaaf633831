// The identity-based schemes under Bloom filter encryption, each on its own.

#include "drivers/bfe/experiments/addressees.hpp"
#include "drivers/bfe/experiments/keys.hpp"
#include "drivers/bfe/schemes/sum_of_multiples.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

template <class Kem>
class MeasuredIdentities : public IdentityBased<Kem> {
 public:
  static constexpr MetricNames names{.paramgen = ""};

  MeasuredIdentities(Run& run, Kem kem) : IdentityBased<Kem>(kem), run_(run) {}

  void after_decrypt(const auto& keys, const auto&, const auto& ct) const {
    run_.record_measurement("overhead", this->overhead_of(ct));
    if constexpr (IdentityBased<Kem>::delegates)
      if (ct.to.size() > 1) time_delegation(keys, ct);
  }

 private:
  /// From the parent of the ciphertext's identity. The child's key must open it.
  void time_delegation(const auto& keys, const auto& ct) const {
    const Prg coins = run_.coins("delegate", run_.repeat_number());
    const auto parent = this->keygen(keys.mpk, keys.msk, {ct.to.begin(), ct.to.end() - 1}, coins.derive("parent"));
    const Prg own_coins = coins.derive("child");
    typename IdentityBased<Kem>::FunctionKey child;
    run_.time("delegate", [&] { child = this->delegate(keys.mpk, parent, ct.to, own_coins); });
    run_.check(this->decrypt(keys.mpk, child, ct).payload ? "granted" : "denied", "granted");
  }

  Run& run_;
};

/// The step keygen of one who has a key in place of the master secret.
template <class Scheme>
void delegate_as_party(Party& party, const Scheme& scheme, const Addressees& addressees) {
  using Key = typename Scheme::FunctionKey;
  const auto mpk =
      load_object<typename Scheme::PublicKey>(scheme, *party.open(Party::Folder::published, MetricNames().public_key));
  const Key ancestor = load_object<Key>(scheme, *party.one(Party::Role::key).bytes);
  const Key key = scheme.delegate(mpk, ancestor, addressees.function_from(party), party.coins("delegate"));
  party.give([&](Storage& out) { store_object(scheme, key, out); });
}

template <class Kem>
void measure_identities(Run& run, const Kem& kem) {
  using Scheme = MeasuredIdentities<Kem>;
  const Addressees addressees(run.params(), kem.addressing());
  const auto make = [&](const Prg&) { return Scheme(run, kem); };
  if constexpr (Scheme::delegates)
    if (Party* party = run.party()) {
      if (party->is_setup()) party->answer().notes["delegation"] = "to any path below a key's";
      Party::Algorithms algorithms = algorithms_of<Scheme>(*party, addressees, make);
      if (!party->received().empty())
        algorithms.keygen = [&] { delegate_as_party(*party, Scheme(run, kem), addressees); };
      party->play(algorithms);
    }
  measure_scheme(run, addressees, make, tables_of(run.params()));
}

/// `bases` are the public key's elements in G2, which are made, checked and given tables in each repeat.
Estimate estimate_identities(const Params& params, Addressing addressing, u64 bases) {
  const Addressees addressees(params, addressing);
  const Costs on_curve(Params(experiments().at("bfe").parameters, {{"curve", params.text("curve")}}));
  const auto names = static_cast<double>(addressees.to().size());
  const auto payload = static_cast<double>(params.integer("payload"));
  const double tabled = params.flag("tables") ? static_cast<double>(bases <= max_tabled_bases ? bases + 4 : 4) : 0;
  const double pairings = 30 + 0.6 * static_cast<double>(bases) + 0.7 * tabled + 0.3 * names + 6e-5 * names * names;
  return {0.05 + static_cast<double>(params.integer("repeats")) *
                     (0.03 + pairings * on_curve.pairing_seconds + 8e-9 * payload),
          48e6 + 4e5 * tabled + 6 * payload, payload};
}

std::vector<Parameter> identity_parameters(Addressing::Kind kind, Parameter own) {
  return Addressees::parameters(kind) +
         std::vector{std::move(own), kind == Addressing::Kind::list ? curve_for_many_powers() : curve_parameter(),
                     tables_parameter()};
}

template <class Kem>
std::vector<Metric> identity_metrics() {
  std::vector<Metric> metrics = metrics_of<MeasuredIdentities<Kem>>();
  metrics.push_back({"overhead", "B", "the ciphertext's group elements and masked secret, without names and payload"});
  if (IdentityBased<Kem>::delegates)
    metrics.push_back({"delegate", "s", "making the key of the ciphertext's path from its parent's, if it has one"});
  return metrics;
}

const Registration ibe({
    .name = "ibe",
    .summary = "Boneh and Franklin's identity-based encryption: any name is a public key",
    .security_note = "chosen ciphertexts, with random oracles",
    .parameters = identity_parameters(
        Addressing::Kind::one, choice("keys_in", std::array<std::string_view, 2>{"g1", "g2"},
                                      "the keys' group; g1 is under bfe's compact construction, and g2 under thesis")),
    .metrics = identity_metrics<BonehFranklinKem<KeysInG1>>(),
    .estimate = [](const Params& params) { return estimate_identities(params, {Addressing::Kind::one}, 0); },
    .run =
        [](Run& run) {
          const pairing::Generators curve(curve_of(run.params()));
          run.security(ibe_label(curve.curve()));
          if (run.params().text("keys_in") == "g1")
            measure_identities(run, BonehFranklinKem<KeysInG1>{curve});
          else
            measure_identities(run, BonehFranklinKem<KeysInG2>{curve});
        },
});

const Registration hibe({
    .name = "hibe",
    .summary = "Boneh, Boyen and Goh's hierarchical identity-based encryption: a key makes the keys below it",
    .security_note = "chosen ciphertexts for a path that is chosen beforehand, with random oracles",
    .parameters = identity_parameters(Addressing::Kind::path, integer("depth", 4, 1, 256, "the most levels of a path")),
    .metrics = identity_metrics<BonehBoyenGohKem>(),
    .estimate =
        [](const Params& params) {
          const u64 depth = params.integer("depth");
          return estimate_identities(params, {Addressing::Kind::path, depth}, depth + 1);
        },
    .run =
        [](Run& run) {
          const pairing::Generators curve(curve_of(run.params()));
          const u64 depth = run.params().integer("depth");
          run.security(hibe_label(curve.curve(), depth));
          measure_identities(run, BonehBoyenGohKem{curve, depth});
        },
});

const Registration ibbe({
    .name = "ibbe",
    .summary = "Delerablee's identity-based broadcast encryption: two group elements reach a whole list of names",
    .security_note = "chosen ciphertexts for a list that is chosen beforehand, with random oracles",
    .parameters = identity_parameters(Addressing::Kind::list,
                                      integer("recipients", 10, 1, 4096, "the most names of a list")),
    .metrics = identity_metrics<DelerableeKem>(),
    .estimate =
        [](const Params& params) {
          const u64 recipients = params.integer("recipients");
          require_level(params, ibbe_label(curve_of(params), recipients));
          return estimate_identities(params, {Addressing::Kind::list, recipients}, recipients + 1);
        },
    .run =
        [](Run& run) {
          const pairing::Generators curve(curve_of(run.params()));
          const u64 recipients = run.params().integer("recipients");
          run.security(ibbe_label(curve.curve(), recipients));
          measure_identities(run, DelerableeKem{curve, recipients});
        },
});

}  // namespace
}  // namespace cryptosweep::bfe
