#include "drivers/fentec/schemes/dmcfe.hpp"

#include "drivers/fentec/experiments/clients.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

/// The key agreement of each pair of clients. mcl takes several multiples at a time, but only on bls-381.
double shared_key_seconds(const Params& params) {
  return curve_of(params) == Curve::bls_381 ? 3.3e-5 : 5.5e-5 * curve_factor(params);
}

/// With tables, the shares of a function key are added up once, and the sum has its lines.
struct DmcfeClients : Clients<Dmcfe> {
  struct FunctionKey : Clients::FunctionKey {
    std::optional<Dmcfe::CombinedKey> combined = {};
  };

  using Clients::Clients;
  using Clients::prepare;

  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const { return {Clients::keygen(msk, y, coins)}; }
  u64 prepare(FunctionKey& key) const {
    Dmcfe::CombinedKey& combined = key.combined.emplace(scheme().combined(function(), key.each));
    return std::span(combined.points).size_bytes() + scheme().prepare(combined);
  }
  i64 decrypt(const FunctionKey& key, const Ciphertext& cts) const {
    return key.combined ? scheme().decrypt_combined(function(), *key.combined, cts.each, round_label())
                        : Clients::decrypt(key, cts);
  }
};

const Registration dmcfe({
    .name = "dmcfe",
    .summary = "Inner products over many clients, one integer each, with labels and no authority",
    .security_note = "Secure against chosen plaintexts if each honest client encrypts exactly once under each label.",
    .function_class = "multi-input-inner-product",
    .parameters = InnerProducts::parameters(10'000) + std::vector{curve_parameter(), tables_parameter()},
    .metrics = metrics_of<DmcfeClients>() + client_metrics(),
    .uses_threads = true,
    .uses_ranks = true,
    .estimate =
        [](const Params& params) {
          const InnerProduct shape = InnerProducts(params).shape;
          validate_ranks(params, shape.length());
          const auto clients = static_cast<double>(shape.length());
          const double a_client = clients * shared_key_seconds(params) + curve_factor(params) * 25 * seconds::in_g2;
          return with_logarithm(estimate_of(params, clients * a_client), params, search_of(InnerProducts(params)),
                                curve_factor(params) * seconds::target_step);
        },
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          const Curve curve = curve_of(run.params());
          run.security(pairing_label(run.params(), {KeyModel::secret_key, Notion::adaptive, "SXDH",
                                                    "with random oracles; corrupt clients are fixed beforehand, and "
                                                    "each other encrypts exactly once under a label"}));
          const u64 count = point.shape.length();
          run.derived("clients", count);
          if (Party* party = run.party()) ClientParties(*party, point, Dmcfe(curve, point.shape), count).play();
          measure_with_tables(run, point, [&](const Prg&) { return DmcfeClients(run, count, curve, point.shape); });
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
