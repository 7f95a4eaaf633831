#include "drivers/fife/experiments/gvw.hpp"

#include <flint/ulong_extras.h>

#include <cmath>

#include "drivers/fife/experiments/coalitions.hpp"
#include "drivers/fife/experiments/cost.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;

/// A sweep asks for the same sets for many points.
SetChoice remembered(const std::array<u64, 5>& question, const std::function<SetChoice()>& answer) {
  static std::map<std::array<u64, 5>, SetChoice> answers;
  if (!answers.contains(question)) answers[question] = answer();
  return answers[question];
}

/// The given pair, such as N and t, which must reach `security` if that is given too; or else the least that reaches
/// `target`. `bits` and `find_min` deal with one coalition, and the result with all of them.
SetChoice given_or_minimal(const Params& params, const char* universe, const char* size, u64 target,
                           const std::function<double(u64, u64)>& bits,
                           const std::function<SetChoice(double)>& find_min) {
  require(params.has(universe) == params.has(size), "give both ", universe, " and ", size, ", or neither");
  const double loss = coalition_bits(params);
  if (!params.has(universe)) {
    const SetChoice found = find_min(static_cast<double>(target) + loss);
    return {found.universe, found.size, found.bits - loss};
  }
  const SetChoice given{params.integer(universe), params.integer(size),
                        bits(params.integer(universe), params.integer(size)) - loss};
  require(!params.has("security") || given.bits >= static_cast<double>(target), universe, "=", given.universe, " and ",
          size, "=", given.size, " give ", given.bits, " bits among ", issued_keys(params),
          " issued keys, less than security=", target);
  return given;
}

SetChoice instances_of(const Params& params) {
  const u64 q = params.integer("q");
  const u64 D = params.integer("D");
  const u64 target = params.integer_or("security", default_security);
  return given_or_minimal(
      params, "N", "t", target,
      [&](u64 N, u64 t) {
        return remembered({q, 0, D, N, t},
                          [&] { return SetChoice{N, t, intersection_bits(Estimator::exact, q, D, N, t)}; })
            .bits;
      },
      [&](double bits) {
        return remembered({q, issued_keys(params), D, 0, target},
                          [&] { return find_min_instances(Estimator::exact, q, D, bits); });
      });
}

/// With N and t given and no target, the masks are as secure as those are.
u64 masks_target(const Params& params, const SetChoice& instances) {
  const auto matching = static_cast<u64>(std::clamp(std::ceil(instances.bits), 1.0, seed_bits));
  return params.integer_or("security", params.has("N") ? matching : default_security);
}

SetChoice masks_of(const Params& params, const SetChoice& instances) {
  const u64 q = params.integer("q");
  const u64 target = masks_target(params, instances);
  return given_or_minimal(
      params, "S", "v", target, [&](u64 S, u64 v) { return cover_bits(Estimator::exact, q, S, v); },
      [&](double bits) {
        return remembered({q, issued_keys(params), 0, 0, target},
                          [&] { return find_min_masks(Estimator::exact, q, bits); });
      });
}

Parameters choose(const Params& params) {
  const SetChoice instances = instances_of(params);
  return parameters_of(params, instances, has_masks(params) ? masks_of(params, instances) : SetChoice{});
}

/// The sets, exactly where that is quick or something that was given must be checked, and the seconds to find them.
std::pair<SetChoice, double> instances_for_estimate(const Params& params) {
  const u64 q = params.integer("q");
  const u64 D = params.integer("D");
  if (params.has("N") && params.has("t")) {
    const u64 t = params.integer("t");
    const double seconds = intersection_costs(Estimator::exact, q, D, t).figure;
    if (seconds < max_planning_seconds || params.has("security")) return {instances_of(params), seconds};
    require_issued(q, issued_keys(params));
    return {{params.integer("N"), t, static_cast<double>(t)}, seconds};  // at best, about a bit for each of t
  }
  const double bits = static_cast<double>(params.integer_or("security", default_security)) + coalition_bits(params);
  const SetChoice guess = guess_min_instances(q, D, bits);
  const double seconds = intersection_costs(Estimator::exact, q, D, guess.size).search;
  if (seconds < max_planning_seconds || params.has("N") || params.has("t") || !suits_any_near(params, guess))
    return {instances_of(params), seconds};
  validate_min_instances(Estimator::exact, q, D, bits);
  return {guess, seconds};
}

std::pair<SetChoice, double> masks_for_estimate(const Params& params, const SetChoice& instances) {
  if (params.has("S") || params.has("v")) return {masks_of(params, instances), 0};
  const u64 q = params.integer("q");
  const SetChoice guess =
      guess_min_masks(q, static_cast<double>(masks_target(params, instances)) + coalition_bits(params));
  const double seconds = cover_costs(Estimator::exact, q, guess.size).search;
  return {seconds < max_planning_seconds ? masks_of(params, instances) : guess, seconds};
}

