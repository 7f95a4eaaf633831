#include <map>

#include "kernels/bigint/facct.hpp"
#include "kernels/bigint/facct_trials.hpp"
#include "kernels/bigint/limb_rows.hpp"
#include "kernels/bigint/primes.hpp"
#include "kernels/groups/modular.hpp"
#include "kernels/groups/p256.hpp"
#include "tests/cpp/aes_support.hpp"
#include "tests/cpp/group_laws.hpp"

namespace cryptosweep::testing {
namespace {

using namespace bigint;

class IntegerBackend : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (!runs_on(GetParam())) GTEST_SKIP() << "this CPU lacks IFMA";
  }

  const Prg random_coins = coins(1);
  WordStream random{random_coins, 0};
};
INSTANTIATE_TEST_SUITE_P(, IntegerBackend, ::testing::Values(Backend::portable, Backend::avx512), backend_name);

TEST_P(IntegerBackend, MontgomeryProductsAreGmps) {
  for (const u64 bits : {5, 50, 64, 1024, 1246, 1247, 1536, 2048, 2078, 2079, 3072, 4096, 4158, 6144}) {
    const Integer top = Integer(1) << (bits - 1);
    for (const Integer& p : Integers{2 * top - 1, top + 1, top | random_bits(random, bits) | 1}) {
      const Montgomery ring(p, GetParam());
      Integers values = random_below(random, p, 6);
      values.insert(values.end(), {0, 1, p - 1, top - 1, p / 3});
      for (const Integer& a : values)
        for (const Integer& b : values) {
          Montgomery::Residue product = ring.residue_of(a);
          ring.multiply(product, product, ring.residue_of(b));
          ring.multiply(product, product, product);
          const Integer expected = a * b * a * b % p;
          ASSERT_TRUE(ring.integer_of(product) == expected) << bits;
          ASSERT_EQ(ring.fingerprint(product), ring.fingerprint(ring.residue_of(expected))) << bits;
          Montgomery::Residue shifted = ring.reduced(product);
          ring.twice(shifted);
          ASSERT_EQ(shifted, ring.reduced(ring.residue_of(2 * expected % p))) << bits;
          ring.halve(shifted);
          ASSERT_EQ(shifted, ring.reduced(product)) << bits;
        }
    }
  }
}

TEST_P(IntegerBackend, DotProductsAreGmps) {
  for (const u64 bits : {9, 52, 53, 104, 169, 249, 416})
    for (const u64 columns : {1, 256, 1001}) {
      const Integer q = largest_prime(bits);
      LimbRows rows(3, columns, q, GetParam());
      for (u64 row = 0; row < 2; ++row) rows.draw(row, random_coins, row);
      for (u64 j = 0; j < columns; ++j) rows.set(2, j, q - 1);
      const LimbRows turned = rows.transposed();
      for (const auto& [a, b] : {std::pair{0, 1}, {2, 2}}) {
        Integer expected = -5;
        for (u64 j = 0; j < columns; ++j) expected += rows.at(a, j) * turned.at(j, b);
        Integer sum = -5;
        rows.add_dot(sum, a, rows, b);
        EXPECT_TRUE(sum == expected) << bits << ' ' << columns;
      }
    }
}

