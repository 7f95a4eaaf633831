#pragma once

// What every group must satisfy: each fast method against plain doubling and adding.

#include <omp.h>

#include "kernels/groups/discrete_log.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {

/// `scalars` has at least a dozen, zero among them.
template <class G>
void expect_multiples_to_agree(const G& group, const typename G::Element& g,
                               const std::vector<typename G::Scalar>& scalars, u64 bits) {
  using namespace groups;
  FixedBase<G> prepared(group, g);
  prepared.prepare(bits, {100, 256});
  FixedBase<G> too_short(group, g);
  too_short.prepare(bits / 2, {100, 256});
  const auto cold = FixedBase<G>(group, g).times_each(scalars);
  for (u64 i = 0; i < scalars.size(); ++i) {
    const auto plain = reference_multiple(group, g, group.words_of(scalars[i]));
    for (const auto& fast :
         {cold[i], prepared.times(scalars[i]), too_short.times(scalars[i]), group.multiple(g, scalars[i])})
      EXPECT_TRUE(group.equal(fast, plain)) << i;
    std::vector<u8> bytes(group.bytes());
    group.encode(plain, bytes.data());
    EXPECT_TRUE(group.equal(group.decode(bytes.data()), plain));
  }

  for (const u64 terms : {1, 5, 150})
    for (const i64 bound : {i64{1}, i64{80}, i64{1} << 40}) {
      std::vector<typename G::Element> bases;
      std::vector<i64> factors;
      auto expected = group.zero();
      for (const u64 draw : coins(terms).uniform(0, terms, 2 * bound + 1)) {
        bases.push_back(cold[draw % cold.size()]);
        factors.push_back(static_cast<i64>(draw) - bound);
        group.add(expected, expected, short_multiple(group, bases.back(), factors.back()));
      }
      EXPECT_TRUE(group.equal(multi_scalar_mul_small(group, bases, factors), expected)) << terms << ' ' << bound;
      auto shifted = bases;
      add_short_multiples(group, shifted, g, factors);
      for (u64 i = 0; i < terms; ++i) {
        group.add(bases[i], bases[i], short_multiple(group, g, factors[i]));
        ASSERT_TRUE(group.equal(shifted[i], bases[i]));
      }
    }
}

template <class G>
void expect_logarithms(const G& group, const typename G::Element& g) {
  using namespace groups;
  constexpr i64 bound = 90'000;
  constexpr i64 radius = 56;  // of a table for 100
  const DiscreteLog<G> cold(group, g);
  DiscreteLog<G> small(group, g);
  small.prepare(100);
  DiscreteLog<G> fitting(group, g);
  fitting.prepare(bound);
  for (const DiscreteLog<G>& logarithm : {cold, small, fitting})
    for (const i64 sign : {1, -1}) {
      for (const i64 size :
           {i64{0}, i64{1}, i64{32}, i64{33}, radius, radius + 1, 2 * radius + 1, i64{2048}, i64{2049}, bound})
        EXPECT_EQ(logarithm.of(short_multiple(group, g, sign * size), bound), sign * size);
      EXPECT_THROW(logarithm.of(short_multiple(group, g, sign * (bound + 1)), bound), DecryptionFailed);
      EXPECT_THROW(logarithm.of(short_multiple(group, g, sign << 60), bound), DecryptionFailed);
      EXPECT_THROW(logarithm.of(short_multiple(group, g, sign), 0), DecryptionFailed);
    }
  const int saved_threads = omp_get_max_threads();
  omp_set_num_threads(3);
  for (const i64 z : std::array<i64, 4>{-300'000, 113 * 2000, 113 * 2001 + radius, 113 * 2002 - radius})
    EXPECT_EQ(small.of(short_multiple(group, g, z), 300'000), z);
  omp_set_num_threads(saved_threads);
  EXPECT_REFUSAL(BadInput, cold.of(g, max_discrete_log + 1), "at most 2^52");
}

}  // namespace cryptosweep::testing
