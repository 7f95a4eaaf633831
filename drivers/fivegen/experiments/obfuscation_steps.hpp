#pragma once

// The timed steps of an obfuscation, for both obfuscators.

#include <set>

#include "drivers/fivegen/experiments/cost.hpp"

namespace cryptosweep::fivegen {

struct ObfuscationSteps {
  MapChoice map;
  Requirements requirements;
  MapUse use;
  u64 encodings;
  std::function<void(const SecretKey&, const Prg&, Storage&, const Communicator&)> obfuscate;
  /// The output of trial i. Trial 0 is timed, and the others try the other answers.
  std::function<std::string(const PublicKey&, Storage&, u64 i, const Communicator&)> eval;
  std::vector<std::string> expected;
};

inline std::vector<Metric> obfuscation_metrics() {
  return {{"obfuscate", "s", "making the map and all encodings"},
          {"setup", "s", "the part of that which makes the map"},
          {"eval", "s", "one evaluation"},
          {"obfuscation_size", "B", "its stored size, without the public key"},
          {"encodings", "count", "in the obfuscation"}};
}

inline void measure_obfuscation(Run& run, const ObfuscationSteps& steps) {
  describe_map(run, steps.map, steps.requirements, steps.use);
  run.computed("encodings", steps.encodings);
  run.derived("answers_checked", std::set(steps.expected.begin(), steps.expected.end()).size());
  const Communicator comm = run.world().comm();
  const auto obfuscation = run.storage();
  run.repeat([&](u64 repeat) {
    const Prg setup_coins = run.coins("setup", repeat);
    const Prg coins = run.coins("obfuscat", repeat);
    std::unique_ptr<SecretKey> key;
    run.time("obfuscate", [&] {
      if (key) run.off_clock([&] { key.reset(); });
      run.part("setup", [&] { key = setup(steps.map, steps.requirements, run.backend(), setup_coins); });
      steps.obfuscate(*key, coins, *obfuscation, comm);
    });
    run.measure("obfuscation_size", *obfuscation);
    const auto public_key = publish_key(run, *key);
    key.reset();

    std::string output;
    run.time("eval", [&] { output = steps.eval(*public_key, *obfuscation, 0, comm); });
    run.check(output, steps.expected[0]);
    for (u64 i = 1; repeat == 0 && i < steps.expected.size(); ++i)
      run.check(steps.eval(*public_key, *obfuscation, i, comm), steps.expected[i]);
  });
}

}  // namespace cryptosweep::fivegen
