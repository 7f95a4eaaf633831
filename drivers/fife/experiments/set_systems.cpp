#include "drivers/fife/schemes/set_systems.hpp"

#include "drivers/fife/schemes/parameters.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;

constexpr std::array<std::string_view, 2> estimator_names{"exact", "thesis"};

/// One of the two set problems, for a point's q (and D).
struct Problem {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;  ///< ending in the universe and the size
  std::function<void(const Params&, u64 universe, u64 size)> require_room;
  std::function<double(const Params&, Estimator, u64 universe, u64 size)> bits;
  std::function<SetChoice(const Params&, Estimator, u64 universe)> best;
  std::function<SetChoice(const Params&, Estimator, double bits)> least;
};

Experiment experiment_of(const Problem& problem) {
  const std::string universe = problem.parameters.rbegin()[1].name;
  const std::string size = problem.parameters.back().name;
  const auto vet = [=](const Params& params) {
    require(params.has(universe) || !params.has(size), size, " needs ", universe);
    if (!params.has(universe)) return;
    params.require_default("security", "when " + universe + " is given");
    problem.require_room(params, params.integer(universe), params.integer_or(size, 1));
    if (params.has(size)) params.require_default("search_by", "when " + universe + " and " + size + " are given");
  };
  const auto solve = [=](const Params& params) {
    vet(params);
    const auto estimator = params.choice<Estimator>("search_by", estimator_names);
    if (params.has(size)) return SetChoice{params.integer(universe), params.integer(size), 0};
    if (params.has(universe)) return problem.best(params, estimator, params.integer(universe));
    return problem.least(params, estimator, static_cast<double>(params.integer_or("security", default_security)));
  };
  return {.name = problem.name,
          .summary = problem.summary,
          .parameters = std::vector{integer("q", 2, 2, most_colluding_keys, "keys that may collude")} +
                        problem.parameters +
                        std::vector{integer("security", {}, 1, most_security_bits,
                                            "bits to reach when " + universe + " is not given; 40 by default"),
                                    choice("search_by", estimator_names, "which of the two figures a search goes by")},
          .metrics = {{universe, "count", "given or found"},
                      {size, "count", "given or found"},
                      {"security_bits", "bits", "-log2 of the chance of failure"},
                      {"thesis_bits", "bits", "the same by the method behind the thesis's appendices"}},
          .estimate =
              [=](const Params& params) {
                vet(params);
                return Estimate{.seconds = (params.has(universe) ? 0.001 : 0.01) *
                                           static_cast<double>(params.integer("q") * params.integer("q")),
                                .memory = 64e6};
              },
          .run =
              [=](Run& run) {
                const SetChoice found = solve(run.params());
                for (const auto& [name, value] : {std::pair(universe, found.universe), std::pair(size, found.size)}) {
                  run.derived(name, value);
                  run.computed(name, value);
                }
                const double bits = problem.bits(run.params(), Estimator::exact, found.universe, found.size);
                run.computed("security_bits", bits);
                run.computed("thesis_bits", problem.bits(run.params(), Estimator::thesis, found.universe, found.size));
                run.security(bits, concat("of these sets alone, against ", run.params().integer("q"), " keys"));
              }};
}

const Registration intersection(experiment_of({
    .name = "gvw-intersection",
    .summary = "The security of GVW's N and t; or the best t for an N; or the least N",
    .parameters = {integer("D", 2, 1, Function::most_degree, "the degree of the functions"),
                   integer("N", {}, 2, Parameters::most_instances, "instances"),
                   integer("t", {}, 1, Parameters::most_threshold, "the degree of the shares")},
    .require_room = [](const Params& params, u64 N, u64 t) { require_instances(params.integer("D"), N, t); },
    .bits = [](const Params& params, Estimator by, u64 N,
               u64 t) { return intersection_bits(by, params.integer("q"), params.integer("D"), N, t); },
    .best = [](const Params& params, Estimator by,
               u64 N) { return best_threshold(by, params.integer("q"), params.integer("D"), N); },
    .least = [](const Params& params, Estimator by,
                double bits) { return least_instances(by, params.integer("q"), params.integer("D"), bits); },
}));

const Registration cover(experiment_of({
    .name = "gvw-cover",
    .summary = "The security of GVW's S and v; or the best v for an S; or the least S",
    .parameters = {integer("S", {}, 1, Function::most_masks, "masks"),
                   integer("v", {}, 1, most_mask_subset, "masks that a key adds")},
    .require_room = [](const Params&, u64 S, u64 v) { require_masks(S, v); },
    .bits = [](const Params& params, Estimator by, u64 S, u64 v) { return cover_bits(by, params.integer("q"), S, v); },
    .best = [](const Params& params, Estimator by, u64 S) { return best_subset_size(by, params.integer("q"), S); },
    .least = [](const Params& params, Estimator by, double bits) { return least_masks(by, params.integer("q"), bits); },
}));

}  // namespace
}  // namespace cryptosweep::fife
