// Points for the tests of taking turns, which tell a diary of each repeat.

#include <csignal>
#include <fstream>
#include <thread>

#include "drivers/harness/run.hpp"

namespace cryptosweep {
namespace {

using namespace harness;

void repeat_aloud(Run& run) {
  const Params& params = run.params();
  run.repeat([&](u64 number) {
    if (params.has("diary"))
      std::ofstream(params.text("diary"), std::ios::app) << concat(params.integer("n"), " ", number, "\n");
    if (params.has("killed_at") && params.integer("killed_at") == number) std::raise(SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(params.integer("milliseconds")));
    run.sample("encrypt", static_cast<double>(1 + number % 2));  // so that no precision is ever reached
    run.check("", "");
  });
}

const Registration repeating({
    .name = "repeating",
    .summary = "Tells of each repeat",
    .parameters = {integer("n", 0, 0, 1000, "tells points apart"),
                   text("diary", "a file that gets a line with n and the repeat's number"),
                   integer("milliseconds", 0, 0, 100000, "that each repeat takes"),
                   integer("killed_at", {}, 0, 1000, "the repeat in which it dies")},
    .metrics = {{"encrypt", "s", "made up"}},
    .uses_threads = true,
    .uses_ranks = true,
    .run = repeat_aloud,
});

}  // namespace
}  // namespace cryptosweep
