#include <cmath>

#include "drivers/fentec/experiments/estimates.hpp"
#include "drivers/harness/run.hpp"
#include "kernels/bigint/facct.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;
using namespace bigint;

void measure(Run& run) {
  const u64 log2_k = run.params().integer("log2_k");
  const u64 length = run.params().integer("length");
  const Facct facct(Integer(1) << log2_k);
  double squares = 0;
  run.repeat([&](u64 repeat) {
    const Prg coins = run.coins("sample", repeat);
    Integers draws;
    run.time("sample", [&] { draws = facct.draw(length, coins, 0); });
    double sum = 0;
    double own_squares = 0;
    for (const Integer& z : draws) {
      const double scaled =
          z == 0 ? 0 : sgn(z) * std::exp2(log2_of(abs(z)) - static_cast<double>(log2_k)) / Facct::unit_deviation;
      sum += scaled;
      own_squares += scaled * scaled;
    }
    squares += own_squares;
    // Seven deviations of each, so that a correct sampler fails less than once in a million repeats.
    const auto count = static_cast<double>(length);
    const bool fits = std::abs(sum) < 7 * std::sqrt(count) && std::abs(own_squares - count) < 7 * std::sqrt(2 * count);
    run.check(fits ? "fits" : "has another mean or variance", "fits");
  });
  run.record_measurement("deviation_ratio",
                         std::sqrt(squares / static_cast<double>(length * (run.repeat_number() + 1))));
}

const Registration gaussian({
    .name = "gaussian",
    .summary = "The FACCT sampler of discrete Gaussians, with deviation k / sqrt(2 ln 2)",
    .is_scheme = false,
    .parameters = {integer("log2_k", 1, 0, 8192, "k is 2 to this power"),
                   integer("length", 1000, 200, 10'000'000, "values to draw")},
    .metrics = {{"sample", "s", "drawing them all"},
                {"deviation_ratio", "ratio", "of all draws, to the deviation that is wanted"}},
    .estimate =
        [](const Params& params) {
          const double bytes =
              static_cast<double>(params.integer("length")) * (static_cast<double>(params.integer("log2_k")) / 8 + 50);
          return estimate_of(params, 2e-9 * bytes, 1.1 * bytes);
        },
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::fentec
