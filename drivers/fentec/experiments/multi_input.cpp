#include "drivers/fentec/schemes/multi_input.hpp"

#include "drivers/fentec/experiments/measure.hpp"
#include "drivers/fentec/experiments/multi_input_parties.hpp"
#include "kernels/bigint/primes.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;
using groups::P256;
using groups::QuadraticResidues;

/// The clients' keys take the place of a public key in the life cycle, since they encrypt and have tables.
template <class Slot>
struct AllSlots : MultiInput<Slot> {
  using MultiInput<Slot>::MultiInput;
  using PublicKey = typename MultiInput<Slot>::ClientKeys;
  static constexpr MetricNames names{.public_key = "client_keys"};
};

/// make(clients, coins) gives the scheme.
template <class Make>
void measure_slots(Run& run, const InnerProducts& point, const Make& make) {
  const u64 clients = clients_of(run.params());
  run.derived("clients", clients);
  if (Party* party = run.party()) play_with_authority(*party, point, make(clients, run.coins("paramgen")), clients);
  measure_with_tables(run, point, [&](const Prg& coins) { return make(clients, coins); });
}

Proof multi_input_proof(Notion notion, const std::string& assumption) {
  return {KeyModel::secret_key, notion, assumption,
          "no labels, so ciphertexts of different rounds combine; the authority can decrypt everything; the proof has "
          "every client encrypt at least once"};
}

std::vector<Parameter> multi_input_parameters(const std::vector<Parameter>& own) {
  return InnerProducts::parameters(100'000) + std::vector{clients_parameter()} + own + std::vector{tables_parameter()};
}

constexpr const char* multi_input_note =
    "Secure against chosen plaintexts, with a trusted authority. There are no labels, so any ciphertexts of different "
    "clients combine.";

/// The counts that a point's cost follows.
struct SlotCounts {
  /// A client has `masks` elements in its ciphertext besides its entries, and all but one of them in its key.
  SlotCounts(const Params& params, u64 masks_of_a_client)
      : entries(static_cast<double>(params.integer("length"))),
        masks(static_cast<double>(clients_of(params) * masks_of_a_client)),
        bases(params.integer("length") + clients_of(params) * (masks_of_a_client - 1)),
        table_entries(key_table_entries(params, bases)) {}

  double entries;
  double masks;
  u64 bases;
  double table_entries;
};

Estimate estimate_modular_slots(const Params& params) {
  const SlotCounts counts(params, is_adaptive(params) ? 2 : 1);
  const auto bits = static_cast<double>(modulus_bits_of(params));
  const double product = seconds::product(params, modulus_bits_of(params));
  const double powers = (params.flag("tables") ? 1.2 : 2.2) * (counts.entries + counts.masks) + 8;
  const double memory = (counts.table_entries + 16 * (counts.entries + counts.masks)) * bits / 5;
  return with_logarithm(estimate_of(params, (powers * bits + counts.table_entries) * product, memory), params,
                        search_of(InnerProducts(params)), product);
}

Estimate estimate_elliptic_slots(const Params& params) {
  const SlotCounts counts(params, is_adaptive(params) ? 2 : 1);
  return p256_estimate(params, counts.entries + counts.masks, counts.table_entries, search_of(InnerProducts(params)));
}

Estimate estimate_paillier_slots(const Params& params) {
  const InnerProducts vetted(params);
  const SlotCounts counts(params, 1);
  const auto bits = static_cast<double>(modulus_bits_of(params));
  const double for_primes = 170 * bits / 2048;
  const double powers = (params.flag("tables") ? 0.7 : 1.4) * (counts.entries + counts.masks) + for_primes;
  const double product = seconds::product(params, 2 * modulus_bits_of(params));
  return estimate_of(params, (powers * bits + counts.table_entries) * product,
                     (counts.table_entries + 16 * (counts.entries + counts.masks)) * bits / 3);
}

const Registration modular_slots({
    .name = "multi-input-ddh",
    .summary = "Inner products over many clients with an authority, from DDH modulo a safe prime; times are for all "
               "clients together",
    .security_note = multi_input_note,
    .function_class = "multi-input-inner-product",
    .parameters = multi_input_parameters({variant_parameter("adaptive", "selective"),
                                          modulus_bits_parameter("of RFC 3526's safe prime")}),
    .metrics = metrics_of<AllSlots<DdhSlot<QuadraticResidues>>>(),
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = estimate_modular_slots,
    .run =
        [](Run& run) {
          const Params& params = run.params();
          const InnerProducts point(params);
          run.security(modular_label(params, multi_input_proof(notion_of(params), "DDH")));
          measure_slots(run, point, [&](u64 clients, const Prg&) {
            const QuadraticResidues group(bigint::standard_safe_prime(modulus_bits_of(params)), run.backend());
            return AllSlots<DdhSlot<QuadraticResidues>>(point.shape, clients, group, is_adaptive(params));
          });
        },
});

const Registration elliptic_slots({
    .name = "multi-input-ddh-ec",
    .summary = "Inner products over many clients with an authority, from DDH on P-256; times are for all clients "
               "together",
    .security_note = multi_input_note,
    .function_class = "multi-input-inner-product",
    .parameters = multi_input_parameters({variant_parameter("adaptive", "selective")}),
    .metrics = metrics_of<AllSlots<DdhSlot<P256>>>(),
    .uses_threads = true,
    .estimate = estimate_elliptic_slots,
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          run.security(p256_label(multi_input_proof(notion_of(run.params()), "DDH")));
          measure_slots(run, point, [&](u64 clients, const Prg&) {
            return AllSlots<DdhSlot<P256>>(point.shape, clients, P256(), is_adaptive(run.params()));
          });
        },
});

/// The coins give the factors away. Only setup needs those, and it records N and g for the other parties.
Paillier::Modulus shared_modulus(const Run& run, const Prg& coins) {
  const auto generate = [&] {
    return Paillier::Modulus::generate(modulus_bits_of(run.params()), run.backend(), coins);
  };
  Party* party = run.party();
  if (party == nullptr || party->is_kept()) return generate();
  Paillier::Modulus modulus = party->is_setup() ? generate() : Paillier::Modulus();
  const auto record = [&](const std::string& name, bigint::Integer& value) {
    value = bigint::Integer(party->remembered(name, [&] { return value.get_str(16); }), 16);
  };
  record("modulus", modulus.n);
  record("generator", modulus.g);
  return modulus;
}

const Registration paillier_slots({
    .name = "multi-input-paillier",
    .summary = "Inner products over many clients with an authority, from composite residuosity and so with no "
               "logarithm; times are for all clients together",
    .security_note = multi_input_note,
    .function_class = "multi-input-inner-product",
    .parameters = multi_input_parameters({modulus_bits_parameter("of N, the product of two safe primes")}),
    .metrics = metrics_of<AllSlots<PaillierSlot>>(),
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = estimate_paillier_slots,
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          run.security(modular_label(run.params(), multi_input_proof(Notion::adaptive, "DCR")));
          measure_slots(run, point, [&](u64 clients, const Prg& coins) {
            return AllSlots<PaillierSlot>(point.shape, clients, shared_modulus(run, coins), run.backend());
          });
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
