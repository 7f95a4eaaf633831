#include "drivers/bfe/experiments/counts.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::bfe {
namespace {

u64 time_levels(u64 intervals) { return std::bit_width(intervals - 1); }

u64 levels_of(Filter filter, u64 intervals) {
  const u64 levels = time_levels(intervals) + std::bit_width(filter.bits - 1);
  require(levels <= 52, "a tree of ", levels, " levels has too many operations to count; the most is 52");
  return levels;
}

/// Formulas 4.7 to 4.9, for the top `depth` levels of a tree of l.
Counts tree_counts(u64 depth, u64 l) {
  const u64 nodes = (u64{2} << depth) - 1;
  Counts counts{{"g1_multiply", 5 * nodes / 2}, {"g1_add", 4 * nodes}, {"g1_double", 0}};
  for (u64 i = 1; i <= depth; ++i) {
    counts["g1_multiply"] += (l - i + 1) << i;
    counts["g1_add"] += (l + 1) << i;
    counts["g1_double"] += i << (i - 1);
  }
  return counts;
}

}  // namespace

std::map<std::string, Counts> basic_counts(Filter filter) {
  const auto [m, h] = filter;
  return {{"keygen", {{"g1_multiply", 1}, {"g2_multiply", m}}},
          {"encrypt", {{"g1_multiply", 2 * h + 1}, {"pairing", h}}},
          {"decrypt", {{"g1_multiply", 2 * h + 1}, {"pairing", h + 1}}},
          {"puncture", {}}};
}

std::map<std::string, Counts> timed_counts(Filter filter, u64 intervals) {
  const u64 h = filter.hashes;
  const u64 l = levels_of(filter, intervals);
  return {
      {"puncture_all_intervals", tree_counts(l, l)},
      {"encrypt",
       {{"g1_multiply", h}, {"g2_multiply", 2 * h}, {"g2_add", h * (l + 1)}, {"pairing", h}, {"g2_double", h * l / 2}}},
      {"decrypt", {{"pairing", 2}, {"gt_multiply", 1}}}};
}

std::map<std::string, double> lower_bounds(Filter filter, u64 intervals, const std::map<std::string, double>& seconds) {
  const auto priced = [&](const Counts& counts) {
    double sum = 0;
    for (const auto& [operation, count] : counts)  // a doubling is priced as an addition
      sum += static_cast<double>(count) *
             seconds.at(operation.ends_with("double") ? operation.substr(0, 3) + "add" : operation);
    return sum;
  };
  const auto basic = basic_counts(filter);
  const auto timed = timed_counts(filter, intervals);
  const auto trees = static_cast<double>(u64{1} << time_levels(intervals));
  return {{"bfe_keygen", priced(basic.at("keygen"))},
          {"bfe_encrypt", priced(basic.at("encrypt"))},
          {"bfe_decrypt", priced(basic.at("decrypt"))},
          {"tbbfe_puncture_interval_bloom", priced(timed.at("puncture_all_intervals")) / trees},
          {"tbbfe_puncture_interval_time",
           priced(tree_counts(time_levels(intervals), levels_of(filter, intervals))) / trees},
          {"tbbfe_encrypt", priced(timed.at("encrypt"))},
          {"tbbfe_decrypt", priced(timed.at("decrypt"))}};
}

}  // namespace cryptosweep::bfe
