// A family for the pipeline's tests: its points misbehave on request.

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "drivers/harness/run.hpp"

namespace cryptosweep {
namespace {

using namespace harness;

enum class Fault : u8 { none, wrong, segfault, hang, kill_rank, fill_disk, hang_planning };
constexpr std::array<std::string_view, 7> fault_names{"none",      "wrong",     "segfault",     "hang",
                                                      "kill-rank", "fill-disk", "hang-planning"};

void sleep_a_little() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

void misbehave(Run& run) {
  const Params& params = run.params();
  const auto fault = params.choice<Fault>("fault", fault_names);
  if (params.has("diary")) {
    const std::string diary = params.text("diary");
    std::ofstream(diary, std::ios::app) << concat(params.integer("n"), " ", getpid(), "\n");
    while (params.integer("n") >= params.integer("held_from") && !std::filesystem::exists(diary + ".go"))
      sleep_a_little();
  }
  const std::vector<u8> hog(params.integer("megabytes") << 20, 1);
  if (fault == Fault::segfault) std::raise(SIGSEGV);
  if (fault == Fault::kill_rank && run.world().rank() + 1 == run.world().size()) std::raise(SIGKILL);
  while (fault == Fault::hang) sleep_a_little();  // NOLINT(bugprone-infinite-loop)
  if (fault == Fault::fill_disk) {
    const auto object = run.storage();
    for (int i = 0; i < 8; ++i) std::fill_n(object->append(window_bytes), window_bytes, 1);
  }
  const auto streamed = run.storage();
  for (u64 i = 0; i < params.integer("streamed"); ++i) std::fill_n(streamed->append(1 << 20), 1 << 20, 1);
  std::this_thread::sleep_for(std::chrono::seconds(params.integer("sleep")));
  u64 total = 0;
  run.time("encrypt", [&] { total = run.world().sum(hog.empty() ? 1 : hog.back()); });
  run.check(std::to_string(total + (fault == Fault::wrong ? 1 : 0)), std::to_string(run.world().size()));
}

Estimate declared(const Params& params) {
  while (params.choice<Fault>("fault", fault_names) == Fault::hang_planning) sleep_a_little();
  return {.seconds = static_cast<double>(params.integer("estimate")),
          .disk = static_cast<double>(params.integer("disk") << 20)};
}

const Registration faulty({
    .name = "faulty",
    .summary = "Misbehaves on request",
    .parameters = {choice("fault", fault_names, "what goes wrong"),
                   integer("n", 0, 0, 100000000, "tells points apart"),
                   integer("megabytes", 0, 0, 4096, "memory that it uses and does not declare"),
                   integer("estimate", 0, 0, 1000000, "the seconds that it declares"),
                   integer("sleep", 0, 0, 1000000, "the seconds that it takes"),
                   integer("disk", 0, 0, 1000000, "the megabytes of scratch that it declares"),
                   integer("streamed", 0, 0, 4096, "the megabytes of scratch that each rank fills"),
                   {"diary", "text", "a file that gets a line with n and the process id at each start"},
                   integer("held_from", 100000000, 0, 100000000, "from this n on, wait for the file <diary>.go"),
                   {"rate", "real", "unused", 0.5, 0.0, 1.0},
                   {"label", "text", "unused"}},
    .metrics = {{"encrypt", "s", "a sum over the ranks"}},
    .uses_threads = true,
    .uses_ranks = true,
    .backends = {Backend::portable, Backend::avx2},
    .backend_runs_here = [](Backend backend) { return backend == Backend::portable; },
    .estimate = declared,
    .run = misbehave,
});

}  // namespace
}  // namespace cryptosweep
