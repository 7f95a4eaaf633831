#include "drivers/fivegen/schemes/basic_ore.hpp"

#include "drivers/fivegen/experiments/description.hpp"

namespace cryptosweep::fivegen {
namespace {

using namespace harness;

std::pair<u64, u64> values_of(const Params& params) {
  const Integer domain = params.integer("domain");
  return {number_or_drawn(params, "x", domain).get_ui(), number_or_drawn(params, "y", domain).get_ui()};
}

void measure(Run& run) {
  const BasicOre ore(run.params().integer("domain"), run.params().integer("lambda"), run.backend());
  const auto [x, y] = values_of(run.params());
  const auto first = run.storage();
  const auto second = run.storage();
  const auto order = [&](Storage& a, Storage& b) { return ore.is_less(a, b) ? "<" : ore.is_less(b, a) ? ">" : "="; };
  const auto in_the_clear = [](u64 a, u64 b) { return a < b ? "<" : a > b ? ">" : "="; };
  run.security(basic_ore_label(run.params().integer("domain"), run.params().integer("lambda")));
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    const Prg coins = run.coins("ore", repeat);
    BasicOre::Key key;
    run.time("setup", [&] { key = ore.setup(coins.derive("setup")); });
    run.time("encrypt", [&] { ore.encrypt(key, x, coins.derive("encrypt"), *first); });
    run.measure("ciphertext", *first);
    ore.encrypt(key, y, coins.derive("encrypt", 1), *second);
    std::string output;
    run.time("eval", [&] { output = order(*first, *second); });
    run.check(output, in_the_clear(x, y));
    if (repeat > 0) continue;
    for (const u64 other : {x, x == 0 ? 1 : x - 1}) {
      ore.encrypt(key, other, coins.derive("other", other), *second);
      run.check(order(*first, *second), in_the_clear(x, other));
      run.check(order(*second, *first), in_the_clear(other, x));
    }
  }
}

const Registration basic_ore({
    .name = "ore-basic",
    .summary = "Lewi and Wu's order-revealing encryption, whose ciphertext has a bit for each value of the domain",
    .security_note = "Secret-key, in the random oracle model. It reveals only the order. It has at most lambda/2 bits, "
                     "and so is a toy at every lambda that it takes.",
    .parameters = {integer("domain", 1'000'000, 2, BasicOre::max_domain,
                           "values are below this; program-sizes has larger ones"),
                   integer("lambda", 80, MapChoice::min_lambda, 128, "bits of a slot's key and of a nonce"),
                   numbers_parameter("x", "an input; drawn unless given"), numbers_parameter("y", "the other")},
    .metrics = {{"setup", "s", "drawing the permutation"},
                {"encrypt", "s", "a ciphertext's left and right part"},
                {"eval", "s", "comparing two ciphertexts, both ways if needed"},
                {"ciphertext", "B", "its stored size"}},
    .uses_threads = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = aes_runs_on,
    .estimate =
        [](const Params& params) {
          values_of(params);
          const auto domain = static_cast<double>(params.integer("domain"));
          return Estimate{static_cast<double>(params.integer("repeats") + 1) * (0.01 + 2.8e-8 * domain),
                          48e6 + 5 * domain, domain / 4};
        },
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::fivegen
