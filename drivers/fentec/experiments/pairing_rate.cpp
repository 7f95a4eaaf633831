#include "drivers/fentec/experiments/description.hpp"
#include "kernels/pairing/generators.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;
using namespace pairing;

const Library pairing_library(library_name, library_version());

/// The library's own pairing, so that the yardstick stays as it is when our kernels change. bn-638 has only ours.
GT yardstick(const G1& p, const G2& q) {
#ifdef CRYPTOSWEEP_WIDEST_CURVES
  return pair({&p, 1}, {&q, 1});
#else
  GT value;
  mcl::pairing(value, p, q);
  return value;
#endif
}

void measure(Run& run) {
  const Generators curve(curve_of(run.params()));
  run.repeat([&](u64 repeat) {
    const Prg coins = run.coins("scalars", repeat);
    WordStream random(coins, 0);
    const Scalars ks = random_scalars(random, 2);
    const std::vector<G1> p = curve.g1.times_each({&ks[0], 1});
    const std::vector<G2> q = curve.g2.times_each({&ks[1], 1});
    GT value;
    run.time("pairing", [&] { value = yardstick(p[0], q[0]); });
    run.check(value == curve.gt.times(ks[0] * ks[1]) ? "bilinear" : "not bilinear", "bilinear");
  });
}

const Registration pairing_rate({
    .name = "pairing-rate",
    .summary = "One of mcl's pairings: a yardstick for comparing machines",
    .is_scheme = false,
    .parameters = {curve_parameter()},
    .metrics = {{"pairing", "s", "a Miller loop and a final exponentiation"}},
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::fentec
