#include "drivers/bfe/experiments/keys.hpp"
#include "drivers/bfe/experiments/parties.hpp"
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

class TimedKem : public BloomKem {
 public:
  struct PublicKey {
    const bfe::PublicKey& encrypting() const { return *current; }

    std::unique_ptr<Hierarchy> hierarchy;
    std::unique_ptr<bfe::PublicKey> current;  ///< of the point's interval, from open() on
  };
  /// Setup makes the root's key, which stays in memory, and open() the stored key of the point's interval.
  struct SecretKey : NotStored {
    bfe::SecretKey& slots() const { return key->slots(); }

    TimeKeys root;
    std::unique_ptr<KeyStore> store;
    std::unique_ptr<TimedKey> key;
  };

  TimedKem(Run& run, const pairing::Generators& curve)
      : BloomKem(run), curve_(curve), shape_(shape_of(run.params())), interval_(run.params().integer("interval")) {}

  std::pair<PublicKey, SecretKey> setup(const Prg& coins) const {
    std::pair<PublicKey, SecretKey> keys;
    keys.first.hierarchy = std::make_unique<Hierarchy>(curve_, shape_, coins, keys.second.root);
    return keys;
  }

  void prepare(PublicKey& mpk) const { mpk.hierarchy->prepare(); }

  void open(auto& keys) const {
    const Hierarchy& pk = *keys.mpk.hierarchy;
    SecretKey& msk = keys.msk;
    time_walk(pk, msk.root);
    time_entering(pk, msk);
    msk.root = {};
    auto opened =
        msk.store->measure_and_reopen(TimedKey::layout_of(pk), msk.slots().mapping().bytes(), [&] { msk.key.reset(); });
    msk.key = std::make_unique<TimedKey>(pk, std::move(opened));
    keys.mpk.current = pk.at(interval_);
  }

  /// The neighbouring intervals' ciphertexts must not open.
  void after_use(auto& keys, const Punctures&) const {
    const Prg coins = run_.coins("encrypt", run_.repeat_number());
    for (const u64 other : {interval_ - 1, interval_ + 1}) {
      if (other >= shape_.intervals) continue;
      const auto found = keys.msk.key->decrypt_once(keys.mpk.hierarchy->at(other)->encrypt(coins).ciphertext);
      run_.check(Punctures::text_of(found), Punctures::text_of(std::nullopt));
    }
  }

  void store(const PublicKey& mpk, Storage& out) const { mpk.hierarchy->store(out); }
  PublicKey load(As<PublicKey>, Storage& in) const {
    return {std::make_unique<Hierarchy>(curve_, shape_, in), nullptr};
  }

 private:
  /// The mean of stepping through the first intervals in turn, without their leaves.
  void time_walk(const Hierarchy& pk, const TimeKeys& root) const {
    const u64 steps = std::min(shape_.intervals, max_walk_steps);
    const Prg coins = run_.coins("walk", run_.repeat_number());
    Step step;
    const auto walk = [&] {
      for (u64 interval = 0; interval < steps; ++interval)
        step = pk.step(interval == 0 ? root : step.later, interval, coins);
    };
    run_.take({"walk", [&] { run_.part("puncture_interval_time", walk, 1 / static_cast<double>(steps)); }});
    require<WrongResult>(pk.is_key_of(steps - 1, step.interval), "the key of interval ", steps - 1, " is wrong");
  }

  void time_entering(const Hierarchy& pk, SecretKey& msk) const {
    const Prg coins = run_.coins("enter", run_.repeat_number());
    Step step;
    run_.time("skip", [&] { step = pk.step(msk.root, interval_, coins); });
    double syncing = 0;
    const auto begin_again = [&] {
      msk.key.reset();
      msk.store = new_key_store();
      msk.key = std::make_unique<TimedKey>(pk, msk.root, msk.store->path());
      msk.store->unlink_file();
      std::ranges::fill(msk.slots().slots(), 0);  // touches the fresh pages
      syncing = 0;
      msk.slots().around_sync = [&](const auto& sync) { run_.off_clock([&] { syncing += seconds_of_one(sync); }); };
    };
    run_.time("puncture_interval_bloom", [&] {
      run_.off_clock(begin_again);
      msk.key->enter(step, coins);
    });
    msk.slots().around_sync = nullptr;
    if (msk.store->is_on_disk()) run_.sample("store_key", syncing);
  }

  const pairing::Generators& curve_;
  TreeShape shape_;
  u64 interval_;
};

/// The secret key's file starts with the root's key, and always holds the keys of all later intervals.
class TimedParties {
 public:
  TimedParties(Party& party, const pairing::Generators& curve)
      : party_(party), curve_(curve), shape_(shape_of(party.run().params())) {}

