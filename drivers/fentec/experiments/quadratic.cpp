#include "drivers/fentec/experiments/steps.hpp"
#include "drivers/fentec/schemes/quad.hpp"
#include "drivers/fentec/schemes/sgp.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

Estimate estimate_for(const Params& params, double points_a_coordinate) {
  const QuadraticForm shape = QuadraticPoint(params).shape;
  const double points = points_a_coordinate * static_cast<double>(shape.x.length + shape.y.length);
  const double once =
      points * (3 * seconds::in_g2 + seconds::pairing) + 4e-6 * static_cast<double>(shape.matrix.length);
  return with_logarithm(estimate_of(params, once, std::min(3e5 * points, 6e8)), params, QuadraticPoint(params).search(),
                        seconds::target_step);
}

const auto metrics = step_metrics() + table_metrics({"precompute", "logarithm_table", "key_tables"});

const Registration sgp({
    .name = "sgp",
    .summary = "Quadratic forms x^T F y, by Dufour Sans, Gay and Pointcheval",
    .security_note = "Secure against chosen plaintexts in the generic group model.",
    .parameters = quadratic_parameters() +
                  std::vector{
                      curve_parameter(), tables_parameter(),
                      boolean("public_key", false, "make one and encrypt with it; FENTEC timed the master key")},
    .metrics = metrics,
    .uses_threads = true,
    .estimate = [](const Params& params) { return estimate_for(params, 1); },
    .run =
        [](Run& run) {
          const QuadraticPoint point(run.params());
          const Curve curve = curve_of(run.params());
          const bool is_public = run.params().flag("public_key");
          run.security(security_bits(curve),
                       concat(is_public ? "public" : "secret", "-key; generic groups; chosen-plaintext only"));
          run_steps<Sgp>(run, point, [&](auto& scheme, const Prg&) { scheme.emplace(curve, point.shape, is_public); });
        },
});

const Registration quad({
    .name = "quad",
    .summary = "Public-key quadratic forms x^T F y, by Gay",
    .security_note =
        "Secure against chosen plaintexts under SXDH and bilateral DLIN. Its matrix M is public only in the group.",
    .parameters = quadratic_parameters() + std::vector{curve_parameter(), tables_parameter()},
    .metrics = metrics,
    .uses_threads = true,
    .estimate = [](const Params& params) { return estimate_for(params, 6); },
    .run =
        [](Run& run) {
          const QuadraticPoint point(run.params());
          const Curve curve = curve_of(run.params());
          run.security(security_bits(curve), "public-key; SXDH and bilateral DLIN; chosen-plaintext only");
          run_steps<Quad>(run, point, [&](auto& scheme, const Prg&) { scheme.emplace(curve, point.shape); });
        },
});

}  // namespace
}  // namespace cryptosweep::fentec
