#pragma once

// Times the steps that any of this family's schemes has, and stores and reads back each of its objects.

#include <malloc.h>

#include "drivers/fentec/experiments/description.hpp"
#include "drivers/fentec/experiments/estimates.hpp"
#include "drivers/fentec/experiments/labels.hpp"

namespace cryptosweep::fentec {

template <class Scheme>
class Steps {
 public:
  /// make(scheme, coins) emplaces one. That is timed for each repeat, and the first repeat's then serves them all,
  /// so that its tables are built once.
  template <class Make>
  Steps(harness::Run& run, const Make& make) : run_(run) {
    // OpenSSL's tables are countless small blocks, which glibc would merge only later, on the next step's clock.
    mallopt(M_MXFAST, 0);
    for (u64 repeat = run.repeats(); repeat-- > 0;) {
      const Prg coins = run.coins("paramgen", repeat);
      run.time("paramgen", [&] { make(scheme_, coins); });
    }
    if constexpr (requires { scheme_->prepare(); }) {
      if (has_tables()) run.time("precompute", [&] { scheme_->prepare(); });
    }
    if constexpr (requires { scheme_->prepare_logarithm(); }) {
      if (has_tables()) run.time("logarithm_table", [&] { scheme_->prepare_logarithm(); });
    }
  }

  const Scheme& scheme() const { return *scheme_; }
  bool has_tables() const { return run_.params().flag("tables"); }

  /// Times make(coins), and returns what it made as it is read back from its stored form.
  template <class Make>
  auto time_and_store(const std::string& step, const std::string& size, u64 repeat, const Make& make) {
    auto object = timed(step, repeat, make);
    return stored(size, std::move(object), size == "ciphertext");
  }

  auto master_keys(u64 repeat) {
    auto keys = timed("setup", repeat, [&](const Prg& coins) { return scheme_->setup(coins); });
    keys.mpk = stored("master_public_key", std::move(keys.mpk));
    keys.msk = stored("master_secret_key", std::move(keys.msk));
    if constexpr (requires { scheme_->prepare(keys.mpk); }) {
      if (has_tables() && uses_public_key()) run_.time("key_tables", [&] { scheme_->prepare(keys.mpk); });
    }
    return keys;
  }

  template <class Make>
  auto timed(const std::string& step, u64 repeat, const Make& make) {
    const Prg coins = run_.coins(step, repeat);
    decltype(make(coins)) object{};
    run_.time(step, [&] { object = make(coins); });
    return object;
  }

  template <class Object>
  Object stored(const std::string& size, Object object, bool times_loading = false) {
    store_object(*scheme_, std::exchange(object, {}), *storage_);
    run_.measure(size, *storage_);
    const auto load = [&] { object = load_object<Object>(*scheme_, *storage_); };
    times_loading ? run_.time("load", load) : load();
    return object;
  }

  /// One repeat of a vector scheme, each of whose calls gets those of the arguments that it takes.
  template <class Message>
  void repeat(u64 number, const Inputs<Message>& inputs) {
    const Scheme& s = *scheme_;
    const auto keys = master_keys(number);
    const auto key = time_and_store("keygen", "function_key", number, [&](const Prg& coins) {
      if constexpr (requires { s.keygen(keys.msk, inputs.function); })
        return s.keygen(keys.msk, inputs.function);
      else
        return s.keygen(keys.msk, inputs.function, coins);
    });
    const auto ct = time_and_store("encrypt", "ciphertext", number, [&](const Prg& coins) {
      if constexpr (requires { s.encrypts_publicly(); })
        return s.encrypts_publicly() ? s.encrypt(keys.mpk, inputs.message, coins)
                                     : s.encrypt(keys.msk, inputs.message, coins);
      else if constexpr (requires { s.encrypt(keys.mpk, inputs.message, coins); })
        return s.encrypt(keys.mpk, inputs.message, coins);
      else
        return s.encrypt(keys.msk, inputs.message, coins);
    });
    std::vector<i128> results;
    run_.time("decrypt", [&] {
      if constexpr (requires { s.decrypt(key, ct); })
        results = {s.decrypt(key, ct)};
      else
        results = {s.decrypt(keys.mpk, key, ct)};
    });
    for (u64 i = 0; i < inputs.results.size(); ++i)
      run_.check(format_value(results.at(i)), format_value(inputs.results[i]));
  }

 private:
  bool uses_public_key() const {
    if constexpr (requires { scheme_->encrypts_publicly(); }) return scheme_->encrypts_publicly();
    return true;
  }

  harness::Run& run_;
  std::optional<Scheme> scheme_;
  std::unique_ptr<Storage> storage_ = run_.storage();
};

/// A whole point of a vector scheme.
template <class Scheme, class Point, class Make>
void run_steps(harness::Run& run, const Point& point, const Make& make) {
  Steps<Scheme> steps(run, make);
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) steps.repeat(repeat, point.inputs(run, repeat));
}

}  // namespace cryptosweep::fentec
