#include "drivers/fife/experiments/coalitions.hpp"
#include "drivers/fife/experiments/cost.hpp"
#include "drivers/fife/schemes/parameters.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;

constexpr std::array<std::string_view, 2> estimator_names{"exact", "thesis"};

/// One of the two set problems, for a point's q (and D) and for one coalition.
struct Problem {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;  ///< ending in the universe and the size
  std::function<void(const Params&, u64 universe, u64 size)> require_room;
  std::function<double(const Params&, Estimator, u64 universe, u64 size)> bits;
  std::function<SetChoice(const Params&, Estimator, u64 universe)> best;
  std::function<SetChoice(const Params&, Estimator, double bits)> find_min;
  /// About the sizes that `best` and `find_min` find. Each is quick, and throws what its search would.
  std::function<u64(const Params&, u64 universe)> guess_best;
  std::function<u64(const Params&, Estimator, double bits)> guess_min;
  std::function<SetCosts(const Params&, Estimator, u64 size)> costs;
};

Estimator estimator_of(const Params& params) { return params.choice<Estimator>("search_by", estimator_names); }

/// What one coalition must reach for all of them to reach `security`.
double target_of(const Params& params) {
  return static_cast<double>(params.integer_or("security", default_security)) + coalition_bits(params);
}

Experiment experiment_of(const Problem& problem) {
  const std::string universe = problem.parameters.rbegin()[1].name;
  const std::string size = problem.parameters.back().name;
  const auto validate = [=](const Params& params) {
    require(params.has(universe) || !params.has(size), size, " needs ", universe);
    require_issued(params.integer("q"), issued_keys(params));
    if (!params.has(universe)) return;
    params.require_default("security", "when " + universe + " is given");
    problem.require_room(params, params.integer(universe), params.integer_or(size, 1));
    if (params.has(size))
      params.require_default("search_by", "when " + universe + " and " + size + " are given");
    else
      problem.guess_best(params, params.integer(universe));
  };
  const auto solve = [=](const Params& params) {
    validate(params);
    if (params.has(size)) return SetChoice{params.integer(universe), params.integer(size), 0};
    if (params.has(universe)) return problem.best(params, estimator_of(params), params.integer(universe));
    return problem.find_min(params, estimator_of(params), target_of(params));
  };
  const auto estimate = [=](const Params& params) {
    validate(params);
    const Estimator by = estimator_of(params);
    const u64 found = params.has(size)       ? params.integer(size)
                      : params.has(universe) ? problem.guess_best(params, params.integer(universe))
                                             : problem.guess_min(params, by, target_of(params));
    const double searches = params.has(size) ? 0 : params.has(universe) ? 0.5 : 1;
    double seconds = 0.02 + searches * problem.costs(params, by, found).search;
    for (const Estimator each : {Estimator::exact, Estimator::thesis})
      seconds += problem.costs(params, each, found).figure;
    return Estimate{.seconds = seconds, .memory = 64e6};
  };
  return {.name = problem.name,
          .summary = problem.summary,
          .is_scheme = false,
          .parameters = coalition_parameters() + problem.parameters +
                        std::vector{integer("security", {}, 1, max_security_bits,
                                            "bits to reach when " + universe + " is not given; 40 by default"),
                                    choice("search_by", estimator_names, "which of the two figures a search goes by")},
          .metrics = {{universe, "count", "given or found"},
                      {size, "count", "given or found"},
                      {"security_bits", "bits",
                       "-log2 of the chance that the sets of some coalition fail; not a scheme's security"},
                      {"thesis_bits", "bits", "the same by the method behind the thesis's appendices"}},
          .estimate = estimate,
          .run = [=](Run& run) {
            const SetChoice found = solve(run.params());
            for (const auto& [name, value] : {std::pair(universe, found.universe), std::pair(size, found.size)}) {
              run.derived(name, value);
              run.computed(name, value);
            }
            const Params& params = run.params();
            const auto bits = [&](Estimator by) {
              return problem.bits(params, by, found.universe, found.size) - coalition_bits(params);
            };
            const double exact = bits(Estimator::exact);
            run.computed("security_bits", exact);
            run.computed("thesis_bits", bits(Estimator::thesis));
            run.security({.bits = exact,
                          .collusion = params.integer("q"),
                          .note = concat("of these sets alone, among ", issued_keys(params), " issued keys")});
          }};
}

const Registration intersection(experiment_of({
    .name = "gvw-intersection",
    .summary = "The security of GVW's N and t; or the best t for an N; or the least N",
    .parameters = {integer("D", 2, 1, Function::max_degree, "the degree of the functions"),
                   integer("N", {}, 2, Parameters::max_instances, "instances"),
                   integer("t", {}, 1, Parameters::max_threshold, "the degree of the shares")},
    .require_room = [](const Params& params, u64 N, u64 t) { require_instances(params.integer("D"), N, t); },
    .bits = [](const Params& params, Estimator by, u64 N,
               u64 t) { return intersection_bits(by, params.integer("q"), params.integer("D"), N, t); },
    .best = [](const Params& params, Estimator by,
               u64 N) { return best_threshold(by, params.integer("q"), params.integer("D"), N); },
    .find_min = [](const Params& params, Estimator by,
                   double bits) { return find_min_instances(by, params.integer("q"), params.integer("D"), bits); },
    .guess_best = [](const Params& params,
                     u64 N) { return guess_threshold(params.integer("q"), params.integer("D"), N); },
    .guess_min =
        [](const Params& params, Estimator by, double bits) {
          validate_min_instances(by, params.integer("q"), params.integer("D"), bits);
          return guess_min_instances(params.integer("q"), params.integer("D"), bits).size;
        },
    .costs = [](const Params& params, Estimator by,
                u64 t) { return intersection_costs(by, params.integer("q"), params.integer("D"), t); },
}));

const Registration cover(experiment_of({
    .name = "gvw-cover",
    .summary = "The security of GVW's S and v; or the best v for an S; or the least S",
    .parameters = {integer("S", {}, 1, Function::max_masks, "masks"),
                   integer("v", {}, 1, max_mask_subset, "masks that a key adds")},
    .require_room = [](const Params&, u64 S, u64 v) { require_masks(S, v); },
    .bits = [](const Params& params, Estimator by, u64 S, u64 v) { return cover_bits(by, params.integer("q"), S, v); },
    .best = [](const Params& params, Estimator by, u64 S) { return best_subset_size(by, params.integer("q"), S); },
    .find_min = [](const Params& params, Estimator by,
                   double bits) { return find_min_masks(by, params.integer("q"), bits); },
    .guess_best = [](const Params& params, u64 S) { return guess_subset_size(params.integer("q"), S); },
    .guess_min = [](const Params& params, Estimator,
                    double bits) { return guess_min_masks(params.integer("q"), bits).size; },
    .costs = [](const Params& params, Estimator by, u64 v) { return cover_costs(by, params.integer("q"), v); },
}));

}  // namespace
}  // namespace cryptosweep::fife
