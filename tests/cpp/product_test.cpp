// The word-prime transforms, the long products on them, and the lanes of moduli, each against GMP or FLINT.

#include "kernels/bigint/prime_search.hpp"
#include "kernels/product/reducer.hpp"
#include "kernels/product/tree.hpp"
#include "kernels/ring/cpu_kernels.hpp"
#include "tests/cpp/support.hpp"

// After the others, because it defines `ulong` and `slong` as macros.
#include <flint/nmod.h>
#include <flint/nmod_poly.h>

namespace cryptosweep::testing {
namespace {

using bigint::Integer;
using bigint::Integers;
using product::Multiplier;
using ring::WordPrime;

class OnWords : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (!ring::cpu_supports(GetParam())) GTEST_SKIP() << "this CPU lacks " << name_of(GetParam());
  }

  Prg coins_ = coins(5);
  WordStream words_{coins_, 99};
};

std::vector<double> doubles_of(const std::vector<u64>& words) { return {words.begin(), words.end()}; }

std::vector<double> wrapped_product(const std::vector<u64>& a, const std::vector<u64>& b, u64 p, WordPrime::Wrap wrap) {
  nmod_t modulus;
  nmod_init(&modulus, p);
  std::vector<u64> whole(2 * a.size());
  _nmod_poly_mul(whole.data(), a.data(), std::ssize(a), b.data(), std::ssize(b), modulus);
  std::vector<u64> low(a.size());
  for (u64 i = 0; i < low.size(); ++i)
    low[i] = (wrap == WordPrime::Wrap::cyclic ? nmod_add : nmod_sub)(whole[i], whole[i + a.size()], modulus);
  return doubles_of(low);
}

TEST_P(OnWords, TransformsMultiplyAsFlintDoesAtEveryLength) {
  constexpr u64 order = 1 << 15;
  for (const u64 p : {ring::largest_transform_primes(50, order, 1)[0], ring::smallest_transform_primes(order, 1)[0]}) {
    const WordPrime prime(GetParam(), p, order);
    for (u64 n = WordPrime::min_length; n <= order / 2; n *= 2)
      for (const auto wrap : {WordPrime::Wrap::cyclic, WordPrime::Wrap::negacyclic})
        for (const bool is_extreme : {false, true}) {
          const auto a = is_extreme ? std::vector(n, p - 1) : coins_.uniform(n, n, p);
          auto b = is_extreme ? a : coins_.uniform(n + 1, n, p);
          std::vector<double> x = doubles_of(a), y = doubles_of(b);
          const u64 filled = is_extreme ? n : n / 5;
          std::fill(b.begin() + static_cast<i64>(filled), b.end(), 0);
          prime.forward(wrap, x);
          prime.forward(wrap, y, filled);
          prime.multiply(x.data(), y.data(), x);
          prime.inverse(wrap, x);
          prime.combine({{{x.data(), prime.centred(prime.inverse_of(n))}}}, x);
          ASSERT_EQ(x, wrapped_product(a, b, p, wrap)) << "p=" << p << " n=" << n;
        }
  }
}

TEST_P(OnWords, TransformsOfTheLargestResiduesKeepTheirBoundsAndAgreeWithThePortableBackend) {
  constexpr u64 order = 1 << 15;
  constexpr auto wrap = WordPrime::Wrap::negacyclic;
  for (const u64 p : {ring::largest_transform_primes(50, order, 1)[0], ring::smallest_transform_primes(order, 1)[0]}) {
    const WordPrime prime(GetParam(), p, order), plain(Backend::portable, p, order);
    for (u64 n = WordPrime::min_length; n <= order / 2; n *= 2)
      for (const bool is_forward : {true, false}) {
        std::vector<double> x;
        for (const u64 draw : coins_.uniform(n, n, 64))
          x.push_back((draw % 2 == 0 ? 1 : -1) * static_cast<double>(p - 1 - (draw >> 1)));
        std::vector<double> y = x;
        is_forward ? prime.forward(wrap, x) : prime.inverse(wrap, x);
        is_forward ? plain.forward(wrap, y) : plain.inverse(wrap, y);
        const auto limit = static_cast<double>(is_forward ? p : 2 * p);
        EXPECT_TRUE(std::ranges::all_of(x, [&](double each) { return std::abs(each) < limit; })) << p << ' ' << n;
        prime.combine({{{x.data(), 1}}}, x);
        plain.combine({{{y.data(), 1}}}, y);
        ASSERT_EQ(x, y) << p << ' ' << n;
      }
  }
}

