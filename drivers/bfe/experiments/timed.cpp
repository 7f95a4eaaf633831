#include "drivers/bfe/experiments/keys.hpp"
#include "drivers/bfe/schemes/timed_key.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

constexpr u64 max_walk_steps = 64;

TreeShape shape_of(const Params& params) {
  const TreeShape shape{filter_of(params), params.integer("intervals"), params.choice<Leaves>("leaves", leaves_names)};
  require(params.integer("interval") < shape.intervals, "interval must be below intervals, ", shape.intervals);
  return shape;
}

/// The mean of stepping through the first intervals in turn, without their leaves.
void time_walk(Run& run, const Hierarchy& pk, TimeKeys keys, const Prg& coins) {
  const u64 steps = std::min(pk.shape().intervals, max_walk_steps);
  Step step{{}, std::move(keys)};
  const double seconds = seconds_of_one([&] {
    for (u64 interval = 0; interval < steps; ++interval) step = pk.step(step.later, interval, coins);
  });
  require<WrongResult>(pk.is_key_of(steps - 1, step.interval), "the key of interval ", steps - 1, " is wrong");
  run.sample("puncture_interval_time", seconds / static_cast<double>(steps));
}

void measure(Run& run) {
  const Params& params = run.params();
  const pairing::Generators curve(curve_of(params));
  const TreeShape shape = shape_of(params);
  const u64 interval = params.integer("interval");
  describe(run, timed_label(curve, shape));
  run.derived("levels", shape.levels());
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    TimeKeys root;
    std::optional<Hierarchy> made;
    run.sample("setup", seconds_of_one([&] { made.emplace(curve, shape, run.coins("setup", repeat), root); }));
    const auto stored = run.storage();
    made->store(*stored);
    run.measure("public_key", *stored);
    Hierarchy pk(curve, shape, *stored);
    time_walk(run, pk, root, run.coins("walk", repeat));

    KeyStore key_store(run, params.text("key_store") == "file");
    std::optional<TimedKey> sk(std::in_place, pk, std::move(root), key_store.path());
    key_store.unlink_file();
    const Prg entering = run.coins("enter", repeat);
    Step step;
    run.sample("skip", seconds_of_one([&] { step = pk.step(sk->time_keys(), interval, entering); }));
    double syncing = 0;
    sk->slots().around_sync = [&](const auto& sync) { syncing += seconds_of_one(sync); };
    const double entering_seconds = seconds_of_one([&] { sk->enter(std::move(step), entering); });
    run.sample("puncture_interval_bloom", entering_seconds - syncing);
    if (key_store.is_on_disk()) run.sample("store_key", syncing);
    auto opened =
        key_store.measure_and_reopen(TimedKey::layout_of(pk), sk->slots().mapping().bytes(), [&] { sk.reset(); });
    sk.emplace(pk, std::move(opened));

    if (params.flag("tables")) run.sample("key_tables", seconds_of_one([&] { pk.prepare(); }));
    const auto current = pk.at(interval);
    const Prg coins = run.coins("encrypt", repeat);
    measure_ciphertext(run, *current, coins.derive("message", 0));
    Operations operations(run, *current, sk->slots(), key_store.is_on_disk());
    for (u64 i = 0; i < operations_of(params); ++i) operations.time_one(coins.derive("message", i));
    for (const u64 other : {interval - 1, interval + 1})
      if (other < shape.intervals)
        run.check(format_value(sk->decrypt_once(pk.at(other)->encrypt(coins).ciphertext)), format_value(std::nullopt));
  }
}

Estimate estimate(const Params& params) {
  const Costs costs(params);
  const TreeShape shape = shape_of(params);
  const double leaf =
      shape.leaves == Leaves::flat ? 0.03 * costs.pairing_seconds : costs.g1_seconds + 0.015 * costs.pairing_seconds;
  const double operations = static_cast<double>(operations_of(params) + 3) * costs.hashes * costs.pairing_seconds;
  const double walk =
      static_cast<double>((std::min(shape.intervals, max_walk_steps) + shape.time_levels()) * shape.levels()) * 4 *
      costs.g1_seconds;
  const double key_bytes = costs.slots * 2 * costs.g1_bytes;
  return key_estimate(params, costs.slots * leaf / costs.cores + operations + walk, key_bytes,
                      std::min(5 * key_bytes, 120e6));
}

const Registration timed({
    .name = "tbbfe",
    .summary = "Time-based Bloom filter encryption: one public key, and a fresh filter in each interval",
    .security_note = "chosen ciphertexts at an interval that is chosen beforehand, with random oracles",
    .parameters = std::vector{choice("leaves", leaves_names, "the thesis's binary tree, or one flat level"),
                              curve_parameter(), intervals_parameter(),
                              integer("interval", 0, 0, (i64{1} << 32) - 1, "the one to skip to and use, from 0")} +
                  filter_parameters() + key_parameters() + std::vector{tables_parameter()},
    .metrics = std::vector<Metric>{{"setup", "s", "the public key and the root's key, without any interval"},
                                   {"skip", "s", "the time keys, from the root to the chosen interval"},
                                   {"puncture_interval_time", "s",
                                    "the time keys, from one interval to the next: the mean over the first 64"},
                                   {"puncture_interval_bloom", "s", "all the leaves of an interval, with their tables"},
                                   {"store_key", "s", "making them and the new time keys durable, in a file"}} +
               key_metrics(),
    .uses_threads = true,
    .estimate = estimate,
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::bfe
