#include "drivers/classes/quadratic_forms.hpp"
#include "drivers/fentec/experiments/measure.hpp"
#include "drivers/fentec/schemes/quad.hpp"
#include "drivers/fentec/schemes/sgp.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

/// Counts the points that a repeat makes and reads back, its pairings, and its public key's tables in entries of G1.
struct Work {
  u64 in_g1;
  u64 in_g2;
  u64 pairings;
  double table_entries;
};

Estimate estimate_for(const Params& params, const QuadraticForms& point, const Work& work, double seconds_per_entry) {
  checked_discrete_log_bound(point.shape.result_bound());
  const auto entries = static_cast<double>(point.shape.matrix.length);
  const double once = 2 * seconds::in_g1 * static_cast<double>(work.in_g1) +
                      2 * seconds::in_g2 * static_cast<double>(work.in_g2) +
                      seconds::pairing * static_cast<double>(work.pairings) +
                      seconds::table_entry * work.table_entries + seconds_per_entry * entries;
  const CurveBytes bytes(params);
  const double memory = 1.1 * bytes.g1 * work.table_entries + (bytes.scalar + 18) * entries;
  return with_logarithm(estimate_of(params, curve_factor(params) * once, memory), params, search_of(point),
                        curve_factor(params) * seconds::target_step);
}

Estimate estimate_sgp(const Params& params) {
  const QuadraticForms point(params);
  const u64 n = point.shape.x.length;
  const u64 m = point.shape.y.length;
  const Work work = params.flag("public_key")
                        ? Work{3 * n, 3 * m, 2 * m, key_table_entries(params, n) + 2 * key_table_entries(params, m)}
                        : Work{2 * n, 2 * m, 2 * m, 0};
  return estimate_for(params, point, work, 1.6e-6);
}

Estimate estimate_quad(const Params& params) {
  const QuadraticForms point(params);
  const u64 n = point.shape.x.length;
  const u64 m = point.shape.y.length;
  const u64 inner = 2 * m + 3 * n;
  const double tables = key_table_entries(params, n) + 4 * key_table_entries(params, m) +
                        2 * key_table_entries(params, 2 * m) + key_table_entries(params, inner);
  Estimate cost = estimate_for(params, point, {2 * inner + 6 * (n + m), inner + 3 * m, inner + m, tables}, 1e-6);
  cost.memory += lines_memory(params, inner);
  return cost;
}

const Registration sgp({
    .name = "sgp",
    .summary = "Quadratic forms x^T F y, by Dufour Sans, Gay and Pointcheval",
    .security_note = "Secure against chosen plaintexts in the generic group model.",
    .parameters = QuadraticForms::parameters() +
                  std::vector{
                      curve_parameter(), tables_parameter(),
                      boolean("public_key", false, "make one and encrypt with it; FENTEC timed the master key")},
    .metrics = metrics_of<Sgp>(),
    .uses_threads = true,
    .estimate = estimate_sgp,
    .run =
        [](Run& run) {
          const QuadraticForms point(run.params());
          const Curve curve = curve_of(run.params());
          const bool is_public = run.params().flag("public_key");
          run.security(pairing_label(run.params(), {is_public ? KeyModel::public_key : KeyModel::secret_key,
                                                    Notion::adaptive, "generic group"}));
          measure_with_tables(run, point, [&](const Prg&) { return Sgp(curve, point.shape, is_public); });
        },
});

const Registration quad({
    .name = "quad",
    .summary = "Public-key quadratic forms x^T F y, by Gay",
    .security_note = "Semi-adaptively secure against chosen plaintexts under SXDH and bilateral DLIN. Its matrix M is "
                     "public only in the group.",
    .parameters = QuadraticForms::parameters() + std::vector{curve_parameter(), tables_parameter()},
    .metrics = metrics_of<Quad>(),
    .uses_threads = true,
    .estimate = estimate_quad,
    .run =
        [](Run& run) {
          const QuadraticForms point(run.params());
          const Curve curve = curve_of(run.params());
          run.security(pairing_label(run.params(), {KeyModel::public_key, Notion::selective, "SXDH and bilateral DLIN",
                                                    "the proof is semi-adaptive"}));
          measure_with_tables(run, point, [&](const Prg&) { return Quad(curve, point.shape); });
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