TEST(LimbRows, DrawsStayBelowTheModulusAndCoverIt) {
  LimbRows rows(1, 13'000, 13, Backend::portable);
  rows.draw(0, coins(1), 0);
  std::vector<double> counts(13);
  for (u64 j = 0; j < 13'000; ++j) ++counts.at(rows.at(0, j).get_ui());
  for (const double count : counts) EXPECT_NEAR(count, 1000, 150);
}

TEST_P(IntegerBackend, ASafePrimeDependsOnItsCoinsAlone) {
  const int saved_threads = omp_get_max_threads();
  for (const u64 bits : {64, 300}) {
    omp_set_num_threads(3);
    const Integer p = random_safe_prime(bits, GetParam(), random_coins);
    omp_set_num_threads(1);
    EXPECT_TRUE(p == random_safe_prime(bits, Backend::portable, random_coins));
    EXPECT_TRUE(p >> (bits - 2) == 3);
    for (const Integer& each : Integers{p, p / 2}) EXPECT_NE(mpz_probab_prime_p(each.get_mpz_t(), 30), 0);
  }
  omp_set_num_threads(saved_threads);
}

TEST(Primes, TheStandardOnesAreSafeAndHaveTwoAsASquare) {
  for (const u64 bits : {2048, 3072}) {
    const Integer p = standard_safe_prime(bits);
    EXPECT_EQ(bit_length(p), bits);
    for (const Integer& each : Integers{p, p / 2}) EXPECT_NE(mpz_probab_prime_p(each.get_mpz_t(), 1), 0);
    EXPECT_EQ(mpz_ui_kronecker(2, p.get_mpz_t()), 1);
  }
}

template <class G>
void expect_laws(const G& group, WordStream& random) {
  Integers scalars = random_below(random, group.order(), 10);
  scalars.insert(scalars.end(), {0, 1, group.order() - 1});
  const auto h = group.multiple(group.generator(), scalars[0]);
  for (const auto& base : {group.generator(), h})
    expect_multiples_to_agree(group, base, scalars, bit_length(group.order()));
  const Integer logarithm = (scalars[1] + scalars[0] * scalars[2]) % group.order();
  EXPECT_TRUE(group.equal(group.multi_scalar_mul(std::vector{group.generator(), h}, std::span(scalars).subspan(1, 2)),
                          group.multiple(group.generator(), logarithm)));
  expect_logarithms(group, group.generator());
}

TEST_P(IntegerBackend, TheSquaresObeyTheGroupLaws) {
  expect_laws(groups::QuadraticResidues(random_safe_prime(300, GetParam(), random_coins), GetParam()), random);
  const groups::QuadraticResidues standard(standard_safe_prime(2048), GetParam());
  expect_logarithms(standard, standard.generator());
}

TEST(P256, ObeysTheGroupLaws) {
  const Prg random_coins = coins(1);
  WordStream random(random_coins, 0);
  expect_laws(groups::P256(), random);
}

TEST(Groups, WhatLiesOutsideIsRefused) {
  const groups::QuadraticResidues squares(standard_safe_prime(2048), Backend::portable);
  for (const Integer& x : Integers{0, squares.modulus() - 1, squares.modulus(), squares.modulus() + 1}) {
    std::vector<u8> bytes = bigint::bytes_of(x);
    bytes.resize(squares.bytes());
    EXPECT_THROW(squares.decode(bytes.data()), CorruptObject);
  }
  EXPECT_THROW(groups::Units(15 * 15, Backend::portable).decode(std::array<u8, 1>{10}.data()), CorruptObject);
  std::array<u8, 33> point{2};
  point[32] = 1;  // no point has x = 1
  EXPECT_THROW(groups::P256().decode(point.data()), CorruptObject);
  point[0] = 0;
  EXPECT_THROW(groups::P256().decode(point.data()), CorruptObject);
}

TEST(Facct, SmallWidthsHaveTheirExactProbabilities) {
  constexpr double draws = 400'000;
  for (const auto& [k, of_zero] : {std::pair{1, 0.46972}, {2, 0.23486}, {3, 0.15657}, {16, 0.029357}}) {
    std::vector<i64> drawn(draws);
    Facct(k).draw(drawn, coins(k), 0);
    std::map<i64, double> counts;
    for (const i64 z : drawn) ++counts[z];
    for (i64 z = -4 * k; z <= 4 * k; ++z) {
      const double expected = draws * of_zero * std::exp2(-static_cast<double>(z * z) / (k * k));
      EXPECT_NEAR(counts[z], expected, 5 * std::sqrt(expected) + 2) << k << ' ' << z;
    }
    EXPECT_TRUE(std::ranges::equal(Facct(k).draw(1000, coins(k), 0), std::span(drawn).first(1000), std::equal_to()));
  }
}

class FacctVectors : public OnAesRegisters {
 protected:
  /// What the vector kernel draws from one trial, which it is given in every lane.
  static std::optional<i64> drawn_from(u32 k, u128 for_x, Block for_y, Block for_the_rest) {
    std::vector<Block> random;
    for (u64 t = 0; t < FacctBatch::trials; ++t)
      random.insert(random.end(), {std::bit_cast<Block>(for_x), for_y, for_the_rest});
    std::vector<Block> next(FacctBatch::blocks);
    std::vector<i64> out(FacctBatch::trials);
    const Aes128 aes(backend(), {});
    const FacctBatch batch{facct_tables(), k, random.data(), next.data(), aes.round_keys(), 0, 0};
    if (facct_trials_for(backend())(batch, out.data()) == 0) return std::nullopt;
    EXPECT_EQ(out, std::vector(out.size(), out[0]));
    return out[0];
  }
};
INSTANTIATE_TEST_SUITE_P(, FacctVectors, register_widths, ::testing::PrintToStringParamName());

TEST_P(FacctVectors, DrawWhatThePortableSamplerDraws) {
  for (const u64 k : {1UL, 2UL, 3UL, 74466UL, 1UL << 31, (1UL << 32) - 1, 1UL << 32})
    for (const u64 count : {0, 1, 191, 192, 5000}) {
      std::vector<i64> fast(count), plain(count);
      Facct(k).draw(fast, Prg(backend(), {k, count}), 7);
      Facct(k).draw(plain, Prg(Backend::portable, {k, count}), 7);
      EXPECT_EQ(fast, plain) << k;
    }
}

TEST_P(FacctVectors, CountEveryTailToItsLastBitAndRefuseANegativeZero) {
  constexpr Block negative{~u64{0}, u64{1} << 63};
  for (i64 i = 0; const u128 tail : facct_tables().tails) {
    EXPECT_EQ(drawn_from(5, tail, {}, {}), 5 * i);
    EXPECT_EQ(drawn_from(5, tail - 1, {}, negative), -5 * ++i);
  }
  EXPECT_EQ(drawn_from(5, ~u128{0}, {}, negative), std::nullopt);
}

TEST_P(FacctVectors, AcceptToTheLastBitOfThePlainChance) {
  const auto& [tails, taylor] = facct_tables();
  for (u64 trial = 0; trial < 300; ++trial) {
    const u32 k = ~0U >> trial % 16;
    const u64 x = trial % FacctTables::max_x;
    const Block for_y = trial < 20 ? Block{~u64{0}, ~u64{0}} : coins(1).block(0, trial);
    const u64 y = scale_below(for_y, k);
    const double f = static_cast<double>(y) / k;
    const double exponent = f * (f + static_cast<double>(2 * x));
    double chance = 0;
    for (u64 term = FacctTables::terms; term-- > 0;) chance = chance * (exponent - std::floor(exponent)) + taylor[term];
    const u64 first_refused = static_cast<u64>(chance * 0x1p53) << 11;
    const u64 first_unused_flip = u64{1} << static_cast<u64>(exponent);
    EXPECT_EQ(drawn_from(k, tails[x], for_y, {first_refused - 1, first_unused_flip}), k * x + y);
    EXPECT_EQ(drawn_from(k, tails[x], for_y, {first_refused, 0}), std::nullopt);
    EXPECT_EQ(drawn_from(k, tails[x], for_y, {0, first_unused_flip / 2}).has_value(), exponent < 1);
  }
}

TEST(Facct, EveryWidthOfTable32HasItsMomentsAndUniformLowBits) {
  constexpr double draws = 40'000;
  for (u64 log2_k = 1; log2_k <= 1024; log2_k *= 2)
    for (const Integer& k : Integers{Integer(1) << log2_k, (Integer(3) << log2_k) + 1}) {
      std::array<double, 5> moments{};
      std::array<double, 16> lowest{};
      for (const Integer& z : Facct(k).draw(draws, coins(log2_k), 0)) {
        const double scaled = Integer((z << 40) / k).get_d() / 0x1p40 / Facct::unit_deviation;
        for (u64 power = 1; power < moments.size(); ++power) moments[power] += std::pow(scaled, power) / draws;
        ++lowest[mpz_fdiv_ui(z.get_mpz_t(), 16)];
      }
      // A standard normal's moments, and the variances of their estimates.
      for (const auto& [power, value, variance] : {std::tuple{1, 0, 1}, {2, 1, 2}, {3, 0, 15}, {4, 3, 96}})
        EXPECT_NEAR(moments[power], value, 5 * std::sqrt(variance / draws)) << log2_k;
      if (log2_k < 8) continue;
      for (const double count : lowest) EXPECT_NEAR(count, draws / 16, 5 * std::sqrt(draws / 16)) << log2_k;
    }
}

}  // namespace
}  // namespace cryptosweep::testing
