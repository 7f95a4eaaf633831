// How ranks share out their cores, on made-up machines.

#include "drivers/harness/placement.hpp"

#include <unistd.h>

#include <fstream>

#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace harness;
using Shares = std::vector<std::vector<int>>;
using Words = std::vector<std::string>;

class Placement : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text << "\n";
  }

  /// `facts` has a list for each of a CPU's files, with an item for each CPU.
  Topology machine(const std::map<std::string, Words>& facts) const {
    for (const auto& [name, values] : facts) {
      write("system/cpu/online", concat("0,1-", values.size() - 1));
      for (u64 cpu = 0; cpu < values.size(); ++cpu) write(concat("system/cpu/cpu", cpu, "/", name), values[cpu]);
    }
    return Topology(folder);
  }

  Words kinds(const std::string& file, const Words& values) const {
    const Topology topology = machine({{file, values}});
    Words found;
    for (u64 cpu = 0; cpu < values.size(); ++cpu) found.push_back(topology.kind(static_cast<int>(cpu)));
    return found;
  }

  /// Six cores that alternate between the sockets, with CPUs n and n + 6 on one core.
  Topology two_sockets() const {
    Words siblings;
    Words sockets;
    for (int cpu = 0; cpu < 12; ++cpu) {
      siblings.push_back(concat(cpu % 6, ",", cpu % 6 + 6));
      sockets.push_back(concat(cpu % 2));
    }
    return machine({{"topology/thread_siblings_list", siblings}, {"topology/physical_package_id", sockets}});
  }

  const std::filesystem::path folder = std::filesystem::temp_directory_path() / concat("placement-", getpid());
  const RankMask whole_node{"a", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}};
};

TEST_F(Placement, TellsTheKindsOfCoreApart) {
  const std::string frequency = "cpufreq/cpuinfo_max_freq";
  EXPECT_EQ(kinds(frequency, {"3500", "4000", "3500"}), Words(3));
  EXPECT_EQ(kinds(frequency, {"3300", "5100", "3300"}), (Words{"slow", "fast", "slow"}));
  EXPECT_EQ(kinds("cpu_capacity", {"280", "720", "1024", "997"}), (Words{"slow", "medium", "fast", "fast"}));
}

TEST_F(Placement, TellsIntelsKindsApartWhateverTheirClocks) {
  write("cpu_core/cpus", "0-1");
  EXPECT_EQ(kinds("cpufreq/cpuinfo_max_freq", {"5000", "5200", "4600"}), (Words{"fast", "fast", "slow"}));
}

TEST_F(Placement, RanksWithOneMaskGetDistinctCoresAndASocketEach) {
  EXPECT_EQ(share_out({whole_node, whole_node}, 2, two_sockets()), (Shares{{0, 2}, {1, 3}}));
  EXPECT_EQ(share_out({whole_node}, 4, two_sockets()), (Shares{{0, 2, 4, 1}}));
}

TEST_F(Placement, RanksStayOnOneSocketIfAllFit) {
  const RankMask job{"a", {0, 1, 3}};
  EXPECT_EQ(share_out({job, job}, 1, two_sockets()), (Shares{{1}, {3}}));
}

TEST_F(Placement, EachRankStaysInItsOwnMask) {
  EXPECT_EQ(share_out({{"a", {1, 3, 7, 9}}, {"a", {6, 8}}}, 2, two_sockets()), (Shares{{1, 3}, {6, 8}}));
  EXPECT_EQ(share_out({{"a", {0, 2}}, {"a", {0}}}, 1, two_sockets()), (Shares{{2}, {0}}));
}

TEST_F(Placement, SiblingThreadsAreOneCore) {
  EXPECT_REFUSAL(Unavailable, share_out({{"a", {0, 6}}}, 2, two_sockets()), "a rank on a was given 1 of its own");
  EXPECT_REFUSAL(Unavailable, share_out({{"a", {0}}, {"a", {6}}}, 1, two_sockets()), "was given 0 of its own");
}

TEST_F(Placement, FreeCoresComeFirstAndThenFastOnes) {
  const Topology hybrid = machine({{"cpu_capacity", {"400", "400", "1024", "1024"}}});
  const RankMask all{"a", {0, 1, 2, 3}};
  EXPECT_EQ(share_out({all, all}, 1, hybrid), (Shares{{2}, {3}}));
  EXPECT_EQ(share_out({all, all}, 1, hybrid, {"2"}), (Shares{{3}, {0}}));
}

TEST_F(Placement, LeasesLastUntilTheyAreGivenBack) {
  Leases first(folder);
  EXPECT_TRUE(first.take({"0", "1"}).empty());
  first.keep({"1"});
  EXPECT_EQ(Leases(folder).take({"0", "1"}), std::set<std::string>{"1"});
  first.keep({});
  EXPECT_TRUE(Leases(folder).take({"0", "1"}).empty());
}

}  // namespace
}  // namespace cryptosweep::testing
