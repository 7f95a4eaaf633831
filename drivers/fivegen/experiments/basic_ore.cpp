#include "drivers/fivegen/schemes/basic_ore.hpp"

#include "drivers/classes/comparisons.hpp"
#include "drivers/fivegen/experiments/description.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::fivegen {
namespace {

using namespace harness;

/// A value's ciphertext serves as the key for comparing with it.
class StreamedOre {
 public:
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
  std::string decrypt(const FunctionKey& y, const Ciphertext& x) const {
    if (ore_.is_less(*x.bytes, *y.bytes)) return "<";
    return ore_.is_less(*y.bytes, *x.bytes) ? ">" : "=";
  }

 private:
  const Run& run_;
  StoragePool& ciphertexts_;
  BasicOre ore_;
};

void measure_basic_ore(Run& run) {
  run.security(basic_ore_label(run.params().integer("domain"), run.params().integer("lambda")));
  StoragePool ciphertexts(run);
  measure_scheme(run, Comparisons(run.params()), [&](const Prg&) { return StreamedOre(run, ciphertexts); });
}

const Registration basic_ore({
    .name = "ore-basic",
    .summary = "Lewi and Wu's order-revealing encryption, whose ciphertext has a bit for each value of the domain",
    .security_note = "Secret-key, in the random oracle model. It reveals only the order. It has at most lambda/2 bits, "
                     "and so is a toy at every lambda that it takes.",
    .parameters = std::vector{integer("domain", 1'000'000, 2, BasicOre::max_domain,
                                      "values are below this; program-sizes has larger ones"),
                              integer("lambda", 80, MapChoice::min_lambda, 128,
                                      "bits of a slot's key and of a nonce")} +
                  Comparisons::parameters(),
    .metrics = metrics_of<StreamedOre>(),
    .uses_threads = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = aes_runs_on,
    .estimate =
        [](const Params& params) {
          const Comparisons validated(params);
          const auto domain = static_cast<double>(params.integer("domain"));
          return Estimate{static_cast<double>(params.integer("repeats") + 1) * (0.01 + 2.8e-8 * domain),
                          48e6 + 5 * domain, domain / 4};
        },
    .run = measure_basic_ore,
});

}  // namespace
}  // namespace cryptosweep::fivegen
