// Statistical tests, on fixed seeds. Each statistic is a standard normal for a correct sampler.

#include <omp.h>

#include <cmath>
#include <map>
#include <numeric>

#include "drivers/kpabe/schemes/trapdoor.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace kpabe;
using Matrix = std::vector<std::vector<double>>;

/// Pearson's statistic against D(centre, deviation), over the values that are expected ten times.
double misfit(const std::function<double()>& draw, double centre, double deviation) {
  constexpr double draws = 200'000;
  std::map<i64, double> counts;
  for (u64 i = 0; i < draws; ++i) ++counts[static_cast<i64>(draw())];
  double chi_square = 0;
  double cells = 0;
  for (auto x = static_cast<i64>(centre - 6 * deviation); static_cast<double>(x) < centre + 6 * deviation; ++x) {
    const double distance = (static_cast<double>(x) - centre) / deviation;
    const double expected = draws * std::exp(-distance * distance / 2) / (deviation * std::sqrt(2 * M_PI));
    if (expected < 10) continue;
    chi_square += std::pow(counts[x] - expected, 2) / expected;
    ++cells;
  }
  return (chi_square - cells) / std::sqrt(2 * cells);
}

TEST(Gaussian, DrawsFollowTheDiscreteDistribution) {
  const Prg random = coins(1);
  GaussianStream stream(random, 0);
  const double r = GaussianStream::smoothing;
  for (const double centre : {0.0, 0.5, -17.3}) {
    EXPECT_LT(misfit([&] { return stream.near(centre); }, centre, r), 5);
    for (const double t : {r, 2.0, 30.0}) EXPECT_LT(misfit([&] { return stream.integer(centre, t); }, centre, t), 5);
  }
  for (const double t : {sigma, 53.0}) {
    const GaussianTable table(t);
    u64 index = 0;
    const auto draw = [&] {
      return GaussianTable::draw(table.columns().data(), table.index_bits(), random.block(1, index++).lo);
    };
    EXPECT_LT(misfit(draw, 0, t), 5);
  }
  EXPECT_GT(misfit([&] { return std::round(r * stream.normal()); }, 0, r), 5) << "a rounded normal must not pass";
}

TEST(Gadget, SamplesSolveTheEquationAndAreSpherical) {
  constexpr u64 samples = 20'000;
  // Primes, a composite, b^k and b^(k-1) + 1.
  for (const auto& [q, base, k] :
       {std::array<i64, 3>{12289, 2, 14}, {12289, 16, 4}, {97 * 193, 4, 8}, {4096, 16, 3}, {257, 16, 3}}) {
    const auto digits_of = [&, base = base, k = k](i64 number) {
      std::vector<double> digits;
      for (i64 i = 0; i < k; ++i, number /= base)
        digits.push_back(static_cast<double>(i + 1 < k ? number % base : number));
      return digits;
    };
    const GadgetSampler sampler(static_cast<double>(base), digits_of(q));
    const Prg random = coins(q);
    GaussianStream stream(random, 0);
    const double variance = std::pow(static_cast<double>(base + 1) * GaussianStream::smoothing, 2);
    std::vector<double> z(k);
    Matrix moments(k, z);
    for (u64 i = 0; i < samples; ++i) {
      sampler.sample(digits_of(q - 100), stream, z);
      i64 sum = 0;
      for (i64 h = k; h-- > 0;) sum = sum * base + static_cast<i64>(z[h]);
      ASSERT_EQ((sum + 100) % q, 0);
      for (i64 a = 0; a < k; ++a)
        for (i64 b = 0; b < k; ++b) moments[a][b] += z[a] * z[b] / variance / samples;
    }
    for (i64 a = 0; a < k; ++a)
      for (i64 b = 0; b < k; ++b)
        EXPECT_NEAR(moments[a][b], a == b, 5.5 * std::sqrt((a == b ? 2.0 : 1.0) / samples)) << q;
  }
}

/// One toy trapdoor, and the statistics that show whether preimages give it away.
class Sphericity : public ::testing::Test {
 protected:
  static constexpr u64 n = 16, k = 4, top = 2 * n, bottom = k * n, samples = 40'000;

  struct Statistics {
    double top_length, bottom_length, along_trapdoor, top_shape, worst_covariance;
  };

  void TearDown() override { omp_set_num_threads(saved_threads_); }
  void SetUp() override {
    omp_set_num_threads(1);  // waking a thread takes longer than a toy sample
    for (u64 row = 0; row < 2; ++row) {
      const std::vector<double> entries = engine_.to_reals(row == 0 ? trapdoor_.rho : trapdoor_.upsilon);
      for (u64 i = 0; i < n; ++i)
        for (u64 j = 0; j < bottom; ++j)
          t_[row * n + i][j] = (i < j % n ? -1 : 1) * entries[j / n * n + (n + i - j % n) % n];
    }
    for (u64 a = 0; a < top; ++a)
      for (u64 b = 0; b < top; ++b)
        for (u64 j = 0; j < bottom; ++j) gram_[a][b] += t_[a][j] * t_[b][j];
  }

