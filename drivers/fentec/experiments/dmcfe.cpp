#include "drivers/fentec/schemes/dmcfe.hpp"

#include "drivers/fentec/experiments/clients.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

/// The key agreement of each pair of clients, on either curve: mcl takes several multiples at a time, but only on
/// bls-381.
constexpr double shared_key_seconds = 3.3e-5;

const Registration dmcfe({
    .name = "dmcfe",
    .summary = "Inner products over many clients, one integer each, with labels and no authority",
    .security_note = "Secure against chosen plaintexts if each honest client encrypts exactly once under each label.",
    .parameters = vector_parameters(10'000) + std::vector{curve_parameter(), tables_parameter()},
    .metrics = client_metrics(),
    .uses_threads = true,
    .uses_ranks = true,
    .estimate =
        [](const Params& params) {
          const InnerProduct shape = InnerProductPoint(params).shape;
          validate_ranks(params, shape.length());
          const auto clients = static_cast<double>(shape.length());
          return with_logarithm(estimate_of(params, clients * (clients * shared_key_seconds + 25 * seconds::in_g2)),
                                params, InnerProductPoint(params).search(), seconds::target_step);
        },
    .run =
        [](Run& run) {
          const InnerProductPoint point(run.params());
          const Curve curve = curve_of(run.params());
          run.security(pairing_label(run.params(), {KeyModel::secret_key, Notion::adaptive, "SXDH",
                                                    "with random oracles; corrupt clients are fixed beforehand, and "
                                                    "each other encrypts exactly once under a label"}));
          Clients<Dmcfe> clients(run, point.shape.length(),
                                 [&](auto& scheme, const Prg&) { scheme.emplace(curve, point.shape); });
          for (u64 repeat = 0; repeat < run.repeats(); ++repeat) clients.repeat(repeat, point.inputs(run, repeat));
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