QuickChoice choose_for_estimate(const Params& params) {
  const bool is_masked = has_masks(params);
  const auto [instances, instances_seconds] = instances_for_estimate(params);
  const auto [masks, masks_seconds] =
      is_masked ? masks_for_estimate(params, instances) : std::pair<SetChoice, double>{};
  return {parameters_of(params, instances, masks), instances_seconds + masks_seconds};
}

SetSecurity assess(Run& run, const Parameters& parameters) {
  const Params& params = run.params();
  const SetChoice instances = instances_of(params);
  const SetChoice masks = has_masks(params) ? masks_of(params, instances) : SetChoice{};
  return {params.integer("q"), issued_keys(params), record_sets(run, parameters.function, instances, masks)};
}

const Registration gvw(experiment_of({
    .name = "gvw",
    .summary = "Gorbunov-Vaikuntanathan-Wee functional encryption, secure against q colluding keys",
    .security_note = "The bits hold while at most `issued` different keys exist, of which any q may collude. "
                     "`party keygen` counts them, and the library's keygen does not.",
    .function_class = "inner-product",
    .parameters = coalition_parameters() + gvw_parameters("; the least that is secure if not given"),
    .metrics = gvw_metrics(),
    .uses_ranks = true,
    .choose = choose,
    .choose_for_estimate = choose_for_estimate,
    .assess = assess,
    .issued = issued_keys,
}));

}  // namespace

std::vector<Parameter> gvw_parameters(const std::string& of_sets) {
  constexpr std::array<std::string_view, 2> circuits{"inner-product", "polynomial"};
  return std::vector{
             integer("D", 2, 1, Function::max_degree, "the degree of the functions"),
             level_parameter("bits that it must reach; without it the sets have 40, unless N and t are given"),
             integer("N", {}, 2, Parameters::max_instances, "one-key instances" + of_sets),
             integer("t", {}, 1, Parameters::max_threshold, "the degree of the shares, given with N"),
             boolean("simulation", false, "add the masks and the singleton wrapper"),
             integer("S", {}, 1, Function::max_masks, "masks" + of_sets),
             integer("v", {}, 1, max_mask_subset, "masks that a key adds, given with S"),
             choice("circuit", circuits, "for a polynomial y has the coefficients of 1, x1, x2, ..., x1^2, x1 x2, ..."),
             integer("modulus", {}, 2, Function::max_modulus, "a prime above N; 8123 or the next one if not given")} +
         vector_parameters();
}

std::vector<Metric> gvw_metrics() {
  return {{"intersection_bits", "bits", "-log2 of the chance that N and t fail; one limit among several"},
          {"cover_bits", "bits", "the same for S and v"}};
}

bool has_masks(const Params& params) {
  if (params.text("circuit") == "polynomial" || params.flag("simulation")) return true;
  for (const char* name : {"S", "v"}) params.require_default(name, "without simulation=true");
  return false;
}

Parameters parameters_of(const Params& params, const SetChoice& instances, const SetChoice& masks) {
  Parameters parameters{.scheme = Parameters::Kind::gvw,
                        .function = {.kind = params.choice<Function::Kind>("circuit", Function::kind_names),
                                     .length = params.integer("length"),
                                     .modulus = params.integer_or(
                                         "modulus", std::max(default_modulus, n_nextprime(instances.universe, 1)))},
                        .singleton = params.flag("simulation"),
                        .instances = instances.universe,
                        .t = instances.size,
                        .D = params.integer("D")};
  if (parameters.function.kind == Function::Kind::polynomial) parameters.function.degree = parameters.D;
  parameters.function.masks = masks.universe;
  parameters.v = masks.size;
  return parameters;
}

bool suits_any_near(const Params& params, const SetChoice& guess) {
  const u64 least = guess.universe / 4;
  if (params.integer("ranks") > least) return false;
  if (params.has("modulus")) return params.integer("modulus") > 2 * guess.universe;
  try {
    validate_inputs(params, parameters_of(params, {least, guess.size, guess.bits}, {}).function);
  } catch (const BadInput&) {
    return false;
  }
  return true;
}

double record_sets(Run& run, const Function& function, const SetChoice& instances, const SetChoice& masks) {
  run.derived("N", instances.universe);
  run.derived("t", instances.size);
  run.derived("modulus", function.modulus);
  run.computed("intersection_bits", instances.bits);
  if (function.kind == Function::Kind::polynomial) run.derived("monomials", function.y_size());
  if (function.masks == 0) return instances.bits;
  run.derived("S", masks.universe);
  run.derived("v", masks.size);
  run.computed("cover_bits", masks.bits);
  return std::min(instances.bits, masks.bits);
}

}  // namespace cryptosweep::fife
