#include <flint/fmpz_factor.h>
#include <flint/nmod_poly.h>
#include <omp.h>

#include <algorithm>
#include <mutex>

#include "kernels/ring/buffer.hpp"
#include "kernels/ring/cpu_engine.hpp"
#include "kernels/ring/moduli.hpp"
#include "kernels/ring/naf_multiplier.hpp"
#include "tests/cpp/flint_ring.hpp"
#include "tests/cpp/support.hpp"
#include "tests/gpu/comparison.hpp"

namespace cryptosweep::testing {
namespace {

using namespace ring;

class RingBackend : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (!cpu_supports(GetParam())) GTEST_SKIP() << "this CPU lacks " << name_of(GetParam());
  }
};
INSTANTIATE_TEST_SUITE_P(, RingBackend, ::testing::Values(Backend::portable, Backend::avx2, Backend::avx512),
                         backend_name);

/// Every coefficient is `value`, or with `alternating` has its sign changed in turn.
Row constant_row(const CpuEngine& engine, u64 count, const u32* value, bool alternating = false) {
  const Ring& ring = engine.ring();
  Row row = engine.row(count);
  for (u64 i = 0; i < count * ring.words; ++i) std::fill_n(row.poly(0) + i * ring.n, ring.n, value[i % ring.words]);
  const Row negated = engine.sum(count, {{row, -1}});
  for (u64 i = 1; alternating && i < count * ring.poly_words(); i += 2) row.poly(0)[i] = negated.poly(0)[i];
  return row;
}

void expect_digit_product(const CpuEngine& engine, const Row& row, const Row& decomposed, Digits digits) {
  const FlintRing flint(engine.ring());
  const Row addend = engine.uniform(decomposed.count, coins(9), 0);
  const Row out = engine.row(decomposed.count);
  engine.multiplier({row}, digits)->multiply(decomposed, {{out, -1, {{addend, 5}}}});
  for (u64 j = 0; j < decomposed.count; ++j) {
    const std::vector<Poly> column = flint.digits_of(flint.read(decomposed, j), digits);
    Poly expected;
    for (u64 h = 0; h < digits.count; ++h) expected.add_product(flint.read(row, h), column[h]);
    fmpz_poly_neg(expected, expected);
    fmpz_poly_scalar_addmul_si(expected, flint.read(addend, j), 5);
    EXPECT_TRUE(flint.read(out, j) == flint.reduced(expected))
        << "n=" << engine.ring().n << " bits=" << engine.ring().bits << " digit bits=" << digits.bits << " column "
        << j;
  }
}

std::vector<Digits> kinds_of_digits(u32 bits, u32 widest) {
  return {{Digits::Kind::naf, 1, bits},
          {Digits::Kind::binary, 1, bits},
          Digits::balanced(2, bits),
          Digits::balanced(widest, bits)};
}

TEST_P(RingBackend, TheDigitMatrixProductIsFlints) {
  for (const Exactness exactness : {Exactness::checked, Exactness::proved, Exactness::modular})
    for (const auto& [n, bits] : {std::pair<u64, u32>{128, 132}, {128, 64}, {256, 63}, {512, 32}, {1024, 36}}) {
      const CpuEngine engine(ring_with(n, bits, ModulusKind::prime), GetParam(), exactness);
      for (const Digits digits : kinds_of_digits(bits, exactness == Exactness::modular ? 8 : 20))
        expect_digit_product(engine, engine.uniform(digits.count, coins(n), 0), engine.uniform(3, coins(n), 1), digits);
    }
}

TEST_P(RingBackend, TheProductIsFlintsAtEveryDimensionAndTheWidestModulus) {
  for (u64 n = 2048; n <= Ring::max_n; n *= 2) {
    const CpuEngine engine(ring_below(n, 40, 87), GetParam());
    expect_digit_product(engine, engine.uniform(4, coins(n), 0), engine.uniform(1, coins(n), 1),
                         Digits::balanced(10, 40));
  }
  const CpuEngine engine(ring_with(128, Ring::max_bits, ModulusKind::composite), GetParam());
  const Digits digits = Digits::balanced(24, Ring::max_bits);
  expect_digit_product(engine, engine.uniform(digits.count, coins(1), 0), engine.uniform(19, coins(1), 1), digits);
}

// These are as far from random as can be, so the quick limbs overflow and the product must notice.
TEST_P(RingBackend, TheProductIsExactForTheLargestCoefficients) {
  for (const Exactness exactness : {Exactness::checked, Exactness::proved, Exactness::modular})
    for (const u32 pattern : {0x55555555U, 0x7f7f7f7fU, 0x6db6db6dU, ~0U}) {
      const CpuEngine engine(ring_below(1024, 72, 93), GetParam(), exactness);
      const std::array<u32, 3> value{pattern, pattern, pattern & 0x3f};
      for (const Digits digits : kinds_of_digits(72, 8))
        for (const u32* largest : {value.data(), &engine.ring().half[0]})
          expect_digit_product(engine, constant_row(engine, digits.count, largest, pattern == ~0U),
                               constant_row(engine, 1, value.data()), digits);
    }
}

