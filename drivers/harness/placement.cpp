#include "drivers/harness/placement.hpp"

#include <algorithm>
#include <numeric>

#include "drivers/harness/process.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep::harness {
namespace {

struct Candidate {
  std::pair<bool, int> cost;  ///< whether it is busy, and its tier
  int socket;
  int cpu;
  std::string core;
};

/// One CPU of each physical core.
std::vector<Candidate> candidates_in(const std::vector<int>& cpus, const Topology& topology) {
  std::vector<Candidate> candidates;
  std::set<std::string> seen;
  for (const int cpu : cpus)
    if (std::string core = topology.core(cpu); seen.insert(core).second)
      candidates.push_back({{false, topology.tier(cpu)}, topology.socket(cpu), cpu, std::move(core)});
  return candidates;
}

struct Node {
  std::set<std::string> taken;  ///< the cores of the ranks that have chosen
  u64 ranks_left = 0;
  int last_socket = 0;
};

/// `threads` of the candidates, on one socket if it can. That is the last rank's, or else one with room for all the
/// ranks left, or else one with room for this rank.
std::vector<Candidate> best_of(std::vector<Candidate> candidates, u64 threads, const Node& node) {
  std::ranges::sort(candidates, {}, [](const Candidate& each) { return std::tie(each.cost, each.socket, each.cpu); });
  const auto highest_cost = candidates[threads - 1].cost;
  std::erase_if(candidates, [&](const Candidate& each) { return each.cost > highest_cost; });
  std::map<int, u64> room;
  for (const Candidate& each : candidates) ++room[each.socket];
  std::erase_if(room, [&](const auto& socket) { return socket.second < threads; });
  if (!room.empty()) {
    const auto best = std::ranges::max_element(room, {}, [&](const auto& socket) {
      return std::pair(!node.taken.empty() && socket.first == node.last_socket,
                       socket.second >= node.ranks_left * threads);
    });
    std::erase_if(candidates, [&](const Candidate& each) { return each.socket != best->first; });
  }
  candidates.resize(threads);
  return candidates;
}

std::set<std::string> cores_of(const std::set<int>& cpus, const Topology& topology) {
  std::set<std::string> cores;
  for (const int cpu : cpus) cores.insert(topology.core(cpu));
  return cores;
}

struct RankCpu {
  u64 rank;
  i64 cpu;
};

std::vector<int> cpus_of(u64 rank, const std::vector<RankCpu>& all) {
  std::vector<int> cpus;
  for (const RankCpu& each : all)
    if (each.rank == rank) cpus.push_back(static_cast<int>(each.cpu));
  return cpus;
}

std::vector<RankCpu> choose_for(const std::vector<u64>& ranks, const std::vector<RankMask>& masks, u64 threads,
                                const Topology& topology, Leases& leases) {
  std::set<int> allowed;
  for (const RankMask& mask : masks) allowed.insert(mask.cpus.begin(), mask.cpus.end());
  const auto shares = share_out(masks, threads, topology, leases.take(cores_of(allowed, topology)));
  std::vector<RankCpu> chosen;
  std::set<int> used;
  for (u64 i = 0; i < ranks.size(); ++i) {
    for (const int cpu : shares[i]) chosen.push_back({ranks[i], cpu});
    used.insert(shares[i].begin(), shares[i].end());
  }
  leases.keep(cores_of(used, topology));
  return chosen;
}

}  // namespace

std::vector<std::vector<int>> share_out(const std::vector<RankMask>& ranks, u64 threads, const Topology& topology,
                                        std::set<std::string> busy) {
  // The narrowest mask chooses first, or a wider one might take its only cores.
  std::vector<u64> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](u64 rank) { return ranks[rank].cpus.size(); });
  std::map<std::vector<int>, std::vector<Candidate>> by_mask;
  std::map<std::string, Node> nodes;
  for (const RankMask& rank : ranks) ++nodes[rank.node].ranks_left;
  std::vector<std::vector<int>> shares(ranks.size());
  for (const u64 rank : order) {
    const auto& [name, cpus] = ranks[rank];
    Node& node = nodes[name];
    if (!by_mask.contains(cpus)) by_mask[cpus] = candidates_in(cpus, topology);
    std::vector<Candidate> candidates = by_mask[cpus];
    std::erase_if(candidates, [&](const Candidate& each) { return node.taken.contains(each.core); });
    for (Candidate& each : candidates) each.cost.first = busy.contains(each.core);
    require<Unavailable>(candidates.size() >= threads, "needs ", threads, threads == 1 ? " core" : " cores",
                         " for each rank, and a rank on ", name, " was given ", candidates.size(),
                         " of its own; hardware threads of one core count once");
    for (const Candidate& each : best_of(std::move(candidates), threads, node)) {
      shares[rank].push_back(each.cpu);
      busy.insert(each.core);
      node.taken.insert(each.core);
      node.last_socket = each.socket;
    }
    --node.ranks_left;
  }
  return shares;
}

std::vector<int> agree_on_cpus(const World& world, u64 threads, const Topology& topology, Leases& leases) {
  const std::vector<std::string> hosts = world.gather_lines(host_name());
  const std::vector<std::string> nodes = world.gather_lines(node_name());
  std::vector<RankCpu> allowed;
  for (const int cpu : allowed_cpus()) allowed.push_back({world.rank(), cpu});
  allowed = world.gather(allowed);

  std::vector<u64> neighbours;
  for (u64 rank = 0; rank < world.size(); ++rank)
    if (hosts[rank] == hosts[world.rank()]) neighbours.push_back(rank);
  std::vector<RankCpu> chosen;
  if (neighbours.front() == world.rank()) {
    std::vector<RankMask> masks;
    masks.reserve(neighbours.size());
    for (const u64 rank : neighbours) masks.push_back({nodes[rank], cpus_of(rank, allowed)});
    chosen = choose_for(neighbours, masks, threads, topology, leases);
  }
  return cpus_of(world.rank(), world.gather(chosen));
}

}  // namespace cryptosweep::harness
