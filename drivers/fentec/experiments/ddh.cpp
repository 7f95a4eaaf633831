#include "drivers/fentec/schemes/ddh.hpp"

#include "drivers/fentec/experiments/clients.hpp"
#include "drivers/fentec/schemes/decentralized_ddh.hpp"
#include "kernels/bigint/primes.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;
using groups::P256;
using groups::QuadraticResidues;

std::vector<Parameter> group_parameters() {
  return {modulus_bits_parameter("of the safe prime"),
          choice("group", std::array<std::string_view, 2>{"standard", "fresh"},
                 "RFC 3526's prime, or one that is searched for"),
          tables_parameter()};
}

bool is_fresh(const Params& params) { return params.text("group") == "fresh"; }

QuadraticResidues group_of(const Run& run, const Prg& coins) {
  const u64 bits = modulus_bits_of(run.params());
  if (!is_fresh(run.params())) return {bigint::standard_safe_prime(bits), run.backend()};
  const auto search = [&] { return bigint::random_safe_prime(bits, run.backend(), coins); };
  if (run.party() == nullptr) return {search(), run.backend()};
  return {bigint::Integer(run.party()->remembered("prime", [&] { return search().get_str(16); }), 16), run.backend()};
}

/// The estimate for a repeat of that many full powers, and of `other_seconds` more.
Estimate modular_estimate(const Params& params, double powers, double other_seconds, double memory) {
  const u64 bits = modulus_bits_of(params);
  const double product = seconds::product(params, bits);
  const double search = is_fresh(params) ? 5000 * std::pow(static_cast<double>(bits) / 2048, 2) : 0;
  const double once = (powers + search) * static_cast<double>(bits) * product + other_seconds;
  return with_logarithm(estimate_of(params, once, memory), params, search_of(InnerProducts(params)), product);
}

Estimate estimate_modular(const Params& params) {
  const u64 length = params.integer("length");
  const u64 bits = modulus_bits_of(params);
  const double entries = key_table_entries(params, length);
  return modular_estimate(params, 1.2 * static_cast<double>(length) + 8, entries * seconds::product(params, bits),
                          (entries + 8 * static_cast<double>(length)) * static_cast<double>(bits) / 5);
}

Estimate estimate_elliptic(const Params& params) {
  const u64 length = params.integer("length");
  return p256_estimate(params, static_cast<double>(length), key_table_entries(params, length),
                       search_of(InnerProducts(params)));
}

/// Each pair of clients takes a power, and expands a mask of the whole length.
Estimate estimate_decentralized(const Params& params) {
  validate_ranks(params, clients_of(params));
  const auto clients = static_cast<double>(clients_of(params));
  const auto length = static_cast<double>(params.integer("length"));
  return modular_estimate(params, clients * (clients + 2) + length / 6, 1.5e-7 * clients * clients * length,
                          2000 * clients * length);
}

Proof proof_of(const Params& params) { return {KeyModel::public_key, notion_of(params), "DDH"}; }

const Registration modular({
    .name = "ipfe-ddh",
    .summary = "Inner products from DDH modulo a safe prime",
    .security_note = "Secure against chosen plaintexts. A result is found by a logarithm, so it must be small.",
    .parameters = InnerProducts::parameters(100'000) + std::vector{variant_parameter("adaptive", "selective")} +
                  group_parameters(),
    .metrics = metrics_of<Ddh<QuadraticResidues>>(),
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = estimate_modular,
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          run.security(modular_label(run.params(), proof_of(run.params())));
          measure_with_tables(run, point, [&](const Prg& coins) {
            return Ddh<QuadraticResidues>(group_of(run, coins), point.shape, is_adaptive(run.params()));
          });
        },
});

const Registration elliptic({
    .name = "ipfe-ddh-ec",
    .summary = "Inner products from DDH on the curve P-256",
    .security_note = "Secure against chosen plaintexts. A result is found by a logarithm, so it must be small.",
    .parameters = InnerProducts::parameters(100'000) +
                  std::vector{variant_parameter("adaptive", "selective"), tables_parameter()},
    .metrics = metrics_of<Ddh<P256>>(),
    .uses_threads = true,
    .estimate = estimate_elliptic,
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          run.security(p256_label(proof_of(run.params())));
          measure_with_tables(run, point,
                              [&](const Prg&) { return Ddh<P256>(P256(), point.shape, is_adaptive(run.params())); });
        },
});

const Registration decentralized({
    .name = "decentralized-ddh",
    .summary = "Inner products over many clients, from DDH modulo a safe prime and with no authority",
    .security_note =
        "Secure against chosen plaintexts. There are no labels, so any ciphertexts of different clients combine.",
    .function_class = "multi-input-inner-product",
    .parameters = InnerProducts::parameters(10'000) + std::vector{clients_parameter()} + group_parameters(),
    .metrics = metrics_of<Clients<DecentralizedDdh>>() + client_metrics(),
    .uses_threads = true,
    .uses_ranks = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = estimate_decentralized,
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          const u64 count = clients_of(run.params());
          run.security(modular_label(run.params(), {KeyModel::secret_key, Notion::adaptive, "DDH",
                                                    "no labels, so ciphertexts of different rounds combine"}));
          run.derived("clients", count);
          if (Party* party = run.party()) {
            const DecentralizedDdh scheme(group_of(run, run.coins("paramgen")), point.shape, count);
            ClientParties(*party, point, scheme, count).play();
          }
          measure_with_tables(run, point, [&](const Prg& coins) {
            return Clients<DecentralizedDdh>(run, count, group_of(run, coins), point.shape, count);
          });
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