class NafProduct : public RingBackend {};
INSTANTIATE_TEST_SUITE_P(, NafProduct, ::testing::Values(Backend::avx2, Backend::avx512), backend_name);

/// For each polynomial made, the mean square of its lowest limb's distance from the integers.
std::vector<double> rounding_errors;
std::mutex rounding_errors_mutex;

bool recombine_and_note_error(const Ring& ring, const Recombination& job) {
  double squares = 0;
  for (u64 j = 0; job.limb_count > 0 && j < ring.n; ++j) squares += std::pow(std::remainder(job.limbs[j], 1), 2);
  const std::lock_guard lock(rounding_errors_mutex);
  rounding_errors.push_back(squares / ring.n);
  return cpu_kernels_portable.recombine(ring, job);
}

// The sizes give one to eight limbs in all, an odd and an even number of digits, and a top digit at a word's end.
// At 39, 78, 80 and 312 bits the limbs are less than 5% below the bound of max_limb_bits.
TEST_P(NafProduct, KeepsItsTypicalErrorAndAgreesWithItsTwin) {
  for (const auto& [n, bits, row_count] : {std::tuple<u64, u32, u64>{1024, 38, 1},
                                           {1024, 80, 1},
                                           {1024, 161, 1},
                                           {1024, 312, 1},
                                           {1024, 127, 2},
                                           {2048, 96, 1},
                                           {2048, 114, 2},
                                           {4096, 78, 2},
                                           {8192, 39, 2}}) {
    CpuKernels kernels = cpu_kernels_for(GetParam(), n);
    kernels.recombine = recombine_and_note_error;
    const CpuEngine engine(ring_with(n, bits, ModulusKind::prime), kernels);
    const Digits digits{Digits::Kind::naf, 1, bits};
    const u64 columns = n == 1024 ? 11 : 3;
    const Row decomposed = engine.uniform(columns, coins(n), 0);
    engine.combine(decomposed.slice(1, 1), {});
    std::vector<Row> rows;
    std::vector<Output> got, expected;
    for (u64 v = 0; v < row_count; ++v) {
      rows.push_back(engine.uniform(bits, coins(n), v + 1));
      for (auto* outputs : {&got, &expected}) outputs->push_back({engine.row(columns), -1, {{decomposed, 3}}});
    }
    const auto transform = NafTransform::beside(engine.transform());
    rounding_errors.clear();
    ASSERT_TRUE(NafMultiplier(engine, *transform, rows, digits).try_multiply(decomposed, got)) << bits;
    EXPECT_LT(16 * std::sqrt(std::ranges::max(rounding_errors)), 0.5) << bits;
    CpuEngine(engine.ring(), GetParam(), Exactness::proved).multiplier(rows, digits)->multiply(decomposed, expected);
    for (u64 v = 0; v < row_count; ++v)
      EXPECT_TRUE(engine.packed(got[v].out) == engine.packed(expected[v].out)) << bits;
  }
}

TEST_P(NafProduct, RefusesFactorsThatDoNotFit) {
  const CpuEngine engine(ring_below(1024, 80, 65), GetParam());
  const Row row = engine.uniform(81, coins(1), 0);
  for (const u32 count : {0, 81}) EXPECT_THROW(engine.multiplier({row}, {Digits::Kind::naf, 1, count}), BadInput);
  EXPECT_THROW(engine.multiplier({row.slice(0, 79)}, {Digits::Kind::naf, 1, 80}), BadInput);
  EXPECT_THROW(engine.multiplier({}, {Digits::Kind::naf, 1, 80}), BadInput);
}

TEST_P(NafProduct, NoticesLimbsThatAreTooWideForItsInputs) {
  const CpuEngine engine(ring_below(1024, 80, 65), GetParam());
  const Digits digits{Digits::Kind::naf, 1, 80};
  const std::array<u32, 3> value{0x55555555, 0x55555555, 0x1555};
  const Row row = constant_row(engine, digits.count, value.data());
  const auto transform = NafTransform::beside(engine.transform());
  EXPECT_FALSE(NafMultiplier(engine, *transform, {row}, digits).try_multiply(row.slice(0, 1), {{engine.row(1)}}));
  expect_digit_product(engine, row, row.slice(0, 1), digits);
}