  /// Barely enough for this trapdoor, where small faults show.
  double tight_deviation() const {
    std::vector<double> v(top, 1);
    double eigenvalue = 0;
    for (u64 step = 0; step < 2000; ++step) {
      std::vector<double> next;
      for (const auto& row : gram_) next.push_back(std::inner_product(row.begin(), row.end(), v.begin(), 0.0));
      eigenvalue = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
      for (u64 a = 0; a < top; ++a) v[a] = next[a] / eigenvalue;
    }
    return 1.05 * sizes_.gadget_deviation() * std::sqrt(1 + eigenvalue);
  }

  /// `spoil` may change each perturbation.
  Statistics statistics(double s, const std::function<void(Integers&, const Prg&)>& spoil = nullptr) const {
    const PreimageSampler sampler(engine_, sizes_, trapdoor_, s);
    EXPECT_TRUE(sampler.hides_trapdoor());
    const ring::Row a_row = public_row(engine_, sizes_, engine_.uniform(1, coins(2), 0), trapdoor_);
    const ring::Row target = engine_.uniform(1, coins(2), 1);
    Matrix covariance(top + bottom, std::vector<double>(top + bottom));
    for (u64 i = 0; i < samples; ++i) {
      Integers p = sampler.perturbation(coins(3).derive("p", i));
      if (spoil) spoil(p, coins(3).derive("spoil", i));
      const Integers alpha = sampler.preimage(a_row, target, p, coins(3).derive("z", i));
      if (i < 20) {
        EXPECT_EQ(engine_.to_reals(engine_.dot(a_row, engine_.from_integers(alpha))), engine_.to_reals(target));
      }
      for (u64 a = 0; a < alpha.size(); ++a) {
        const double scaled = alpha[a] / (s * s * samples);
        for (u64 b = a; b < alpha.size(); ++b) covariance[a][b] += scaled * alpha[b];
      }
    }
    return statistics_of(covariance);
  }

  const Sizes sizes_{n, 14, 4};
  const ring::CpuEngine engine_{ring::Ring(n, std::array<u32, 1>{12289}), Backend::portable};
  const Trapdoor trapdoor_{engine_.gaussian(k, GaussianTable(sigma), coins(1), 0),
                           engine_.gaussian(k, GaussianTable(sigma), coins(1), 1)};

 private:
  /// From the upper half of the sample covariance of alpha / s.
  Statistics statistics_of(const Matrix& covariance) const {
    Statistics z{};
    double mean_diagonal = 0, t_norm = 0, w_norm = 0;
    for (u64 a = 0; a < top; ++a) mean_diagonal += gram_[a][a] / top;
    for (u64 a = 0; a < top + bottom; ++a)
      for (u64 b = a; b < top + bottom; ++b) {
        const double excess = (covariance[a][b] - (a == b ? 1 : 0)) * std::sqrt(samples);
        z.worst_covariance = std::max(z.worst_covariance, std::abs(excess) / std::sqrt(a == b ? 2 : 1));
        if (a == b) (a < top ? z.top_length : z.bottom_length) += excess / std::sqrt(2 * (a < top ? top : bottom));
        if (b < top) {
          const double w = gram_[a][b] - (a == b ? mean_diagonal : 0);
          z.top_shape += (a == b ? 1 : 2) * w * excess;
          w_norm += (a == b ? 1 : 2) * w * w;
        } else if (a < top) {
          z.along_trapdoor += t_[a][b - top] * excess;
          t_norm += t_[a][b - top] * t_[a][b - top];
        }
      }
    z.along_trapdoor /= std::sqrt(t_norm);
    z.top_shape /= std::sqrt(2 * w_norm);
    return z;
  }

  const int saved_threads_ = omp_get_max_threads();
  Matrix t_ = Matrix(top, std::vector<double>(bottom));
  Matrix gram_ = Matrix(top, std::vector<double>(top));
};

TEST_F(Sphericity, PreimagesHideTheTrapdoor) {
  for (const double s : {sizes_.key_deviation(), tight_deviation()}) {
    const Statistics z = statistics(s);
    for (const double each : {z.top_length, z.bottom_length, z.along_trapdoor, z.top_shape}) EXPECT_NEAR(each, 0, 5);
    EXPECT_LT(z.worst_covariance, 5.5);
  }
}

TEST_F(Sphericity, RejectsASamplerWithoutPerturbation) {
  const Statistics z = statistics(tight_deviation(), [](Integers& p, const Prg&) { std::ranges::fill(p, 0); });
  EXPECT_LT(z.top_length, -100);
  EXPECT_GT(z.along_trapdoor, 5);
  EXPECT_GT(z.top_shape, 50);
}

TEST_F(Sphericity, RejectsAPerturbationWhoseTopIgnoresItsBottom) {
  const double s = tight_deviation();
  const double deviation = std::sqrt(s * s - std::pow(sizes_.gadget_deviation(), 2));
  const Statistics z = statistics(s, [&](Integers& p, const Prg& fresh) {
    std::ranges::copy(wide_gaussian(n, k, deviation, fresh), p.begin() + top);
  });
  EXPECT_NEAR(z.top_length, 0, 5);
  EXPECT_GT(z.along_trapdoor, 5);
}

TEST_F(Sphericity, ADeviationTooNarrowForTheTrapdoorIsNoticed) {
  EXPECT_FALSE(PreimageSampler(engine_, sizes_, trapdoor_, 0.9 * tight_deviation()).hides_trapdoor());
}

}  // namespace
}  // namespace cryptosweep::testing
