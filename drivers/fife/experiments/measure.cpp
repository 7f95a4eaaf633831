#include "drivers/fife/experiments/measure.hpp"

#include "drivers/fife/experiments/cost.hpp"
#include "drivers/fife/schemes/scheme.hpp"

namespace cryptosweep::fife {
namespace {

using harness::Params;
using harness::Run;

std::vector<harness::Metric> shared_metrics() {
  return {{"setup", "s", "making the master keys"},
          {"keygen", "s", "making one function key"},
          {"encrypt", "s", "encrypting x"},
          {"decrypt", "s", "decrypting to f(x, y)"},
          {"precompute", "s", "building the circuit, which serves every encryption and decryption"},
          {"master_secret_key", "B", "its stored size"},
          {"master_public_key", "B", "its stored size; with AES it is as secret as the other"},
          {"function_key", "B", "its stored size"},
          {"ciphertext", "B", "its stored size"},
          {"instance_ciphertext", "B", "one instance's part of the ciphertext"},
          {"master_secret_key_count", "count", "base keys in it"},
          {"master_public_key_count", "count", "base keys in it"},
          {"gates", "count", "in one instance's circuit"},
          {"non_xor_gates", "count", "those that need table rows"},
          {"half_gates", "count", "those of them that need only one"},
          {"garbled_circuit_fraction", "ratio", "the garbled tables' share of the ciphertext"}};
}

/// Adds what all the schemes take to what an experiment chose.
Parameters completed(Parameters parameters, const Params& params) {
  parameters.cipher = params.choice<Cipher::Kind>("cipher", Cipher::kind_names);
  parameters.encoding = params.choice<Encoding::Kind>("encoding", Encoding::kind_names);
  parameters.rekey = params.flag("rekey");
  parameters.validate();
  require(params.integer("ranks") <= parameters.instances, "ranks=", params.integer("ranks"), " is more than the ",
          parameters.instances, " instances to spread");
  return parameters;
}

/// GVW draws the masks itself; a lone instance is handed them as part of x and y.
Inputs with_masks(Inputs inputs, const Parameters& parameters, const Prg& coins) {
  if (parameters.scheme == Parameters::Kind::gvw) return inputs;
  const Function& function = parameters.function;
  for (const u64 mask : coins.uniform(0, function.masks, function.modulus)) inputs.x.push_back(mask);
  inputs.y.resize(function.y_size() + function.masks);
  for (const u64 mask : coins.subset(1, parameters.v, function.masks)) inputs.y[function.y_size() + mask] = 1;
  return inputs;
}

class LifeCycle {
 public:
  LifeCycle(Run& run, const Parameters& parameters) : run_(run), parameters_(parameters) {}

  void repeat(u64 number, const Inputs& inputs) {
    const Shard shard{run_.world().rank(), run_.world().size(), [this](const Vector& own) {
                        run_.off_clock([&] { run_.world().barrier(); });  // the others may be at their disks
                        return run_.world().gather(own);
                      }};
    run_.time("precompute", [&] { scheme_ = Scheme::make(parameters_, run_.backend(), shard); });
    const bool reproducible = scheme_->one_key().cipher().traits().reproducible;
    const Prg setup_coins = run_.coins("setup", number);
    const Prg key_coins = run_.coins("keygen", number);
    const Prg encrypt_coins = run_.coins("encrypt", number);

    run_.time("setup", [&] { scheme_->setup(setup_coins, *secret_key_, *public_key_); });
    run_.measure("master_public_key", *public_key_, reproducible);
    run_.time("keygen", [&] { keygen(inputs.y, key_coins, number); });
    run_.measure("master_secret_key", *secret_key_, reproducible);  // now that it has counted the key
    run_.measure("function_key", *function_key_, reproducible);
    run_.time("encrypt", [&] { scheme_->encrypt(*public_key_, inputs.x, encrypt_coins, *ciphertext_); });
    run_.measure("ciphertext", *ciphertext_, reproducible);
    Vector result;
    run_.time("decrypt", [&] { result = scheme_->decrypt(*function_key_, *ciphertext_); });
    check(result, inputs);
  }

  /// Untimed, under the last master key.
  void try_inputs(u64 number, const Inputs& inputs) {
    keygen(inputs.y, run_.coins("try-key", number), 0);
    scheme_->encrypt(*public_key_, inputs.x, run_.coins("try-ct", number), *ciphertext_);
    check(scheme_->decrypt(*function_key_, *ciphertext_), inputs);
  }