  [[noreturn]] void play() const {
    party_.play({.setup = [this] { setup(); },
                 .encrypt = [this] { encrypt(); },
                 .decrypt = [this] { decrypt(); },
                 .puncture = [this] { puncture(); },
                 .advance = [this] { advance(); }});
  }

 private:
  void setup() const {
    TimeKeys root;
    const Hierarchy pk(curve_, shape_, party_.coins("setup"), root);
    party_.write(Party::Folder::published, public_key_file, [&](Storage& out) { pk.store(out); });
    TimedKey(pk, std::move(root), new_key_file(party_)).puncture_interval(first_interval(), party_.coins("enter"));
  }

  void encrypt() const {
    const u64 interval = party_.inputs({"interval"}).integer("interval");
    const Hierarchy pk = public_key();
    encrypt_file(party_, *pk.at(interval), {{"interval", concat(interval)}});
  }

  void decrypt() const {
    const Hierarchy pk = public_key();
    TimedKey key = secret_key(pk);
    const u64 interval = reached_interval(key);
    require<Refused>(interval + 1 == key.time_keys().next, "denied: the ciphertext is for interval ", interval,
                     ", and the key has moved on to ", key.time_keys().next - 1);
    decrypt_file(party_, *pk.at(interval), key.slots());
  }

  void puncture() const {
    const Hierarchy pk = public_key();
    TimedKey key = secret_key(pk);
    const u64 interval = reached_interval(key);
    if (interval + 1 == key.time_keys().next) puncture_at_file(party_, *pk.at(interval), key.slots());
  }

  void advance() const {
    const Params inputs = party_.inputs({}, {"interval"});
    const Hierarchy pk = public_key();
    TimedKey key = secret_key(pk);
    const u64 interval = inputs.integer_or("interval", key.time_keys().next);
    key.puncture_interval(interval, party_.coins("enter"));
    party_.print(concat(interval));
  }

  u64 first_interval() const { return party_.run().params().integer("interval"); }
  Hierarchy public_key() const { return {curve_, shape_, *party_.open(Party::Folder::published, public_key_file)}; }
  TimedKey secret_key(const Hierarchy& pk) const { return {pk, open_key_file(party_, TimedKey::layout_of(pk))}; }

  /// The ciphertext's interval. Throws Refused if the key has yet to come to it.
  u64 reached_interval(const TimedKey& key) const {
    const u64 interval = std::stoull(party_.only_ciphertext().note_or("interval", concat(first_interval())));
    require<Refused>(interval < key.time_keys().next, "the ciphertext is for interval ", interval,
                     ", which the key has not reached; `party advance` moves it on, and erases the earlier ones");
    return interval;
  }

  Party& party_;
  const pairing::Generators& curve_;
  TreeShape shape_;
};

void measure_timed(Run& run) {
  const Params& params = run.params();
  const pairing::Generators curve(curve_of(params));
  const TreeShape shape = shape_of(params);
  describe(run, timed_label(curve.curve(), shape));
  run.derived("levels", shape.levels());
  if (Party* party = run.party()) TimedParties(*party, curve).play();
  measure_kem(run, operations_of(params), [&](const Prg&) { return TimedKem(run, curve); }, tables_of(params));
}

Estimate estimate_timed(const Params& params) {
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
                      (shape.leaves == Leaves::flat ? 3 : 1) * costs.window_table_bytes());
}

const Registration timed({
    .name = "tbbfe",
    .summary = "Time-based Bloom filter encryption: one public key, and a fresh filter in each interval. Setup makes "
               "the root's key, and no interval's",
    .security_note = "chosen ciphertexts at an interval that is chosen beforehand, with random oracles",
    .parameters = std::vector{choice("leaves", leaves_names, "the thesis's binary tree, or one flat level"),
                              curve_parameter(), intervals_parameter(),
                              integer("interval", 0, 0, (i64{1} << 32) - 1, "the one to skip to and use, from 0")} +
                  filter_parameters() + key_parameters() + std::vector{tables_parameter()},
    .metrics = kem_metrics_of<TimedKem>() +
               std::vector<Metric>{{"secret_key", "B", "its stored size, within an interval"},
                                   {"skip", "s", "the time keys, from the root to the chosen interval"},
                                   {"puncture_interval_time", "s",
                                    "the time keys, from one interval to the next: the mean over the first 64"},
                                   {"puncture_interval_bloom", "s", "all the leaves of an interval, with their tables"},
                                   {"store_key", "s", "making them and the new time keys durable, in a file"}} +
               key_metrics(),
    .uses_threads = true,
    .estimate = estimate_timed,
    .run = measure_timed,
});

}  // namespace
}  // namespace cryptosweep::bfe
