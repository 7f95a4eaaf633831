#include "drivers/bfe/experiments/counts.hpp"
#include "drivers/bfe/experiments/description.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;
using namespace pairing;

/// Times a multiple and a sum, and checks them by doubling and adding. The terms are not normalized, as in the midst of
/// work.
template <class Group>
auto time_group(Run& run, const Group& group, const typename Group::Element& base, const Fr& k,
                const std::string& multiple_metric, const std::string& sum_metric) {
  auto multiple = base;
  run.time(multiple_metric, [&] { multiple = group.multiple(base, k); });
  auto doubled = multiple;
  group.twice(doubled, multiple);
  auto sum = base;
  run.time(sum_metric, [&] { group.add(sum, multiple, doubled); });
  const bool is_right = multiple == groups::reference_multiple(group, base, words_of(k)) &&
                        sum == groups::reference_multiple(group, base, words_of(k * 3));
  require<WrongResult>(is_right, multiple_metric, " or ", sum_metric, " differs from doubling and adding");
  group.normalize({&multiple, 1});
  return multiple;
}

void measure_group(Run& run) {
  const Generators curve(curve_of(run.params()));
  describe(run, curve_label(curve.curve()));
  run.repeat([&](u64 repeat) {
    const Prg coins = run.coins("scalars", repeat);
    WordStream random(coins, 0);
    const Scalars ks = random_scalars(random, 2);
    const G1 p = time_group(run, group1, curve.g1.value(), ks[0], "g1_multiply", "g1_add");
    const G2 q = time_group(run, group2, curve.g2.value(), ks[1], "g2_multiply", "g2_add");
    const GT power = time_group(run, target, curve.gt.value(), ks[0] * ks[1], "gt_exponentiate", "gt_multiply");
    GT value;
    run.time("pairing", [&] { value = pair({&p, 1}, {&q, 1}); });
    run.check(value == power && !value.isOne() ? "bilinear" : "not bilinear", "bilinear");
  });
  std::map<std::string, double> seconds;
  for (const char* name : {"g1_multiply", "g2_multiply", "g1_add", "g2_add", "pairing", "gt_multiply"})
    seconds[name] = run.median_of(name);
  for (const auto& [step, bound] : lower_bounds(filter_of(run.params()), run.params().integer("intervals"), seconds))
    run.computed("estimate_" + step, bound);
}

std::vector<Metric> group_metrics() {
  std::vector<Metric> all{{"g1_multiply", "s", "without tables"},
                          {"g2_multiply", "s", "without tables"},
                          {"g1_add", "s", "in Jacobian coordinates"},
                          {"g2_add", "s", "in Jacobian coordinates"},
                          {"pairing", "s", "a Miller loop and a final exponentiation"},
                          {"gt_multiply", "s", "a product in the field of degree 12"},
                          {"gt_exponentiate", "s", "without tables"}};
  std::map<std::string, double> free;
  for (const Metric& metric : all) free[metric.name] = 0;
  for (const auto& [step, bound] : lower_bounds({2, 1}, 1, free))
    all.push_back({"estimate_" + step, "s", "the thesis's operation count at these times"});
  return all;
}

const Registration group({
    .name = "pairing-group",
    .summary = "A curve's group operations, and what the thesis's operation counts come to with them",
    .is_scheme = false,
    .parameters = std::vector{curve_parameter()} + filter_parameters() + std::vector{intervals_parameter()},
    .metrics = group_metrics(),
    .estimate =
        [](const Params& params) {
          timed_counts(filter_of(params), params.integer("intervals"));
          const Costs costs(params);
          return Estimate{0.05 + costs.repeats * (0.02 + 6 * costs.pairing_seconds), 64e6};
        },
    .run = measure_group,
});

}  // namespace
}  // namespace cryptosweep::bfe
