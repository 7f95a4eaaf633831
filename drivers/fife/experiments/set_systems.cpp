#include "drivers/fife/experiments/coalitions.hpp"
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
  std::function<void(const Params&, u64 universe)> validate_best;
  /// Throws what `find_min` would, and gives the seconds that a large target adds to it.
  std::function<double(const Params&, Estimator, double bits)> validate_find_min = nullptr;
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
      problem.validate_best(params, params.integer(universe));
  };
  const auto solve = [=](const Params& params) {
    validate(params);
    if (params.has(size)) return SetChoice{params.integer(universe), params.integer(size), 0};
    if (params.has(universe)) return problem.best(params, estimator_of(params), params.integer(universe));
    return problem.find_min(params, estimator_of(params), target_of(params));
  };
  return {.name = problem.name,
          .summary = problem.summary,
          .parameters = coalition_parameters() + problem.parameters +
                        std::vector{integer("security", {}, 1, max_security_bits,
                                            "bits to reach when " + universe + " is not given; 40 by default"),
                                    choice("search_by", estimator_names, "which of the two figures a search goes by")},
          .metrics = {{universe, "count", "given or found"},
                      {size, "count", "given or found"},
                      {"security_bits", "bits",
                       "-log2 of the chance that the sets of some coalition fail; not a scheme's security"},
                      {"thesis_bits", "bits", "the same by the method behind the thesis's appendices"}},
          .estimate =
              [=](const Params& params) {
                validate(params);
                const auto q = static_cast<double>(params.integer("q"));
                double seconds = (params.has(universe) ? 0.001 : 0.01) * q * q;
                if (!params.has(universe) && problem.validate_find_min)
                  seconds += problem.validate_find_min(params, estimator_of(params), target_of(params));
                return Estimate{.seconds = seconds, .memory = 64e6};
              },
          .run =
              [=](Run& run) {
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
    .validate_best = [](const Params& params,
                        u64 N) { validate_best_threshold(params.integer("q"), params.integer("D"), N); },
    .validate_find_min =
        [](const Params& params, Estimator by, double bits) {
          const u64 q = params.integer("q");
          const u64 D = params.integer("D");
          validate_min_instances(by, q, D, bits);
          return by == Estimator::exact ? guess_min_instances(q, D, bits).search_seconds : 0;
        },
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
    .validate_best = [](const Params& params, u64 S) { validate_best_subset_size(params.integer("q"), S); },
}));

}  // namespace
}  // namespace cryptosweep::fife
