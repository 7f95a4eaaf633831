#include <cmath>

#include "drivers/fife/experiments/gvw.hpp"
#include "drivers/fife/schemes/buckets.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;

/// Whether the sets are given, and so not searched for. Throws BadInput if only some are.
bool gives_sets(const Params& params) {
  std::vector<std::string> names{"N", "t"};
  if (has_masks(params)) names = names + std::vector<std::string>{"S", "v"};
  const auto is_given = [&](const std::string& name) { return params.has(name); };
  if (std::ranges::none_of(names, is_given)) return false;
  require(std::ranges::all_of(names, is_given) && params.has("buckets"), "give all of buckets, ",
          has_masks(params) ? "N, t, S and v" : "N and t", ", or leave the sets to the search");
  return true;
}

/// With no bits yet.
BucketChoice given_buckets(const Params& params) {
  const u64 q = params.integer("q");
  return {params.integer("buckets"),
          std::min(q, params.integer_or("bound", q)),
          {params.integer("N"), params.integer("t"), 0},
          {params.integer_or("S", 0), params.integer_or("v", 0), 0}};
}

Parameters balanced_parameters(const Params& params, const BucketChoice& choice) {
  Parameters parameters = parameters_of(params, choice.instances, choice.masks);
  parameters.buckets = choice.buckets;
  parameters.instances *= choice.buckets;
  return parameters;
}

/// The given sets with their bits, which must reach `security` if that is given too.
BucketChoice assessed_buckets(const Params& params) {
  BucketChoice given = given_buckets(params);
  balanced_parameters(params, given).validate();
  auto& [buckets, bound, instances, masks] = given;
  const Buckets all(params.integer("q"), buckets, bound);
  instances.bits = all.intersection_bits(params.integer("D"), instances.universe, instances.size);
  masks.bits = has_masks(params) ? all.cover_bits(masks.universe, masks.size) : INFINITY;
  const double bits = std::min(instances.bits, masks.bits);
  const u64 target = params.integer_or("security", 0);
  require(bits >= static_cast<double>(target), "these buckets and sets give ", bits,
          " bits, less than security=", target);
  return given;
}

BucketGoal goal_of(const Params& params) {
  const Function unmasked = parameters_of(params, {}, {}).function;
  unmasked.validate();
  return {.q = params.integer("q"),
          .D = params.integer("D"),
          .bits = params.integer_or("security", default_security),
          .key_bits = has_masks(params) ? unmasked.key_bits() : 0,
          .buckets = params.integer_or("buckets", 0),
          .bound = std::min(params.integer("q"), params.integer_or("bound", 0))};
}

BucketChoice buckets_of(const Params& params) {
  if (gives_sets(params)) return assessed_buckets(params);
  static std::map<BucketGoal, BucketChoice> found;  // a point asks twice, and a sweep often
  const BucketGoal goal = goal_of(params);
  if (!found.contains(goal)) found[goal] = find_buckets(goal);
  return found[goal];
}

/// The seconds of one exact chance, which adds keys to a bucket until they are too many or too unlikely.
double chance_seconds(const Params& params, const BucketChoice& choice) {
  const auto t = static_cast<double>(choice.instances.size);
  const auto v = static_cast<double>(choice.masks.size);
  const auto D = static_cast<double>(params.integer("D"));
  const double overfull = 1.5 * std::sqrt(2 * static_cast<double>(choice.instances.universe) / t) / D;
  const auto keys = static_cast<double>(choice.bound);
  return std::min(keys, overfull) * 1e-6 * std::pow(t, 1.5) + keys / static_cast<double>(choice.buckets) * 1e-8 * v * v;
}

/// Whether all that the point must be vetted for holds for any choice near the guess.
bool is_clear_of_limits(const Params& params, const BucketChoice& guess) {
  return guess.buckets * guess.instances.universe < Parameters::max_instances * 9 / 10 &&
         guess.masks.universe < Function::max_masks / 2 && suits_any_near(params, guess.instances);
}

QuickChoice choose_balanced_for_estimate(const Params& params) {
  const bool is_given = gives_sets(params);
  const BucketChoice near = is_given ? given_buckets(params) : guess_buckets(goal_of(params));
  const double chances = is_given ? 2 : params.has("buckets") ? 30 : 80;
  // A chance that is not tiny is summed over the loads of all buckets together.
  const double joining =
      near.instances.bits < 34 ? 6e-9 * std::pow(params.integer("q"), 2) * std::log2(near.buckets) : 0;
  const double seconds = chances * chance_seconds(params, near) + joining;
  const bool is_enough =
      is_given ? !params.has("security") : seconds > max_planning_seconds && is_clear_of_limits(params, near);
  return {balanced_parameters(params, is_enough ? near : buckets_of(params)), seconds};
}

SetSecurity assess_balanced(Run& run, const Parameters& parameters) {
  const u64 q = run.params().integer("q");
  const auto [buckets, bound, instances, masks] = buckets_of(run.params());
  run.derived("buckets", buckets);
  run.derived("bound", bound);
  run.computed("instances", parameters.instances);
  if (bound < q) run.computed("overflow_bits", Buckets(q, buckets, bound).overflow_bits());
  return {q, q, record_sets(run, parameters.function, instances, masks)};
}

SchemeExperiment balanced_experiment(std::string name, std::string summary) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .security_note =
              "The bits hold while at most q different keys exist, since a key shows its bucket. "
              "`party keygen` counts them, and the library's keygen does not.",
          .function_class = "inner-product",
          .parameters =
              std::vector{integer("q", 2, 2, max_balanced_keys, "keys that may be issued, and may all collude"),
                          integer("buckets", {}, 1, max_buckets,
                                  "copies of GVW, so 1 is plain GVW; from 2 up, the least ciphertext if not given"),
                          integer("bound", {}, 1, max_balanced_keys,
                                  "a bucket with more keys counts as broken; given with buckets")} +
              gvw_parameters(" of a bucket, given with buckets; the least that is secure if not given"),
          .metrics = gvw_metrics() +
                     std::vector<Metric>{
                         {"overflow_bits", "bits", "the same for a bucket passing its bound, which those two include"},
                         {"instances", "count", "of the one-key scheme, in all buckets"}},
          .uses_ranks = true,
          .choose = [](const Params& params) { return balanced_parameters(params, buckets_of(params)); },
          .choose_for_estimate = choose_balanced_for_estimate,
          .assess = assess_balanced,
          .issued = [](const Params& params) { return params.integer("q"); }};
}

const Registration balanced(experiment_of(balanced_experiment(
    "gvw-balanced", "GVW with Ananth and Vaikuntanathan's load balancing, whose ciphertext is linear in q")));

const Registration balanced_sizes(sizes_experiment_of(
    balanced_experiment("gvw-balanced-sizes", "The sizes of gvw-balanced, computed without making its objects")));

}  // namespace
}  // namespace cryptosweep::fife