TEST_P(RingBackend, DotProductsAndWeighedDigitsAreFlints) {
  for (const Exactness exactness : {Exactness::checked, Exactness::modular}) {
    const CpuEngine engine(ring_with(256, 77, ModulusKind::composite), GetParam(), exactness);
    const FlintRing flint(engine.ring());
    const Row a = engine.uniform(11, coins(1), 0);
    for (const Row& b : {engine.uniform(11, coins(1), 1), engine.gaussian(11, GaussianTable(100), coins(1), 2),
                         constant_row(engine, 11, engine.ring().half)}) {
      const Digits digits = Digits::balanced(6, 77);
      Poly dot;
      std::vector<Poly> weighed(digits.count);
      for (u64 j = 0; j < a.count; ++j) {
        dot.add_product(flint.read(a, j), flint.read(b, j));
        const std::vector<Poly> column = flint.digits_of(flint.read(a, j), digits);
        for (u64 h = 0; h < digits.count; ++h) weighed[h].add_product(flint.read(b, j), column[h]);
      }
      EXPECT_TRUE(flint.read(engine.dot(a, b), 0) == flint.reduced(dot));
      const Row out = engine.row(digits.count);
      engine.weigh_digits(b, a, digits, out);
      for (u64 h = 0; h < digits.count; ++h) EXPECT_TRUE(flint.read(out, h) == flint.reduced(weighed[h])) << h;
    }
  }
}

TEST_P(RingBackend, TheNttMultipliesAsFlintDoes) {
  for (u64 n = min_vector_n; n <= Ring::max_n; n *= 2) {
    const Ntt ntt(cpu_kernels_for(GetParam(), n), n);
    const auto memory = aligned_buffer<u32>(2 * n);
    const std::span a(memory.get(), n), b(memory.get() + n, n);
    std::ranges::copy(coins(n).uniform(0, 2 * n, ntt_prime), memory.get());
    a[0] = b[1] = ntt_prime - 1;
    nmod_poly_t x, y;
    nmod_poly_init(x, ntt_prime);
    nmod_poly_init(y, ntt_prime);
    for (u64 j = 0; j < n; ++j) nmod_poly_set_coeff_ui(x, j, a[j]), nmod_poly_set_coeff_ui(y, j, b[j]);
    nmod_poly_mul(x, x, y);
    ntt.forward(a);
    ntt.forward(b);
    for (u64 j = 0; j < n; ++j) a[j] = u64{a[j]} * b[j] % ntt_prime;
    ntt.inverse(a);
    for (u64 j = 0; j < n; ++j)
      ASSERT_EQ(a[j], (nmod_poly_get_coeff_ui(x, j) + ntt_prime - nmod_poly_get_coeff_ui(x, j + n)) % ntt_prime) << n;
    nmod_poly_clear(x);
    nmod_poly_clear(y);
  }
}

TEST_P(RingBackend, EveryCallAgreesWithThePortableBackendOnAnyThreads) {
  const int saved_threads = omp_get_max_threads();
  for (const int threads : {1, 3}) {
    omp_set_num_threads(threads);
    const auto make = [&](const Ring& ring) {
      return std::make_unique<CpuEngine>(ring, GetParam(), Exactness::proved);
    };
    for (const Ring& ring : {ring_below(128, 96, 17), ring_below(256, 20, (1 << 19) - 3)})
      EXPECT_EQ(engine_differences(make, ring), Differences());
  }
  omp_set_num_threads(saved_threads);
}

TEST(Ring, UniformCoefficientsCoverASmallModulusEvenly) {
  const std::array<u32, 1> q{131};  // just above a power of two, so half the draws are redrawn
  const CpuEngine engine(Ring(1024, q), Backend::portable);
  std::vector<double> counts(q[0]);
  for (const double y : engine.to_reals(engine.uniform(q[0], coins(1), 0))) ++counts.at(static_cast<u64>(y + 65));
  double chi_square = 0;
  for (const double count : counts) chi_square += (count - 1024) * (count - 1024) / 1024;
  EXPECT_NEAR(chi_square, 130, 5 * std::sqrt(2 * 130));
}

TEST(Ring, AModulusHasItsBitsAndIsMadeOfNttPrimes) {
  for (const u32 bits : {38, 60, 64, 132})
    for (const ModulusKind kind : {ModulusKind::prime, ModulusKind::composite}) {
      const Ring ring = ring_with(2048, bits, kind);
      const FlintRing flint(ring);
      EXPECT_EQ(fmpz_bits(flint.q), bits);
      fmpz_factor_t factors;
      fmpz_factor_init(factors);
      fmpz_factor(factors, flint.q);
      EXPECT_EQ(factors->num == 1, kind == ModulusKind::prime);
      for (slong i = 0; i < factors->num; ++i) EXPECT_EQ(fmpz_fdiv_ui(factors->p + i, 4096) * factors->exp[i], 1U);
      fmpz_factor_clear(factors);
    }
}

}  // namespace
}  // namespace cryptosweep::testing
