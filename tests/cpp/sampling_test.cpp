// How samples are taken, judged and summed up. Disturbance is made on purpose, and no test needs a quiet machine.

#include <gmp.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <numeric>
#include <thread>

#include "drivers/harness/run.hpp"
#include "drivers/harness/topology.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace harness;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void compute_for(double seconds) {
  for (const double end = thread_seconds() + seconds; thread_seconds() < end;) {
  }
}

std::vector<double> one_to(u64 count) {
  std::vector<double> values(count);
  std::iota(values.rbegin(), values.rend(), 1);
  return values;
}

/// A folder that lasts as long as the test.
class WithFolder : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  /// A probe whose host has seen a speed that no core has.
  Probe never_quiet() const {
    std::ofstream(folder / "probe") << 1e-9;
    return Probe(folder / "probe");
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / concat("sampling-", Prg::from_system().block(0).lo);
};
using Sampling = WithFolder;

TEST(MedianInterval, HasTheRanksOfTheBinomialTables) {
  EXPECT_EQ(median_interval(one_to(1)), std::nullopt);
  for (const auto& [count, low] : {std::pair(5, 1), {8, 1}, {9, 2}, {20, 6}, {100, 40}, {1000, 469}})
    EXPECT_EQ(median_interval(one_to(count)), (Interval{1.0 * low, count + 1.0 - low})) << count;
  EXPECT_EQ(median_interval({0, 0}), (Interval{0, 0}));
}

TEST(MedianInterval, HoldsTheTrueMedianAsOftenAsItSays) {
  constexpr u64 trials = 2000;
  for (const u64 count : {2, 3, 4, 5, 6, 30}) {
    u64 held = 0;
    for (u64 trial = 0; trial < trials; ++trial) {
      std::vector<double> values;
      for (u64 i = 0; i < count; ++i) {  // a sum of four uniform numbers is the logarithm, so the median is 1
        const std::vector<u64> parts = coins(count).uniform(trial * count + i, 4, 1001);
        values.push_back(std::exp(1e-4 * (std::reduce(parts.begin(), parts.end(), 0.0) - 2000)));
      }
      const Interval interval = median_interval(values).value_or(Interval{});
      held += interval[0] <= 1 && 1 <= interval[1] ? 1 : 0;
    }
    EXPECT_GT(held, trials * 92 / 100) << count;
    EXPECT_LT(held, trials * 99 / 100) << count;
  }
}

TEST(TimeSummary, IsSteadyJustIfMostSamplesWereQuietWhateverTheirValues) {
  const Probe probe;
  const Sample quiet{.cost = {.seconds = 100}, .first = 7, .retaken = 1, .evidence = {}};
  const Sample preempted{.cost = {.seconds = 1}, .evidence = {.is_disturbed = true}};
  const Sample by_a_worse_best{.cost = {.seconds = 1}, .evidence = {.probe = 1}};
  const TimeSummary mostly_quiet({quiet, preempted, quiet}, probe);
  EXPECT_TRUE(mostly_quiet.is_steady);
  EXPECT_EQ(mostly_quiet.retaken, 2U);
  EXPECT_EQ(mostly_quiet.first, 7);
  EXPECT_FALSE(TimeSummary({quiet, preempted}, probe).is_steady);
  EXPECT_FALSE(TimeSummary({quiet, by_a_worse_best, by_a_worse_best}, probe).is_steady);
  EXPECT_FALSE(TimeSummary({Sample(quiet) += preempted}, probe).is_steady);
}

TEST(Probe, ThePlainProductIsGmps) {
  const std::vector<u64> factors = coins(1).uniform(0, 64, ~u64{0});
  std::vector<u64> plain(64, 1);
  std::vector<u64> expected(64);
  cryptosweep_plain_product(plain.data(), factors.data(), &factors[32], 32);
  mpn_mul_n(expected.data(), factors.data(), &factors[32], 32);
  EXPECT_EQ(plain, expected);
}

