#pragma once

// What every group with lanes must satisfy: each batch, with each arithmetic, against single multiples.

#include "kernels/groups/fixed_base.hpp"
#include "tests/cpp/lane_support.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {

/// Nine points, among them zero, equal and opposite ones, and some that are not normalized.
template <class G>
auto awkward_points(const G& group, const typename G::Element& g, const typename G::Scalar& k) {
  const auto p = group.multiple(g, k);
  auto doubled = p;
  group.twice(doubled, p);
  return std::vector{g, p, p, group.negated(p), group.zero(), doubled, group.negated(g), g, doubled};
}

template <class G>
void expect_normalized(const G& group, const std::vector<typename G::Element>& found,
                       std::vector<typename G::Element> expected) {
  group.normalize(expected);
  ASSERT_EQ(found.size(), expected.size());
  for (u64 i = 0; i < found.size(); ++i) {
    ASSERT_TRUE(group.equal(found[i], expected[i])) << i;
    ASSERT_EQ(group.fingerprint(found[i]), group.fingerprint(expected[i])) << i;
  }
}

/// The items again and again, `count` in all.
template <class T>
std::vector<T> cycled(const std::vector<T>& items, u64 count) {
  std::vector<T> all;
  for (u64 i = 0; i < count; ++i) all.push_back(items[i % items.size()]);
  return all;
}

template <class G>
void expect_short_batches_to_agree(const G& group, const std::vector<typename G::Element>& points) {
  using Elements = std::vector<typename G::Element>;
  constexpr u64 count = 130;  // enough for affine running sums
  const Elements column = cycled(points, count);
  std::vector<i64> matrix(3 * count, 1);  // the first row has one bucket, and the second has none
  std::fill_n(&matrix[count], count, 0);
  for (u64 i = 0; const u64 draw : coins(2).uniform(0, count, 129))
    matrix[2 * count + i++] = static_cast<i64>(draw) - 64;
  const std::span factors = std::span(matrix).last(count);
  Elements sums(3, group.zero());
  Elements shifted = column;
  for (u64 i = 0; i < matrix.size(); ++i)
    group.add(sums[i / count], sums[i / count], groups::short_multiple(group, column[i % count], matrix[i]));
  for (u64 i = 0; i < count; ++i)
    group.add(shifted[i], shifted[i], groups::short_multiple(group, points[1], factors[i]));

  std::vector<i64> extremes(count);
  extremes[1] = INT64_MIN;
  extremes[2] = INT64_MAX;
  with_each_arithmetic([&] {
    expect_normalized(group, groups::matrix_times(group, matrix, column), sums);
    EXPECT_TRUE(group.equal(groups::multi_scalar_mul_small(group, column, extremes), points[3]));
    Elements found = column;
    groups::add_short_multiples(group, found, points[1], factors);
    group.normalize(found);
    expect_normalized(group, found, shifted);
  });
}

/// There are nine scalars: edge cases, among them 0 first and a small one, and last a random one.
template <class G>
void expect_batches_to_agree(const G& group, const typename G::Element& g, const std::vector<typename G::Scalar>& ks,
                             u64 bits) {
  using Elements = std::vector<typename G::Element>;
  const Elements points = awkward_points(group, g, ks.back());
  Elements of_g;
  Elements by_last;
  auto sum = group.zero();
  for (u64 i = 0; i < points.size(); ++i) {
    of_g.push_back(group.multiple(g, ks[i]));
    by_last.push_back(group.multiple(points[i], ks.back()));
    group.add(sum, sum, group.multiple(points[i], ks[i]));
  }
  for (u64 i = 0; i < 3; ++i) group.twice(sum, sum);

  with_each_arithmetic([&] {
    auto bases = groups::bases_of(group, points);
    expect_normalized(group, groups::each_times(group, bases, ks.back()), by_last);
    expect_normalized(group, groups::each_times(group, bases, ks.front()), Elements(points.size(), group.zero()));
    for (const u64 count : {4, 36})
      expect_normalized(group, bases[0].times_each(cycled(ks, count)), cycled(of_g, count));
    EXPECT_TRUE(bases[0].times_each({}).empty());
    EXPECT_TRUE(group.equal(group.multi_scalar_mul(cycled(points, 72), cycled(ks, 72)), sum));

    groups::FixedBase<G>::prepare_each(bases, bits, {.uses = 1000, .max_entries = 128});
    ASSERT_TRUE(bases[1].is_prepared());
    expect_normalized(group, groups::each_times(group, bases, ks.back()), by_last);
    expect_normalized(group, bases[0].times_each(ks), of_g);
    for (const u64 i : {0, 2, 8}) EXPECT_TRUE(group.equal(bases[0].times(ks[i]), of_g[i])) << i;
    bases[0].prepare(bits / 2, {.uses = 1000, .max_entries = 16});  // too short, and unlike the others
    expect_normalized(group, groups::each_times(group, std::span(bases).first(2), ks.back()), cycled(by_last, 2));
  });
  // So many terms take Pippenger's method.
  for (u64 i = 0; i < 3; ++i) group.twice(sum, sum);
  EXPECT_TRUE(group.equal(group.multi_scalar_mul(cycled(points, 576), cycled(ks, 576)), sum));
  expect_short_batches_to_agree(group, points);
}

}  // namespace cryptosweep::testing
