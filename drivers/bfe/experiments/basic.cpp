#include "drivers/bfe/experiments/keys.hpp"
#include "drivers/bfe/experiments/parties.hpp"
#include "drivers/bfe/experiments/shares.hpp"
#include "drivers/harness/objects.hpp"
#include "kernels/lanes/arithmetic.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

constexpr u64 filling_steps = 8;

/// Punctures the real key at random tags up to twice its capacity, and tries fresh tags on it at each step.
void measure_filling(Run& run, const PublicKey& pk, SecretKey& sk, Punctures& punctures) {
  const u64 capacity = punctures_of(run.params());
  const u64 trials = run.params().integer("trials");
  const Prg tags = run.coins("tags");
  const auto slots_of = [&](u64 stream, u64 index) {
    const Block tag = tags.block(stream, index);
    return pk.filter().slots_of({bytes_of(&tag), sizeof tag});
  };
  u64 punctured = operations_of(run.params());
  std::optional<u64> last;
  for (u64 step = 1; step <= filling_steps; ++step) {
    const u64 goal = 2 * capacity * step / filling_steps;
    if (goal < punctured || last == goal) continue;
    last = goal;
    for (; punctured < goal; ++punctured) {
      const std::vector<u64> slots = slots_of(0, punctured);
      sk.puncture(slots);
      punctures.add(slots);
    }
    u64 failures = 0;
    for (u64 trial = 0; trial < trials; ++trial) failures += sk.has_any(slots_of(step, trial)) ? 0 : 1;
    const Encapsulation sent = pk.encrypt(run.coins("filling", step));
    punctures.check(run, sk.decrypt(pk, sent.ciphertext), pk.slots_of(sent.ciphertext), sent.key);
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

class BasicKem : public BloomKem {
 public:
  struct PublicKey {
    const bfe::PublicKey& encrypting() const { return *key; }

    std::shared_ptr<BasicPublicKey> key;
  };
  /// The slots that this rank made in one round.
  struct Part {
    u64 first;
    std::span<u8> keys;             ///< in the key on rank 0, and else in `room`
    std::unique_ptr<Mapping> room;  ///< like the key, it is wiped at the end and stays out of core dumps
  };
  /// Rank 0 has the key. Until open(), each other rank has its own parts.
  struct SecretKey : Streamed {
    bfe::SecretKey& slots() const { return *key; }

    std::unique_ptr<KeyStore> store;
    std::unique_ptr<bfe::SecretKey> key;
    std::vector<Part> parts;
  };

  BasicKem(Run& run, const pairing::Generators& curve)
      : BloomKem(run),
        curve_(curve),
        construction_(construction_of(run.params())),
        filter_(filter_of(run.params())),
        seconds_of_slots_(Costs(run.params()).setup_seconds(construction_)) {}

  /// Every rank makes the master secret and its own share of the slots, and then wipes the secret.
  std::pair<PublicKey, SecretKey> setup(const Prg& coins) const {
    const auto issuer = Issuer::make(curve_, construction_, filter_, coins, run_.world().size());
    SecretKey msk;
    // No rank's clock may run while rank 0 makes room, nor stand while another still builds its tables.
    run_.world().barrier();
    run_.off_clock([&] {
      msk = empty_key(*issuer->pk);
      run_.world().barrier();
    });
    const u64 width = issuer->pk->slot_bytes();
    share_by_speed(run_.world(), filter_.bits, seconds_of_slots_, [&](u64 first, u64 count) {
      Part& part = msk.parts.emplace_back(Part{first, {}, std::make_unique<Mapping>(msk.key ? 0 : count * width)});
      part.keys = msk.key ? msk.key->slots().subspan(first * width, count * width) : part.room->bytes();
      issuer->issue(first, part.keys);
    });
    return {PublicKey{issuer->pk}, std::move(msk)};
  }

  void prepare(PublicKey& mpk) const { mpk.key->prepare(); }

  void open(auto& keys) const {
    const bfe::PublicKey& pk = keys.mpk.encrypting();
    SecretKey& msk = keys.msk;
    for (const Part& part : msk.parts) {
      const u64 count = part.keys.size() / pk.slot_bytes();
      if (count == 0) continue;
      for (const u64 i : {u64{0}, count / 2, count - 1})
        require<WrongResult>(pk.is_key_of(part.first + i, &part.keys[i * pk.slot_bytes()]), "the key of slot ",
                             part.first + i, " is wrong");
    }
    if (run_.world().size() > 1 || msk.store->is_on_disk())
      run_.time_once("store_key", [&] { gather(msk); });
    else
      gather(msk);
    msk.parts.clear();
    msk.key = msk.store->measure_and_reopen(KeyLayout::of(pk), msk.key ? msk.key->mapping().bytes() : std::span<u8>(),
                                            [&] { msk.key.reset(); });
  }

  void after_use(auto& keys, Punctures& punctures) const {
    if (run_.repeat_number() + 1 == run_.repeats() && run_.params().integer("trials") > 0)
      measure_filling(run_, keys.mpk.encrypting(), keys.msk.slots(), punctures);
  }

  void store(const PublicKey& mpk, Storage& out) const { mpk.key->store(out); }
  PublicKey load(As<PublicKey>, Storage& in) const {
    return {BasicPublicKey::load(curve_, construction_, filter_, in)};
  }

 private:
  SecretKey empty_key(const bfe::PublicKey& pk) const {
    SecretKey msk;
    msk.store = new_key_store();
    if (run_.world().rank() == 0) msk.key = bfe::SecretKey::create(KeyLayout::of(pk), msk.store->path());
    msk.store->unlink_file();
    if (msk.key) std::ranges::fill(msk.key->slots(), 0);  // touches the fresh pages
    return msk;
  }

  void gather(SecretKey& msk) const {
    u64 filled = 0;
    for (const Part& part : msk.parts) {
      filled += part.keys.size();
      stream_to_root(
          run_.world(), part.room->bytes().size(), [&](u64 offset, u64) { return &part.keys[offset]; },
          [&](std::span<const u8> bytes) {
            std::ranges::copy(bytes, &msk.key->slots()[std::exchange(filled, filled + bytes.size())]);
          });
    }
    if (msk.key) msk.key->finish();
  }

  const pairing::Generators& curve_;
  Construction construction_;
  Filter filter_;
  double seconds_of_slots_;
};

[[noreturn]] void play_basic(Party& party, const pairing::Generators& curve) {
  const Construction construction = construction_of(party.run().params());
  const Filter filter = filter_of(party.run().params());
  const auto make_keys = [&] {
    const KeyPair keys = setup(curve, construction, filter, party.coins("setup"), new_key_file(party));
    party.write(Party::Folder::published, public_key_file, [&](Storage& out) { keys.pk->store(out); });
  };
  const auto public_key = [&] {
    return BasicPublicKey::load(curve, construction, filter, *party.open(Party::Folder::published, public_key_file));
  };
  const auto encrypt = [&] {
    party.inputs({});
    encrypt_file(party, *public_key());
  };
  const auto with_keys = [&](auto step) {
    return [&, step] {
      const auto pk = public_key();
      step(party, *pk, *open_key_file(party, KeyLayout::of(*pk)));
    };
  };
  party.play({.setup = make_keys,
              .encrypt = encrypt,
              .decrypt = with_keys(decrypt_file),
              .puncture = with_keys(puncture_at_file)});
}

void measure_basic(Run& run) {
  const Params& params = run.params();
  const lanes::Choice arithmetic(lanes::arithmetic_of(run.backend()));
  const pairing::Generators curve(curve_of(params));
  describe(run, basic_label(curve.curve(), construction_of(params), filter_of(params)));
  if (Party* party = run.party()) play_basic(*party, curve);
  measure_kem(run, operations_of(params), [&](const Prg&) { return BasicKem(run, curve); }, tables_of(params));
}

Estimate estimate_basic(const Params& params) {
  const Costs costs(params);
  const Construction construction = construction_of(params);
  require_level(params, basic_label(curve_of(params), construction, filter_of(params)));
  const double operations = static_cast<double>(operations_of(params) + 1) * 2.2 * costs.encrypt_seconds(construction);
  const double key_bytes = costs.slots * costs.g1_bytes * (construction == Construction::thesis ? 2 : 1);
  const double table_bytes = construction == Construction::broadcast ? costs.window_table_bytes() : 0;
  Estimate whole = key_estimate(params, costs.setup_seconds(construction) + operations, key_bytes, table_bytes);
  const double tag_seconds = 3e-7 + 3e-8 * costs.hashes;  // one SHA-256 and one AES key, and then each slot
  if (const u64 trials = params.integer("trials"); trials > 0)
    whole.seconds += tag_seconds * static_cast<double>(filling_steps * trials + 2 * punctures_of(params));
  return whole;
}

const Registration basic({
    .name = "bfe",
    .summary = "Bloom filter encryption: a key encapsulation whose secret key is punctured at each ciphertext",
    .security_note = "chosen ciphertexts, with random oracles; broadcast rests on a stronger assumption",
    .parameters = std::vector{construction_parameter(), curve_for_many_powers({{"construction", {"broadcast"}}})} +
                  filter_parameters() + key_parameters() +
                  std::vector{tables_parameter(),
                              integer("trials", 50000, 0, 1000000000,
                                      "fresh tags tried at each step of filling the last key; 0 for none")},
    .metrics = kem_metrics_of<BasicKem>() + key_metrics() +
               std::vector<Metric>{{"store_key", "s", "gathering the slots on one rank, and syncing a file"},
                                   {"failure_rate", "ratio", "of fresh tags, once the key is punctured to capacity"},
                                   {"predicted_failure_rate", "ratio", "by the Bloom filter's formula"}},
    .uses_threads = true,
    .uses_ranks = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = lanes::runs_on,
    .estimate = estimate_basic,
    .run = measure_basic,
});

}  // namespace
}  // namespace cryptosweep::bfe
