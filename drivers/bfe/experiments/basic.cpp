#include "drivers/bfe/experiments/keys.hpp"
#include "drivers/harness/objects.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

constexpr u64 filling_steps = 8;

/// Every rank makes the master secret and its own run of the slots, and wipes both once rank 0 has the run.
KeyPair generate(Run& run, const pairing::Generators& curve, KeyStore& key_store, const Prg& coins) {
  const World& world = run.world();
  const Filter filter = filter_of(run.params());
  const u64 first = filter.bits * world.rank() / world.size();
  const u64 count = filter.bits * (world.rank() + 1) / world.size() - first;
  std::unique_ptr<Issuer> issuer;
  world.barrier();
  double seconds = seconds_of_one([&] { issuer = Issuer::make(curve, construction_of(run.params()), filter, coins); });
  KeyPair keys{issuer->pk,
               world.rank() == 0 ? SecretKey::create(KeyLayout::of(*issuer->pk), key_store.path()) : nullptr};
  key_store.unlink_file();
  const u64 width = keys.pk->slot_bytes();
  const Mapping share(keys.sk ? 0 : count * width);
  const std::span<u8> own = keys.sk ? keys.sk->slots().first(count * width) : share.bytes();
  world.barrier();
  seconds += seconds_of_one([&] {
    issuer->issue(first, own, run.backend());
    issuer.reset();
  });
  seconds = world.max(seconds);

  if (count > 0)
    for (const u64 i : {u64{0}, count / 2, count - 1})
      require<WrongResult>(keys.pk->is_key_of(first + i, &own[i * width]), "the key of slot ", first + i, " is wrong");
  const double storing = seconds_of_one([&] {
    u64 filled = own.size();
    stream_to_root(
        world, share.bytes().size(), [&](u64 offset, u64) { return &own[offset]; },
        [&](std::span<const u8> bytes) {
          std::ranges::copy(bytes, &keys.sk->slots()[std::exchange(filled, filled + bytes.size())]);
        });
    if (keys.sk) keys.sk->finish();
  });
  if (keys.sk) {
    run.sample("setup", seconds);
    if (world.size() > 1 || key_store.is_on_disk()) run.sample("store_key", storing);
  }
  return keys;
}

/// Punctures the real key at random tags up to twice its capacity, and tries fresh tags on it at each step.
void measure_filling(Run& run, Operations& operations, const PublicKey& pk, const SecretKey& sk, u64 punctured) {
  const u64 capacity = punctures_of(run.params());
  const u64 trials = run.params().integer("trials");
  const Prg tags = run.coins("tags");
  const auto slots_of = [&](u64 stream, u64 index) {
    const Block tag = tags.block(stream, index);
    return pk.filter().slots_of({bytes_of(&tag), sizeof tag});
  };
  std::optional<u64> last;
  for (u64 step = 1; step <= filling_steps; ++step) {
    const u64 goal = 2 * capacity * step / filling_steps;
    if (goal < punctured || last == goal) continue;
    last = goal;
    for (; punctured < goal; ++punctured) operations.puncture(slots_of(0, punctured));
    u64 failures = 0;
    for (u64 trial = 0; trial < trials; ++trial) failures += sk.has_any(slots_of(step, trial)) ? 0 : 1;
    operations.check_one(run.coins("filling", step));
    const double rate = static_cast<double>(failures) / static_cast<double>(trials);
    run.add_row("filling", {{"punctures", static_cast<i64>(goal)},
                            {"failures", static_cast<i64>(failures)},
                            {"measured", rate},
                            {"predicted", pk.filter().failure_rate(goal)}});
    if (goal != capacity) continue;
    run.record_measurement("failure_rate", rate);
    run.computed("predicted_failure_rate", pk.filter().failure_rate(goal));
  }
}

void measure(Run& run) {
  const Params& params = run.params();
  const pairing::Generators curve(curve_of(params));
  describe(run, basic_label(curve, construction_of(params), filter_of(params)));
  if (construction_of(params) == Construction::broadcast) run.has_no_backend();
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) {
    KeyStore key_store(run, params.text("key_store") == "file");
    KeyPair keys = generate(run, curve, key_store, run.coins("setup", repeat));
    const auto stored = run.storage();
    keys.pk->store(*stored);
    run.measure("public_key", *stored);
    const auto pk = BasicPublicKey::load(curve, construction_of(params), filter_of(params), *stored);
    const auto sk = key_store.measure_and_reopen(
        KeyLayout::of(*pk), keys.sk ? keys.sk->mapping().bytes() : std::span<u8>(), [&] { keys.sk.reset(); });
    const Prg coins = run.coins("encrypt", repeat);
    measure_ciphertext(run, *pk, coins.derive("message", 0));
    if (!sk) continue;
    if (params.flag("tables")) run.sample("key_tables", seconds_of_one([&] { pk->prepare(run.backend()); }));
    Operations operations(run, *pk, *sk, key_store.is_on_disk());
    for (u64 i = 0; i < operations_of(params); ++i) operations.time_one(coins.derive("message", i));
    if (repeat + 1 == run.repeats() && params.integer("trials") > 0)
      measure_filling(run, operations, *pk, *sk, operations_of(params));
  }
}

Estimate estimate(const Params& params) {
  const Costs costs(params);
  const Construction construction = construction_of(params);
  if (construction == Construction::broadcast) params.require_default("backend", "on the broadcast construction");
  const double operations = static_cast<double>(operations_of(params) + 1) * 2.2 * costs.encrypt_seconds(construction);
  const double key_bytes = costs.slots * costs.g1_bytes * (construction == Construction::thesis ? 2 : 1);
  const double table_bytes = construction == Construction::broadcast ? std::min(8 * key_bytes, 100e6) : 0;
  Estimate whole = key_estimate(params, costs.slots * costs.slot_seconds(construction) / costs.cores + operations,
                                key_bytes, table_bytes);
  const double tag_seconds = 3e-7 + 3e-8 * costs.hashes;  // one SHA-256 and one AES key, and then each slot
  if (const u64 trials = params.integer("trials"); trials > 0 && key_bytes > 0)
    whole.seconds += tag_seconds * static_cast<double>(filling_steps * trials + 2 * punctures_of(params));
  return whole;
}

const Registration basic({
    .name = "bfe",
    .summary = "Bloom filter encryption: a key encapsulation whose secret key is punctured at each ciphertext",
    .security_note = "chosen ciphertexts, with random oracles; broadcast rests on a stronger assumption",
    .parameters = std::vector{construction_parameter(), curve_parameter()} + filter_parameters() + key_parameters() +
                  std::vector{tables_parameter(),
                              integer("trials", 50000, 0, 1000000000,
                                      "fresh tags tried at each step of filling the last key; 0 for none")},
    .metrics = std::vector<Metric>{{"setup", "s", "key generation, with its tables and their wiping"},
                                   {"store_key", "s", "gathering the slots on one rank, and syncing a file"}} +
               key_metrics() +
               std::vector<Metric>{{"failure_rate", "ratio", "of fresh tags, once the key is punctured to capacity"},
                                   {"predicted_failure_rate", "ratio", "by the Bloom filter's formula"}},
    .uses_threads = true,
    .uses_ranks = true,
    .backends = {Backend::portable, Backend::avx512},
    .backend_runs_here = bigint::runs_on,
    .estimate = estimate,
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::bfe