TEST(SiblingProbe, TellsASiblingFromAnInterrupt) {
  std::vector<double> costs(24, 2.1);
  costs[3] = costs[4] = 40;
  EXPECT_FALSE(shows_sibling(costs, 2));
  std::fill_n(costs.begin(), 6, 3);
  EXPECT_TRUE(shows_sibling(costs, 2));
  EXPECT_FALSE(shows_sibling(costs, 2.5));
}

TEST(Backoff, TriesSeldomAfterManyFailuresAndAlwaysAfterASuccess) {
  Backoff backoff;
  const auto tries_in = [&](u64 failures) {
    u64 tries = 0;
    for (u64 i = 0; i < failures; ++i) {
      tries += backoff.is_due() ? 1 : 0;
      backoff.note(false);
    }
    return tries;
  };
  EXPECT_EQ(tries_in(16), 16U);
  EXPECT_EQ(tries_in(160), 10U);
  backoff.note(true);
  EXPECT_EQ(tries_in(16), 16U);
}

TEST_F(Sampling, TheBestProbeOutlivesAProcessButNotForEver) {
  Probe first(folder / "best");
  first.share();
  EXPECT_LE(Probe(folder / "best").best(), first.best() * 1.00001);

  Probe slow = never_quiet();
  EXPECT_FALSE(slow.is_quiet(slow.measure()));
  const auto written = std::chrono::file_clock::now() - std::chrono::minutes(5);
  std::filesystem::last_write_time(folder / "probe", written);
  slow.share();
  EXPECT_EQ(std::filesystem::last_write_time(folder / "probe"), written);
  std::filesystem::last_write_time(folder / "probe", written - std::chrono::hours(1));
  EXPECT_GT(Probe(folder / "probe").best(), 1e-7);

  std::ofstream(folder / "probe") << "rubbish";
  EXPECT_GT(Probe(folder / "probe").best(), 1e-7);
}

TEST_F(Sampling, ADisturbedSampleIsRetakenWithinTheSpareTime) {
  const Operation operation{"op", [] { compute_for(0.003); }};
  const Sample without_time = Sampler(never_quiet(), 0).take(operation, World::alone()).whole;
  EXPECT_TRUE(without_time.evidence.is_disturbed);
  EXPECT_EQ(without_time.retaken, 0U);
  const Sample with_time = Sampler(never_quiet(), 1e6).take(operation, World::alone()).whole;
  EXPECT_TRUE(with_time.evidence.is_disturbed);
  EXPECT_GE(with_time.retaken, 2U);
}

TEST_F(Sampling, AnOperationThatChangesSomethingIsCalledOnce) {
  u64 calls = 0;
  Sampler(never_quiet(), 1e6).take({.name = "op", .call = [&] { ++calls; }, .is_repeatable = false}, World::alone());
  EXPECT_EQ(calls, 1U);
}

TEST_F(Sampling, ANeighbourOnTheSameCoreIsNoticed) {
  cpu_set_t before;
  cpu_set_t one;
  sched_getaffinity(0, sizeof before, &before);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  const pid_t neighbour = fork();
  if (neighbour == 0) compute_for(60), _exit(0);
  const PreemptionWatch watch;
  compute_for(0.1);
  EXPECT_GT(watch.lost_share(), 0.2);
  kill(neighbour, SIGKILL);
  waitpid(neighbour, nullptr, 0);
  sched_setaffinity(0, sizeof before, &before);
}

TEST_F(Sampling, TheFirstCallIsReportedApart) {
  bool is_first = true;
  const auto slow_at_first = [&] { compute_for(std::exchange(is_first, false) ? 0.01 : 0.002); };
  const Sample sample = Sampler(Probe(), 1e6).take({"op", slow_at_first}, World::alone()).whole;
  EXPECT_GE(sample.first, 0.01);
  EXPECT_LT(sample.cost.cpu_seconds, 0.01);
}

