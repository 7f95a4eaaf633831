#include "drivers/harness/run.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;

constexpr u64 blocks = 1024;  // within the first-level cache

void measure(Run& run) {
  std::vector<Block> stream(blocks);
  std::vector<Block> expected(blocks);
  run.repeat([&](u64 repeat) {
    const Aes128 aes(run.backend(), run.coins("key", repeat).block(0));
    run.time("encrypt", [&] { aes.counter_mode(0, 0, blocks, bytes_of(stream.data())); });
    for (u64 i = 0; i < blocks; ++i) expected[i] = {i, 0};
    aes.encrypt_portably(expected);
    run.check(stream == expected ? "equal to OpenSSL" : "different", "equal to OpenSSL");
  });
  run.derived("blocks", blocks);
}

const Registration aes_rate({
    .name = "aes-rate",
    .summary = "AES-128 in counter mode: the yardstick for garbling",
    .is_scheme = false,
    .metrics = {{"encrypt", "s", "1024 blocks"}},
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = aes_runs_on,
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::fife
