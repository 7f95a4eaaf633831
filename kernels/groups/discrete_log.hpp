#pragma once

// The bounded discrete logarithm, by baby steps and giant steps, outwards from zero.

#include <array>
#include <cmath>
#include <memory>

#include "kernels/groups/baby_steps.hpp"
#include "kernels/groups/sums.hpp"
#include "kernels/groups/walk.hpp"

namespace cryptosweep::groups {

/// The largest bound. A search that fails takes about bound / 2^22 steps.
inline constexpr i64 max_discrete_log = i64{1} << 52;

/// Discrete logarithms to one base, whose order is far above max_discrete_log.
template <Group G>
class DiscreteLog {
  using Element = typename G::Element;

 public:
  DiscreteLog() = default;
  DiscreteLog(const G& group, Element base) : group_(group), base_(std::move(base)) {}

  /// Builds a table that suits `bound` and serves every later search, with any bound.
  void prepare(i64 bound);

  /// The z with z * base = y and |z| <= bound. Throws DecryptionFailed if there is none.
  /// Without a table it grows one together with its stride, in about 4 sqrt|z| steps.
  i64 of(const Element& y, i64 bound) const;

 private:
  static constexpr i64 max_radius = 1 << 22;
  static constexpr u64 max_batch = 256;

  /// Covers the multiples from -radius to radius: with the negation map, in half the entries.
  struct Table {
    i64 radius = -1;
    bool grows_fast = false;
    BabySteps steps;
    std::array<Element, 2> giant_steps;  ///< towards z > 0, and towards z < 0
  };

  /// Without the negation map the steps go 0, 1, -1, 2, -2, ...
  static i64 multiple_at(u64 number) {
    const auto signed_number = static_cast<i64>(number);
    return G::negation_is_free ? signed_number : number % 2 == 1 ? signed_number / 2 + 1 : -signed_number / 2;
  }

  void grow(Table& table, i64 radius) const {
    const i64 first = table.radius + 1;
    std::vector<Walk<G>> walks{{group_, short_multiple(group_, base_, first), base_}};
    if (!G::negation_is_free) walks.emplace_back(group_, short_multiple(group_, base_, -first), group_.negated(base_));
    table.steps.reserve(walks.size() * (radius + 1));
    std::array<std::array<u64, max_batch>, 2> fingerprints;
    for (i64 j = first; j <= radius; j += max_batch) {
      const u64 count = std::min<u64>(max_batch, radius + 1 - j);
      for (u64 w = 0; w < walks.size(); ++w) {
        walks[w].next(std::span(fingerprints[w]).first(count));
        for (u64 i = 0; i < count; ++i) table.steps.prefetch(fingerprints[w][i]);
      }
      for (u64 i = 0; i < count; ++i)
        for (u64 w = 0; w < (j + i == 0 ? 1 : walks.size()); ++w) table.steps.add(fingerprints[w][i]);
    }
    table.radius = radius;
    const Element giant = short_multiple(group_, base_, 2 * radius + 1);
    table.giant_steps = {group_.negated(giant), giant};
    table.grows_fast = walks[0].is_fast();
  }

  /// Covers at least the z with from <= |z| <= to. The threads take the giant steps in turn.
  std::optional<i64> search(const Table& table, const Element& y, i64 from, i64 to) const {
    const i64 stride = 2 * table.radius + 1;
    const i64 first = (from + table.radius) / stride;
    const i64 steps = (to + table.radius) / stride - first + 1;
    const auto threads = static_cast<i64>(steps < 1024 ? 1 : available_threads());
    const auto after = [&](u64 side, i64 giant_steps) {
      Element rest = short_multiple(group_, table.giant_steps[side], giant_steps);
      group_.add(rest, rest, y);
      return rest;
    };
    constexpr i64 not_found = INT64_MIN;
    std::atomic<i64> found = not_found;
    parallel_for(threads, [&](u64 thread) {
      const i64 own_first = first + static_cast<i64>(thread);
      std::vector<Walk<G>> walks;
      for (u64 side = 0; side < 2; ++side)
        walks.emplace_back(group_, after(side, own_first), short_multiple(group_, table.giant_steps[side], threads));
      std::array<u64, max_batch> fingerprints;
      for (i64 done = 0, own = (steps - static_cast<i64>(thread) + threads - 1) / threads;
           done < own && found == not_found;) {
        const i64 count = std::min({own - done, done / 4 + 8, i64{max_batch}});
        for (u64 side = 0; side < 2; ++side) {
          walks[side].next(std::span(fingerprints).first(count));
          for (i64 i = 0; i < count; ++i) table.steps.prefetch(fingerprints[i]);
          for (i64 i = 0; i < count; ++i)
            table.steps.find(fingerprints[i], [&](u64 number) {
              const i64 taken = own_first + (done + i) * threads;
              const i64 centre = (side == 0 ? stride : -stride) * taken;
              const Element rest = after(side, taken);
              const Element baby = short_multiple(group_, base_, multiple_at(number));
              if (group_.equal(rest, baby))
                found = centre + multiple_at(number);
              else if (G::negation_is_free && group_.equal(rest, group_.negated(baby)))
                found = centre - multiple_at(number);
            });
        }
        done += count;
      }
    });
    return found == not_found ? std::nullopt : std::optional<i64>(found);
  }

  G group_;
  Element base_;
  std::shared_ptr<const Table> table_;
};

// Outside the class, because `extern template` does not hold back an inline function.
template <Group G>
void DiscreteLog<G>::prepare(i64 bound) {
  const double root = std::sqrt(static_cast<double>(bound));
  auto table = std::make_shared<Table>();
  grow(*table, static_cast<i64>(std::min({4 * root + 16, std::max(root / 2, 0x1p20), double{max_radius}})));
  table_ = std::move(table);
}

template <Group G>
i64 DiscreteLog<G>::of(const Element& y, i64 bound) const {
  require(bound >= 0 && bound <= max_discrete_log, "a logarithm's bound is at most 2^52");
  std::optional<i64> z;
  if (table_) {
    z = search(*table_, y, 0, bound);
  } else {
    Table table;
    const auto first_radius = std::clamp<i64>(static_cast<i64>(std::sqrt(bound)) / 16, 32, 512);
    for (i64 radius = first_radius, covered = -1; !z && covered < bound; radius *= 2) {
      grow(table, std::min(radius, max_radius));
      const i64 to = radius >= max_radius ? bound : std::min(bound, radius * radius * (table.grows_fast ? 1 : 4) / 2);
      z = search(table, y, std::exchange(covered, to) + 1, to);
    }
  }
  require<DecryptionFailed>(z && std::abs(*z) <= bound, "there is no result within the bound of ", bound);
  return *z;
}

}  // namespace cryptosweep::groups