  void record_structure() {
    const OneKey& one_key = scheme_->one_key();
    run_.record_measurement("instance_ciphertext", Envelope::read(*ciphertext_).record_bytes);
    for (const char* metric : {"master_secret_key_count", "master_public_key_count"})
      run_.computed(metric, one_key.base_keys() * parameters_.instances);
    const garble::Circuit* circuit = one_key.encoding().circuit();
    if (circuit == nullptr) return;
    run_.computed("gates", circuit->counts().gates());
    run_.computed("non_xor_gates", circuit->counts().non_xor_gates());
    run_.computed("half_gates", circuit->counts().half_ands);
    run_.computed("garbled_circuit_fraction",
                  static_cast<double>(one_key.encoding().table_bytes() * parameters_.instances) /
                      static_cast<double>(run_.size_of("ciphertext")));
  }

  const Scheme& scheme() const { return *scheme_; }

 private:
  /// The stateful counter is wound back, so that looping over keygen does not use up the keys.
  void keygen(View y, const Prg& coins, u64 state) {
    if (parameters_.scheme == Parameters::Kind::stateful)
      run_.off_clock([&] { Scheme::set_keys_issued(*secret_key_, state % parameters_.instances); });
    scheme_->keygen(*secret_key_, y, coins, *function_key_);
  }

  void check(View result, const Inputs& inputs) {
    const Function& function = parameters_.function;
    run_.check(format_value(run_.params(), function, result),
               format_value(run_.params(), function, function.evaluate(inputs.x, inputs.y)));
  }

  Run& run_;
  const Parameters& parameters_;
  std::unique_ptr<Scheme> scheme_;
  std::unique_ptr<Storage> secret_key_ = run_.storage();
  std::unique_ptr<Storage> public_key_ = run_.storage();
  std::unique_ptr<Storage> function_key_ = run_.storage();
  std::unique_ptr<Storage> ciphertext_ = run_.storage();
};

void measure(const SchemeExperiment& experiment, Run& run) {
  const Parameters parameters = completed(experiment.choose(run.params()), run.params());
  const auto sets = experiment.assess ? std::optional(experiment.assess(run, parameters)) : std::nullopt;
  const Inputs plain = inputs_of(run, parameters.function);
  const Inputs inputs = with_masks(plain, parameters, run.coins("masks"));

  LifeCycle life(run, parameters);
  for (u64 number = 0; number < run.repeats(); ++number) life.repeat(number, inputs);
  u64 number = 0;
  for (const Inputs& other : inputs_for_other_answers(run, parameters.function, plain))
    life.try_inputs(number++, with_masks(other, parameters, run.coins("masks")));
  life.record_structure();
  run.security(label_of(life.scheme(), sets));
}

}  // namespace

harness::Experiment experiment_of(SchemeExperiment scheme) {
  scheme.parameters.push_back(harness::choice("cipher", Cipher::kind_names, "the base cipher that seals the labels"));
  scheme.parameters.push_back(harness::choice(
      "encoding", Encoding::kind_names, "our garbled circuit, the thesis's, or masked terms with nothing garbled"));
  scheme.parameters.push_back(harness::boolean(
      "rekey", false, "an AES key for each garbled row and a nonce for each base key, for 128 bits at any size"));
  return {.name = scheme.name,
          .summary = scheme.summary,
          .security_note = scheme.security_note,
          .parameters = scheme.parameters,
          .metrics = shared_metrics() + scheme.metrics,
          .uses_threads = true,
          .uses_ranks = scheme.uses_ranks,
          .backends = {Backend::portable, Backend::avx2, Backend::avx512},
          .backend_runs_here = aes_runs_on,
          .estimate =
              [scheme](const Params& params) {
                const QuickChoice choice = scheme.choose_for_estimate ? scheme.choose_for_estimate(params)
                                                                      : QuickChoice{scheme.choose(params)};
                const Parameters parameters = completed(choice.parameters, params);
                validate_inputs(params, parameters.function);
                harness::Estimate cost = cost_of(parameters, params);
                cost.seconds += choice.search_seconds;
                return cost;
              },
          .run = [scheme](Run& run) { measure(scheme, run); }};
}

}  // namespace cryptosweep::fife
