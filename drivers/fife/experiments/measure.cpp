#include "drivers/fife/experiments/measure.hpp"

#include "drivers/fife/experiments/cost.hpp"
#include "drivers/fife/experiments/parties.hpp"
#include "drivers/fife/experiments/streamed_scheme.hpp"
#include "drivers/fife/schemes/scheme.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::fife {
namespace {

using harness::Params;
using harness::Run;

std::vector<harness::Metric> structure_metrics() {
  return {{"instance_ciphertext", "B", "one instance's part of the ciphertext"},
          {"master_secret_key_count", "count", "base keys in it"},
          {"master_public_key_count", "count", "base keys in it"},
          {"gates", "count", "in one instance's circuit"},
          {"non_xor_gates", "count", "those that need table rows"},
          {"half_gates", "count", "those of them that need only one"},
          {"garbled_circuit_fraction", "ratio", "the garbled tables' share of the ciphertext"}};
}

std::vector<harness::Parameter> one_key_parameters() {
  return {harness::choice("cipher", Cipher::kind_names, "the base cipher that seals the labels"),
          harness::choice("encoding", Encoding::kind_names,
                          "our garbled circuit, the thesis's, or masked terms with nothing garbled"),
          rekey_parameter()};
}

/// Adds what all the schemes take to what an experiment chose.
Parameters completed(Parameters parameters, const Params& params) {
  parameters.cipher = params.choice<Cipher::Kind>("cipher", Cipher::kind_names);
  parameters.encoding = params.choice<Encoding::Kind>("encoding", Encoding::kind_names);
  parameters.validate();
  parameters.rekey = rekey_of(params, [&] {
    const Scheme scheme(parameters, Backend::portable, {});
    const OneKey& one_key = scheme.one_key();
    const bool has_effect = one_key.encoding().circuit() != nullptr || !one_key.cipher().traits().public_key;
    return has_effect ? label_of(scheme, std::nullopt) : harness::Security{};
  });
  require(params.integer("ranks") <= parameters.instances, "ranks=", params.integer("ranks"), " is more than the ",
          parameters.instances, " instances to spread");
  return parameters;
}

QuickChoice quick_choice(const SchemeExperiment& experiment, const Params& params) {
  const QuickChoice choice =
      experiment.choose_for_estimate ? experiment.choose_for_estimate(params) : QuickChoice{experiment.choose(params)};
  const Parameters parameters = completed(choice.parameters, params);
  // GVW's sets are chosen for the level or have been checked against it, so only the other limits are in question.
  if (harness::level_of(params))
    require_level(params, label_of(Scheme(parameters, Backend::portable, {}), std::nullopt));
  return {parameters, choice.search_seconds};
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

/// The function class of circuits: the key for y opens a ciphertext of x to f(x, y).
class Circuits {
 public:
  using Function = Vector;
  using Message = Vector;

  Circuits(const Run& run, const Parameters& parameters)
      : parameters_(parameters), plain_(inputs_of(run, parameters.function)), inputs_(masked(run, plain_)) {}

  Function function(const Run&, u64) const { return inputs_.y; }
  Message message(const Run&, u64) const { return inputs_.x; }

  std::vector<harness::Trial<Function, Message>> trials(const Run& run, u64 repeat) const {
    std::vector<harness::Trial<Function, Message>> all;
    if (repeat > 0) return all;
    for (const Inputs& plain : inputs_for_other_answers(run, parameters_.function, plain_)) {
      const Inputs other = masked(run, plain);
      all.push_back({other.y, other.x});
    }
    return all;
  }

  void check(Run& run, View result, View y, View x) const {
    const fife::Function& f = parameters_.function;
    const bool in_decimal = is_decimal(run.params());
    run.check(format_value(in_decimal, f, result), format_value(in_decimal, f, f.evaluate(x, y)));
  }

 private:
  Inputs masked(const Run& run, const Inputs& plain) const {
    return with_masks(plain, parameters_, run.coins("masks"));
  }

  const Parameters& parameters_;
  Inputs plain_;
  Inputs inputs_;
};

void measure(const SchemeExperiment& experiment, Run& run) {
  if (harness::Party* party = run.party())
    Parties(*party, experiment.issued ? experiment.issued(run.params()) : 0).play([&] {
      const Point point = point_of(experiment, run);
      auto scheme = Scheme::make(point.parameters, run.backend());
      run.security(label_of(*scheme, point.sets));
      return scheme;
    });
  Point point = point_of(experiment, run);
  harness::measure_scheme(
      run, Circuits(run, point.parameters), [&](const Prg&) { return StreamedScheme(point); },
      harness::Tables::each_repeat);
}

}  // namespace

Point point_of(const SchemeExperiment& experiment, Run& run) {
  const Parameters parameters = completed(experiment.choose(run.params()), run.params());
  if (is_rekey_by_level(run.params())) run.derived("rekey", parameters.rekey ? 1 : 0);
  return {run, parameters, experiment.assess ? std::optional(experiment.assess(run, parameters)) : std::nullopt};
}

harness::Experiment experiment_of(SchemeExperiment scheme) {
  return {.name = scheme.name,
          .summary = scheme.summary,
          .security_note = scheme.security_note,
          .function_class = scheme.function_class,
          .parameters = scheme.parameters + one_key_parameters(),
          .metrics = harness::metrics_of<StreamedScheme>() + structure_metrics() + scheme.metrics,
          .uses_threads = true,
          .uses_ranks = scheme.uses_ranks,
          .backends = {Backend::portable, Backend::avx2, Backend::avx512},
          .backend_runs_here = aes_runs_on,
          .estimate =
              [scheme](const Params& params) {
                const auto [parameters, search_seconds] = quick_choice(scheme, params);
                validate_inputs(params, parameters.function);
                harness::Estimate cost = cost_of(parameters, params);
                cost.seconds += search_seconds;
                return cost;
              },
          .run = [scheme](Run& run) { measure(scheme, run); }};
}

harness::Experiment sizes_experiment_of(SchemeExperiment scheme) {
  std::erase_if(scheme.parameters, [](const harness::Parameter& parameter) { return parameter.type == "vector"; });
  for (harness::Parameter& parameter : scheme.parameters)
    if (parameter.name == "length") parameter.length_of = {}, parameter.help = "entries of x";
  std::vector<harness::Metric> sizes;
  for (const char* object : {"master_public_key", "master_secret_key", "function_key", "ciphertext"})
    sizes.push_back({object, "B", "the size that it would be stored with"});
  return {.name = scheme.name,
          .summary = scheme.summary,
          .security_note = scheme.security_note,
          .parameters = scheme.parameters + one_key_parameters(),
          .metrics = sizes + scheme.metrics,
          .estimate =
              [scheme](Params params) {
                for (const char* input : {"x", "y"}) params.set(input, {});
                const auto [parameters, search_seconds] = quick_choice(scheme, params);
                Scheme::make(parameters);  // for its refusals
                return harness::Estimate{.seconds = 0.02 + search_seconds, .memory = 64e6};
              },
          .run =
              [scheme](Run& run) {
                run.require_measurement();
                const Point point = point_of(scheme, run);
                const auto made = Scheme::make(point.parameters);
                const ObjectSizes bytes = made->sizes();
                run.computed("master_public_key", bytes.public_key);
                run.computed("master_secret_key", bytes.secret_key);
                run.computed("function_key", bytes.function_key);
                run.computed("ciphertext", bytes.ciphertext);
                run.security(label_of(*made, point.sets));
              }};
}

}  // namespace cryptosweep::fife
