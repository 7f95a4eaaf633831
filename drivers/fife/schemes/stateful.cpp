// The stateful scheme (thesis 3.3.2): q instances encrypt the same x, and each key gets its own.

#include "drivers/fife/schemes/scheme.hpp"

namespace cryptosweep::fife {
namespace {

class Stateful final : public Scheme {
 public:
  using Scheme::Scheme;

 private:
  KeyPlan plan_key(Storage& secret_key, View y, const Prg& /*coins*/) const override {
    parameters().function.require_y(y, true);  // a refused y uses up no key
    const u64 state = keys_issued(secret_key);
    require<KeysExhausted>(state < parameters().instances, "this master key has issued all its ",
                           parameters().instances, " keys");
    // Counted before the key exists: a crash may waste an instance, and can never reuse one.
    set_keys_issued(secret_key, state + 1);
    return {{state}, {y.begin(), y.end()}};
  }
};

}  // namespace

std::unique_ptr<Scheme> make_stateful(const Parameters& parameters, Backend backend, Shard shard) {
  return std::make_unique<Stateful>(parameters, backend, std::move(shard));
}

}  // namespace cryptosweep::fife
