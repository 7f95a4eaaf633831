#include "drivers/harness/experiment.hpp"

#include "drivers/harness/levels.hpp"

namespace cryptosweep::harness {
namespace {

std::map<std::string, Experiment>& registry() {
  static std::map<std::string, Experiment> all;
  return all;
}

std::vector<Parameter> shared_parameters(const Experiment& experiment) {
  std::vector<std::string_view> backends{"auto"};
  if (experiment.backends.size() > 1)
    for (const Backend backend : experiment.backends) backends.push_back(name_of(backend));
  return {integer("repeats", 5, 1, max_repeats, "accepted samples, each with fresh keys and its own check"),
          {"precision",
           "real",
           "such as 2%: samples on until each interval is that narrow, or the budget ends",
           {},
           0.001,
           0.5},
          integer("seed", 1, 0, INT64_MAX, "draws the inputs and the scheme's randomness"),
          integer("threads", 1, 1, experiment.uses_threads ? 4096 : 1, "OpenMP threads in each rank"),
          integer("ranks", 1, 1, experiment.uses_ranks ? 65536 : 1, "MPI ranks"),
          choice("backend", backends, "which kernels run; auto takes the fastest that the CPU has"),
          boolean("oversubscribe", false, "run even with more threads than cores")};
}

}  // namespace

template std::vector<Parameter> operator+(std::vector<Parameter>, const std::vector<Parameter>&);
template std::vector<Metric> operator+(std::vector<Metric>, const std::vector<Metric>&);

Parameter integer(std::string name, std::optional<std::int64_t> default_value, std::int64_t minimum,
                  std::int64_t maximum, std::string help) {
  return {std::move(name), "integer", std::move(help), default_value ? Value(*default_value) : Value(),
          minimum,         maximum};
}

Parameter real(std::string name, double default_value, double minimum, double maximum, std::string help) {
  return {std::move(name), "real", std::move(help), default_value, minimum, maximum};
}

Parameter text(std::string name, std::string help) { return {std::move(name), "text", std::move(help)}; }

Parameter boolean(std::string name, bool default_value, std::string help) {
  return {std::move(name), "boolean", std::move(help), default_value};
}

Parameter choice(std::string name, std::span<const std::string_view> choices, std::string help) {
  return {.name = std::move(name),
          .type = "choice",
          .help = std::move(help),
          .default_value = std::string(choices[0]),
          .choices = {choices.begin(), choices.end()}};
}

Params::Params(const std::vector<Parameter>& declared, const std::map<std::string, Value>& given) {
  for (const Parameter& parameter : declared) defaults_[parameter.name] = parameter.default_value;
  values_ = defaults_;
  for (const auto& [name, value] : given) {
    require(values_.contains(name), "unknown parameter ", name);
    values_[name] = value;
  }
}

std::optional<u64> Params::given_integer(const std::string& name) const {
  const auto found = values_.find(name);
  if (found == values_.end() || found->second == defaults_.at(name)) return std::nullopt;
  const auto* number = std::get_if<std::int64_t>(&found->second);
  return number ? std::optional<u64>(*number) : std::nullopt;
}

void Params::require_default(const std::string& name, const std::string& reason) const {
  require(values_.at(name) == defaults_.at(name), name, " has no effect ", reason);
}

Registration::Registration(Experiment experiment) {
  bool takes_level = experiment.is_scheme;
  for (const Parameter& parameter : experiment.parameters) {
    if (experiment.function_class.empty()) experiment.function_class = parameter.function_class;
    takes_level = takes_level || !parameter.levels.empty();
  }
  if (takes_level && std::ranges::count(experiment.parameters, "security", &Parameter::name) == 0)
    experiment.parameters.push_back(level_parameter());
  experiment.parameters = experiment.parameters + shared_parameters(experiment);
  experiment.metrics.push_back({"peak_memory", "B", "the most resident memory of any rank"});
  const std::string name = experiment.name;
  require<std::logic_error>(registry().emplace(name, std::move(experiment)).second, "two experiments are named ", name);
}

const std::map<std::string, Experiment>& experiments() { return registry(); }

std::map<std::string, std::string>& Library::all() {
  static std::map<std::string, std::string> versions;
  return versions;
}

}  // namespace cryptosweep::harness
