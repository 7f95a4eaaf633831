#include "drivers/fentec/schemes/paillier.hpp"

#include <format>

#include "drivers/fentec/experiments/steps.hpp"
#include "drivers/fentec/schemes/framingham.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

std::vector<Parameter> modulus_parameters() {
  return {modulus_bits_parameter("of N, the product of two safe primes"), tables_parameter()};
}

Estimate estimate_for(const Params& params, u64 length) {
  const auto bits = static_cast<double>(modulus_bits_of(params));
  const double product = seconds::product(params, 2 * modulus_bits_of(params));
  const double entries = key_table_entries(params, length);
  const double powers = 0.7 * static_cast<double>(length) + 170 * bits / 2048;  // the latter to find the primes
  return estimate_of(params, (powers * bits + entries) * product,
                     (entries + 8 * static_cast<double>(length)) * bits / 3);
}

Security label_of(const Params& params, const std::string& caveat) {
  return modular_label(params, {KeyModel::public_key, Notion::adaptive, "DCR", caveat});
}

auto maker(const Run& run, const InnerProduct& shape) {
  return [&run, shape](std::optional<Paillier>& scheme, const Prg& coins) {
    scheme.emplace(Paillier::Modulus::generate(modulus_bits_of(run.params()), run.backend(), coins), shape,
                   run.backend());
  };
}

const Registration paillier({
    .name = "ipfe-paillier",
    .summary = "Inner products of any size from composite residuosity",
    .security_note = "Adaptively secure against chosen plaintexts.",
    .parameters = vector_parameters(100'000) + modulus_parameters(),
    .metrics = step_metrics() + table_metrics({"precompute", "key_tables"}),
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = [](const Params& params) { return estimate_for(params, InnerProductPoint(params).shape.length()); },
    .run =
        [](Run& run) {
          const InnerProductPoint point(run.params());
          run.security(label_of(run.params(), ""));
          run_steps<Paillier>(run, point, maker(run, point.shape));
        },
});

void assess_patient(Run& run) {
  const Params& params = run.params();
  const Vector x = framingham::features(
      {params.text("sex") == "male", params.integer("age"), params.integer("pressure"), params.integer("cholesterol"),
       params.integer("hdl"), params.flag("smoker"), params.flag("treated"), params.flag("diabetic")});
  const auto& ys = framingham::coefficients();
  const std::array clear{clear_inner_product(x, ys[0]), clear_inner_product(x, ys[1])};
  run.security(
      label_of(params, "the key holder learns both sums exactly, and can find the patient's values from them"));
  Steps<Paillier> steps(run, maker(run, framingham::shape()));
  const Paillier& scheme = steps.scheme();
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    const auto master = steps.master_keys(repeat);
    const auto keys = steps.time_and_store("keygen", "function_key", repeat, [&](const Prg&) {
      return Paillier::FunctionKeys{{}, {scheme.keygen(master.msk, ys[0]), scheme.keygen(master.msk, ys[1])}};
    });
    const auto ct = steps.time_and_store("encrypt", "ciphertext", repeat,
                                         [&](const Prg& coins) { return scheme.encrypt(master.mpk, x, coins); });
    std::vector<i128> sums;
    double risk = 0;
    run.time("decrypt", [&] {
      sums = scheme.decrypt_each(keys.each, ct);
      risk = framingham::risk(sums[0], sums[1]);
    });
    run.check(std::format("{:.4f}", risk), std::format("{:.4f}", framingham::risk(clear[0], clear[1])));
    for (u64 i = 0; i < 2; ++i) run.check(format_value(sums[i]), format_value(clear[i]));
    run.derived("disease_sum", static_cast<u64>(sums[0]));
    run.derived("death_sum", static_cast<u64>(sums[1]));
    run.computed("risk", risk);
  }
}

const Registration framingham_risk({
    .name = "framingham",
    .summary = "A patient's 30-year cardiovascular risk, from one Paillier ciphertext and two keys",
    .security_note =
        "The key holder learns two exact sums, and there are few enough patients to find the inputs from them. "
        "It is a benchmark, and no medical advice.",
    .parameters = std::vector{choice("sex", std::array<std::string_view, 2>{"male", "female"}, "as the model has it"),
                              integer("age", 43, 20, 60, "in years"),
                              integer("pressure", 120, 90, 200, "systolic, in mmHg"),
                              integer("cholesterol", 180, 100, 405, "total, in mg/dL"),
                              integer("hdl", 66, 10, 100, "in mg/dL"), boolean("smoker", false, "now"),
                              boolean("treated", false, "for high blood pressure"),
                              boolean("diabetic", false, "of either type")} +
                  modulus_parameters(),
    .metrics = step_metrics() + table_metrics({"precompute", "key_tables"}) +
               std::vector<Metric>{{"risk", "ratio", "from the decrypted sums; the other metrics are for both keys"}},
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = [](const Params& params) { return estimate_for(params, framingham::shape().length()); },
    .run = assess_patient,
});

}  // namespace
}  // namespace cryptosweep::fentec
