#include "drivers/fentec/experiments/steps.hpp"
#include "drivers/fentec/schemes/fh_multi_ipe.hpp"
#include "drivers/fentec/schemes/fhipe.hpp"
#include "drivers/fentec/schemes/pk_fhipe.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

constexpr double scalar_seconds = 1e-7;
constexpr double scalar_memory = 128;

std::vector<Parameter> parameters_up_to(i64 length) {
  return vector_parameters(length) + std::vector{curve_parameter(), tables_parameter()};
}

/// For that many points in a key, scalars in the master key, and products of scalars.
Estimate estimate_for(const Params& params, u64 points, double scalars, double products) {
  const double for_points =
      static_cast<double>(points) * (2 * seconds::in_g1 + 2 * seconds::in_g2 + seconds::pairing / 2);
  Estimate cost =
      estimate_of(params, for_points + scalar_seconds * (3 * scalars + products), scalar_memory * scalars + 1e8);
  cost.disk = 32 * scalars;
  return with_logarithm(cost, params, InnerProductPoint(params).search(), seconds::target_step);
}

const Registration fhipe({
    .name = "fhipe",
    .summary = "Secret-key inner products that hide the function too",
    .security_note = "Secure in the generic group model. Whoever can encrypt can learn a key's function.",
    .parameters = parameters_up_to(10'000),
    .metrics = step_metrics() + table_metrics({"precompute"}),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const u64 length = params.integer("length");
          return estimate_for(params, length + 3, std::pow(length, 2), 2 * std::pow(length, 2));
        },
    .run =
        [](Run& run) {
          const InnerProductPoint point(run.params());
          const Curve curve = curve_of(run.params());
          run.security(security_bits(curve), "secret-key; function-hiding; generic groups");
          run_steps<Fhipe>(run, point, [&](auto& scheme, const Prg&) { scheme.emplace(curve, point.shape); });
        },
});

const Registration multi_input({
    .name = "fh-multi-ipe",
    .summary = "Inner products over many clients that hide the function too; times are for all clients together",
    .security_note = "Secure under k-Lin. There are no labels, so any ciphertexts of different clients combine.",
    .parameters = parameters_up_to(100'000) +
                  std::vector{clients_parameter(), integer("k", 2, 1, 8, "of the k-Lin assumption; 1 is SXDH")},
    .metrics = step_metrics() + table_metrics({"precompute", "key_tables"}),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const u64 clients = clients_of(params);
          const u64 dimension = 2 * params.integer("length") / clients + 2 * params.integer("k") + 1;
          const double scalars = static_cast<double>(clients) * std::pow(dimension, 2);
          return estimate_for(params, clients * dimension, scalars, scalars * static_cast<double>(dimension));
        },
    .run =
        [](Run& run) {
          const Params& params = run.params();
          const InnerProductPoint point(params);
          run.derived("clients", clients_of(params));
          run.security(security_bits(curve_of(params)),
                       "secret-key; function-hiding; no labels, so ciphertexts of different rounds combine");
          run_steps<FhMultiIpe>(run, point, [&](auto& scheme, const Prg&) {
            scheme.emplace(curve_of(params), point.shape, clients_of(params), params.integer("k"));
          });
        },
});

/// A given x must lie in M's span, so M is then the identity.
u64 rank_of(const Params& params) {
  const u64 length = params.integer("length");
  if (params.has("x")) params.require_default("rank", "when x is given");
  const u64 rank = params.integer_or("rank", params.has("x") ? length : ceil_div(length, 2));
  require(rank <= length, "rank=", rank, " is more than length=", length);
  return rank;
}

void measure_public_key(Run& run) {
  const InnerProductPoint point(run.params());
  const u64 length = point.shape.length();
  // The identity, and below it rows that each repeat one coordinate or its negative.
  SparseMatrix m{length, rank_of(run.params()), {}};
  const std::vector<u64> draws = run.coins("span").uniform(0, length, 2 * m.columns);
  for (u64 row = 0; row < length; ++row)
    m.entries.push_back({row, row < m.columns ? row : draws[row] / 2, row < m.columns || draws[row] % 2 == 0 ? 1 : -1});
  const Curve curve = curve_of(run.params());
  run.derived("rank", m.columns);
  run.security(security_bits(curve), m.columns == length
                                         ? "public-key; SXDH; at full rank a key hides nothing of its function"
                                         : "public-key; SXDH; a key shows only M^T y of its function");
  Steps<PkFhipe> steps(run, [&](auto& scheme, const Prg&) { scheme.emplace(curve, point.shape, m); });
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    Inputs<Vector> inputs = point.inputs(run, repeat);
    inputs.message.resize(m.columns);
    inputs.results = {clear_inner_product(m.times(inputs.message), inputs.function)};
    steps.repeat(repeat, inputs);
  }
}

const Registration public_key({
    .name = "pk-fhipe",
    .summary = "Public-key inner products, for messages in the span of a matrix M, that hide the rest of the function",
    .security_note = "Secure under SXDH. A key shows M^T y, which is all of y when M has full rank.",
    .parameters = parameters_up_to(100'000) +
                  std::vector{integer("rank", {}, 1, 100'000,
                                      "M's columns; else half the length, or all of it when x is given")},
    .metrics = step_metrics() + table_metrics({"precompute", "logarithm_table", "key_tables"}),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          return estimate_for(params, 2 * params.integer("length") + rank_of(params) + 4, 0, 0);
        },
    .run = measure_public_key,
});

}  // namespace
}  // namespace cryptosweep::fentec