TEST_F(Sampling, FreshMemoryIsKeptOutOfALongSample) {
  constexpr u64 bytes = 64 << 20;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  u64 calls = 0;
  const Operation touch{"op", [&] {
                          std::memset(memory, static_cast<int>(++calls), bytes);
                          compute_for(0.06);
                        }};
  EXPECT_GE(Sampler(Probe(), 1e6).take(touch, World::alone()).whole.retaken, 1U);

  madvise(memory, bytes, MADV_DONTNEED);
  calls = 0;
  EXPECT_TRUE(Sampler(Probe(), 0).take(touch, World::alone()).whole.evidence.is_disturbed);
  EXPECT_EQ(calls, 1U);
  munmap(memory, bytes);
}

TEST_F(Sampling, APartAndWorkOffTheClockAreToldApart) {
  Sampler sampler(Probe(), 0);
  const auto operation = [&] {
    sampler.part("half", [] { compute_for(0.004); }, 0.5);
    sampler.off_clock([] { compute_for(0.05); });
    compute_for(0.004);
  };
  const Samples samples = sampler.take({"op", operation}, World::alone());
  EXPECT_GE(samples.parts.at("half").cost.cpu_seconds, 0.002);
  EXPECT_LT(samples.parts.at("half").cost.seconds, samples.whole.cost.seconds / 2);
  EXPECT_GE(samples.whole.cost.cpu_seconds, 0.008);
  EXPECT_LT(samples.whole.cost.cpu_seconds, 0.05);
}

TEST_F(Sampling, AnEventIsCountedInLaterThreadsToo) {
  const EventCounter nanoseconds(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
  compute_for(0.001);
  if (nanoseconds.count() == 0) GTEST_SKIP() << "this kernel gives no performance events";
  std::thread([] { compute_for(0.05); }).join();
  EXPECT_GT(nanoseconds.count(), 0.04e9);
  EXPECT_EQ(EventCounter(PERF_TYPE_SOFTWARE, ~u64{0}).count(), 0);
}

TEST_F(Sampling, TheGovernorIsReadWhereThereIsOne) {
  std::filesystem::create_directories(folder / "system/cpu/cpu1/cpufreq");
  std::ofstream(folder / "system/cpu/cpu1/cpufreq/scaling_governor") << "powersave\n";
  EXPECT_EQ(Topology(folder).governor(1), "powersave");
  EXPECT_EQ(Topology(folder).governor(0), "");
}

/// Its samples are 1 but for the first two, which nine samples leave out of the interval.
void sample_two_outliers(Run& run, u64 number) {
  run.sample("encrypt", number == 0 ? 0.5 : 1 + (number == 1 ? 1 : 0));
  run.check("", "");
}

const Registration outliers(
    {.name = "outliers", .summary = "", .metrics = {{"encrypt", "s", ""}, {"once", "s", ""}}, .run = [](Run& run) {
       run.sample("once", 1);
       run.repeat([&](u64 number) { sample_two_outliers(run, number); });
     }});

const Registration own_loop({.name = "own-loop", .summary = "", .metrics = {{"encrypt", "s", ""}}, .run = [](Run& run) {
                               static u64 taken = 0;
                               for (u64 i = 0; i < run.repeats(); ++i) sample_two_outliers(run, taken++);
                             }});

u64 samples_of(const Request& request) { return Run::execute(request, World()).metrics.at("encrypt").samples.size(); }

TEST(Precision, SamplesUntilTheIntervalIsThatNarrowOrTheBudgetEnds) {
  EXPECT_EQ(samples_of({.experiment = "outliers"}), 5U);
  EXPECT_EQ(samples_of({.experiment = "outliers", .params = {{"precision", 0.02}}}), 9U);
  EXPECT_EQ(samples_of({.experiment = "outliers", .params = {{"precision", 0.02}, {"repeats", 12}}}), 12U);
  EXPECT_EQ(samples_of({.experiment = "outliers", .params = {{"precision", 0.02}}, .seconds = 0}), 5U);
  EXPECT_EQ(samples_of({.experiment = "own-loop", .params = {{"precision", 0.02}}}), 10U);
}

TEST(Turns, EndBetweenRepeats) {
  u64 turns = 0;
  EXPECT_EQ(samples_of({.experiment = "outliers", .end_turn = [&] { ++turns; }}), 5U);
  EXPECT_EQ(turns, 4U);
}

}  // namespace
}  // namespace cryptosweep::testing
