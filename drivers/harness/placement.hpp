#pragma once

// Ranks that a launcher has placed agree on a physical core for each of their threads.

#include <vector>

#include "drivers/harness/leases.hpp"
#include "drivers/harness/topology.hpp"
#include "drivers/harness/world.hpp"

namespace cryptosweep::harness {

/// What a launcher gave one rank. The masks of a node's ranks may be equal, nested or disjoint.
struct RankMask {
  std::string node;
  std::vector<int> cpus;
};

/// A CPU for each thread of each of one machine's ranks. No two ranks of a node share a physical core, or this throws
/// Unavailable. It prefers cores that are not `busy` or another node's, then the fastest, and then one socket.
std::vector<std::vector<int>> share_out(const std::vector<RankMask>& ranks, u64 threads, const Topology& topology,
                                        std::set<std::string> busy = {});

/// This rank's CPUs. All ranks must call it; the first of each machine chooses for the others, and holds their leases.
std::vector<int> agree_on_cpus(const World& world, u64 threads, const Topology& topology, Leases& leases);

}  // namespace cryptosweep::harness