TEST_P(OnWords, PackedTransformsAreThoseOfThePortableBackend) {
  constexpr u64 n = 4096;
  const u64 p = ring::largest_transform_primes(48, 2 * n, 1)[0];
  const auto packed = [&](Backend backend) {
    const WordPrime prime(backend, p, 2 * n);
    std::vector<double> x = doubles_of(coins_.uniform(0, n, p));
    prime.forward(WordPrime::Wrap::negacyclic, x);
    std::vector<u8> bytes(n * WordPrime::packed_bytes);
    prime.pack(x, bytes.data());
    return bytes;
  };
  std::vector<u8> bytes = packed(GetParam());
  EXPECT_EQ(bytes, packed(Backend::portable));

  const WordPrime prime(GetParam(), p, 2 * n);
  std::vector<double> x(n);
  for (u64 place = n - 8; place < n; ++place)
    for (const u64 value : {p, p - 1}) {
      std::memcpy(&bytes[place * WordPrime::packed_bytes], &value, WordPrime::packed_bytes);
      EXPECT_EQ(prime.unpack(bytes.data(), x), value < p);
      EXPECT_EQ(x[place], static_cast<double>(value));
      EXPECT_FALSE(prime.unpack(bytes.data(), x, 1));
    }
}

TEST_P(OnWords, ALongCombinationIsExact) {
  const WordPrime prime(GetParam(), ring::largest_transform_primes(50, 64, 1)[0], 64);
  constexpr u64 maximum = (u64{1} << 51) - 1;
  const std::vector<double> row(32, maximum);
  std::vector<ring::WeightedRow> terms;
  u64 expected = 0;
  for (const u64 weight : coins_.uniform(0, 200, prime.p())) {
    terms.push_back({row.data(), prime.centred(weight)});
    expected = (expected + prime.product_of(maximum, weight)) % prime.p();
  }
  std::vector<double> sum(32);
  prime.combine(terms, sum);
  EXPECT_EQ(sum, std::vector(32, static_cast<double>(expected)));
}

