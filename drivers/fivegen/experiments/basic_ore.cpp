#include "drivers/fivegen/schemes/basic_ore.hpp"

#include "drivers/classes/comparisons.hpp"
#include "drivers/fivegen/experiments/description.hpp"
#include "drivers/harness/levels.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::fivegen {
namespace {

using namespace harness;

std::string order_of(const BasicOre& ore, Storage& x, Storage& y) {
  if (ore.is_less(x, y)) return "<";
  return ore.is_less(y, x) ? ">" : "=";
}

/// A value's ciphertext serves as the key for comparing with it.
class StreamedOre {
 public:
  /// Only parties store it, so that it is on no clock.
  struct SecretKey : NotStored {
    BasicOre::Key key;
  };
  struct Ciphertext : Streamed {};
  using FunctionKey = Ciphertext;
  static constexpr MetricNames names{.paramgen = "", .keygen = "", .decrypt = "eval", .function_key = ""};

  StreamedOre(const Run& run, StoragePool& ciphertexts)
      : run_(run),
        ciphertexts_(ciphertexts),
        ore_(run.params().integer("domain"), run.params().integer("lambda"), run.backend()) {}

  Prg coins(std::string_view step, u64 number) const { return run_.coins("ore", number).derive(step); }

  SecretKey setup(const Prg& coins) const { return {{}, ore_.setup(coins)}; }
  FunctionKey keygen(const SecretKey& msk, u64 y, const Prg& coins) const { return encrypt(msk, y, coins); }
  Ciphertext encrypt(const SecretKey& msk, u64 x, const Prg& coins) const {
    Ciphertext ct{{ciphertexts_.take()}};
    ore_.encrypt(msk.key, x, coins, *ct.bytes);
    return ct;
  }
  std::string decrypt(const FunctionKey& y, const Ciphertext& x) const { return order_of(ore_, *x.bytes, *y.bytes); }

 private:
  const Run& run_;
  StoragePool& ciphertexts_;
  BasicOre ore_;
};

/// Any two ciphertexts compare, in the order in which they are given, and a key stands on the right.
[[noreturn]] void play_basic_ore(Party& party) {
  const Params& params = party.run().params();
  const BasicOre ore(params.integer("domain"), params.integer("lambda"), party.run().backend());
  const auto make_key = [&] {
    party.refuse_at_setup({"x", "y"});
    party.write(Party::Folder::secret, "master_secret_key",
                [&](Storage& out) { ore.store_key(ore.setup(party.coins("setup")), out); });
  };
  const auto encrypt = [&](const std::string& name) {
    const BasicOre::Key key = ore.load_key(*party.open(Party::Folder::secret, "master_secret_key"));
    const u64 value = Comparisons::value_from(party, name);
    party.give([&](Storage& out) { ore.encrypt(key, value, party.coins("encrypt"), out); });
  };
  const auto compare = [&] {
    const std::vector<Party::Received>& both = party.received();
    require(both.size() == 2, "decrypt takes two ciphertexts, or a key and a ciphertext");
    const u64 left = both[0].role == Party::Role::key && both[1].role != Party::Role::key ? 1 : 0;
    party.print(order_of(ore, *both[left].bytes, *both[1 - left].bytes));
  };
  party.play(
      {.setup = make_key, .keygen = [&] { encrypt("y"); }, .encrypt = [&] { encrypt("x"); }, .decrypt = compare});
}

void measure_basic_ore(Run& run) {
  run.security(basic_ore_label(run.params().integer("domain"), run.params().integer("lambda")));
  if (Party* party = run.party()) play_basic_ore(*party);
  StoragePool ciphertexts(run);
  measure_scheme(run, Comparisons(run.params()), [&](const Prg&) { return StreamedOre(run, ciphertexts); });
}

Parameter basic_lambda_parameter() {
  Parameter lambda = integer("lambda", 80, MapChoice::min_lambda, 128, "bits of a slot's key and of a nonce");
  lambda.levels = {{40, i64{80}}, {64, i64{128}}};
  return lambda;
}

const Registration basic_ore({
    .name = "ore-basic",
    .summary = "Lewi and Wu's order-revealing encryption, whose ciphertext has a bit for each value of the domain",
    .security_note = "Secret-key, in the random oracle model. It reveals only the order. It has at most lambda/2 bits, "
                     "and so is a toy at every lambda that it takes.",
    .parameters = std::vector{integer("domain", 1'000'000, 2, BasicOre::max_domain,
                                      "values are below this; program-sizes has larger ones"),
                              basic_lambda_parameter()} +
                  Comparisons::parameters(),
    .metrics = metrics_of<StreamedOre>(),
    .uses_threads = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = aes_runs_on,
    .estimate =
        [](const Params& params) {
          const Comparisons validated(params);
          require_level(params, basic_ore_label(params.integer("domain"), params.integer("lambda")));
          const auto domain = static_cast<double>(params.integer("domain"));
          return Estimate{static_cast<double>(params.integer("repeats") + 1) * (0.01 + 2.8e-8 * domain),
                          48e6 + 5 * domain, domain / 4};
        },
    .run = measure_basic_ore,
});

}  // namespace
}  // namespace cryptosweep::fivegen
