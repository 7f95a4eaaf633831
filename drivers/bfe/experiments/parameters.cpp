#include "drivers/bfe/experiments/counts.hpp"
#include "drivers/bfe/experiments/description.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

/// Every cell of the two tables, by its metric.
std::map<std::string, u64> all_counts(Filter filter, u64 intervals) {
  std::map<std::string, u64> all;
  const auto add = [&](const char* scheme, std::map<std::string, Counts> steps,
                       const std::vector<std::string>& operations) {
    for (auto& [step, counts] : steps)
      for (const std::string& operation : operations)
        all[concat(scheme, "_", step, "_", operation)] = counts[operation];
  };
  add("bfe", basic_counts(filter), {"g1_multiply", "g2_multiply", "pairing", "gt_exponentiate"});
  add("tbbfe", timed_counts(filter, intervals),
      {"g1_multiply", "g2_multiply", "g1_add", "g2_add", "pairing", "gt_multiply", "g1_double", "g2_double"});
  return all;
}

std::vector<Metric> metrics() {
  std::vector<Metric> all{{"filter_bits", "count", "m"}, {"hashes", "count", "h"}, {"punctures", "count", "n"}};
  for (const auto& [name, count] : all_counts({2, 1}, 1)) all.push_back({name, "count", "by the thesis's formula"});
  return all;
}

void compute(Run& run) {
  const Filter filter = filter_of(run.params());
  run.computed("filter_bits", filter.bits);
  run.computed("hashes", filter.hashes);
  run.computed("punctures", punctures_of(run.params()));
  for (const auto& [name, count] : all_counts(filter, run.params().integer("intervals"))) run.computed(name, count);
}

const Registration parameters({
    .name = "bfe-parameters",
    .summary = "A Bloom filter's size, and the group operations that the thesis counts for its own program",
    .is_scheme = false,
    .parameters = filter_parameters() + std::vector{intervals_parameter()},
    .metrics = metrics(),
    .estimate =
        [](const Params& params) {
          timed_counts(filter_of(params), params.integer("intervals"));
          return Estimate{};
        },
    .run = compute,
});

}  // namespace
}  // namespace cryptosweep::bfe