TEST_P(OnWords, SumsOfProductsAreThoseOfGmp) {
  for (u64 bits = 3000; bits < 700'000; bits += bits / 4)
    for (const u64 terms : {1, 7}) {
      const Multiplier multiplier(GetParam(), bits, terms);
      // All ones make every coefficient as large as it can be.
      for (const bool is_extreme : {false, true}) {
        const auto draw = [&](u64 size) {
          return is_extreme ? (Integer(1) << size) - 1 : bigint::random_bits(words_, size);
        };
        const u64 whole = multiplier.wrap_bits();
        Integers numbers;
        std::vector<Multiplier::Factor> factors;
        Integer expected;
        for (u64 t = 0; t < terms; ++t) {
          const u64 own = is_extreme ? whole / 2 : t * whole / 7;
          const Integer factor = draw(whole - own);
          expected += numbers.emplace_back(draw(own)) * factor;
          factors.push_back(multiplier.prepare(factor));
        }
        ASSERT_TRUE(multiplier.dot(numbers, factors) == expected) << bits << " bits, " << terms << " terms";
      }
    }
}

TEST_P(OnWords, RemaindersAreThoseOfGmp) {
  for (const u64 bits : {100, 9000, 12'000, 16'384 - 18, 90'001, 300'000})
    for (const Integer& modulus :
         Integers{(Integer(1) << bits) - 1, (Integer(1) << (bits - 1)) + 1, bigint::random_bits(words_, bits) | 1}) {
      const product::Reducer reducer(GetParam(), modulus);
      const u64 maximum = 2 * bigint::bit_length(modulus) + product::Reducer::spare_bits;
      for (const Integer& x : Integers{0, modulus - 1, modulus, modulus * modulus, modulus * modulus - 1,
                                       (Integer(1) << maximum) - 1, bigint::random_bits(words_, maximum)})
        ASSERT_TRUE(reducer.reduced(x) == x % modulus) << bits;
      EXPECT_REFUSAL(BadInput, reducer.reduced(Integer(1) << maximum), "too long");
    }
}

TEST_P(OnWords, TheTreeAgreesWithTheFlatCrt) {
  for (const u64 count : {1, 2, 3, 7, 8, 33, 150}) {
    Integers moduli;
    Integers values;
    Integer whole = 1;
    while (moduli.size() < count) {
      whole *= moduli.emplace_back(bigint::random_bits(words_, 900) | 1);
      values.push_back(moduli.size() % 3 == 0 ? moduli.back() - 1 : bigint::random_below(words_, moduli.back()));
    }
    const product::ProductTree tree(GetParam(), moduli);
    ASSERT_TRUE(tree.product() == whole);
    EXPECT_TRUE(tree.combine(values) == product::FlatCrt(moduli, whole).combine(values)) << count;
    const Integers residues = tree.cofactor_residues();
    for (u64 i = 0; i < count; ++i) ASSERT_TRUE(residues[i] == whole / moduli[i] % moduli[i]) << i << " of " << count;
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, OnWords, ::testing::Values(Backend::portable, Backend::avx2, Backend::avx512),
                         backend_name);

TEST(PrimeSearch, FindsPrimesWithinTheRange) {
  for (const u64 bits : {16, 80, 420}) {
    const Integer minimum = Integer(15) << (bits - 4);
    const bigint::PrimeSearch search(minimum, bits, bigint::fastest_backend());
    for (u64 stream = 0; stream < 20; ++stream) {
      const Integer prime = search.draw(coins(1), stream);
      EXPECT_TRUE(prime >= minimum && bigint::bit_length(prime) == bits &&
                  mpz_probab_prime_p(prime.get_mpz_t(), 25) != 0);
    }
  }
}

TEST(LaneModuli, AgreeWithGmpAtEveryNumberOfLimbs) {
  if (!bigint::runs_on(Backend::avx512)) GTEST_SKIP() << "this CPU lacks IFMA";
  const Prg random = coins(2);
  const std::vector<u64> streams = random.uniform(0, 40, 1000);
  for (u64 bits = 48; bits <= bigint::LaneModuli::max_bits; bits += bigint::limb_bits) {
    const auto prime = [&](Backend backend) {
      return bigint::PrimeSearch(Integer(1) << (bits - 1), bits, backend).draw(random, bits);
    };
    const Integers moduli{prime(Backend::avx512), (Integer(1) << bits) - 1, 561, (Integer(1) << (bits - 1)) + 1, 9};
    ASSERT_TRUE(moduli[0] == prime(Backend::portable)) << bits;
    const bigint::LaneModuli fast(moduli, Backend::avx512), plain(moduli, Backend::portable);
    EXPECT_EQ(fast.pass_fermat(), plain.pass_fermat()) << bits;
    EXPECT_EQ(fast.pass_fermat() & 0b10101, 0b00101U);  // 561 is a Carmichael number
    EXPECT_TRUE(fast.product_of_draws(random, streams, 3) == plain.product_of_draws(random, streams, 3)) << bits;
  }
}

}  // namespace
}  // namespace cryptosweep::testing
