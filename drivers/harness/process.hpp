#pragma once

// The driver's own process: its cores, its memory and its lifetime.

#include <functional>
#include <string>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::harness {

/// The most memory that this program has had resident, in bytes.
u64 peak_memory();
std::string cpu_model();
std::string host_name();
/// Slurm's name for this node, of which one host may have several, or else the host's.
std::string node_name();

/// Makes the driver die with its parent, and makes freed memory be reused, not faulted in again.
void prepare_process();
/// Calls `exceeded`, which must end the process, from another thread if peak_memory() passes `limit`.
void watch_memory(u64 limit, std::function<void()> exceeded);
/// Calls `wait` with that thread and OpenMP's asleep, since they would disturb whichever point has the cores meanwhile.
void with_threads_asleep(const std::function<void()>& wait);

/// The CPUs that the calling thread may run on.
std::vector<int> allowed_cpus();
/// Starts OpenMP's threads, thread i on cores[i] if any are given. Returns how many it saw.
u64 start_threads(u64 threads, const std::vector<int>& cores);

}  // namespace cryptosweep::harness
