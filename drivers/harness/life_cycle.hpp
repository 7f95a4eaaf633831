#pragma once

// Repeats, times, stores, reloads and checks a scheme's algorithms, so that a metric means the same for every scheme.
// docs/measuring.md says what is on each clock.

#include "drivers/harness/scheme_parties.hpp"

namespace cryptosweep::harness {

/// The steps that a scheme has, as far as its metrics depend on them.
struct Steps {
  MetricNames names;
  bool has_bytes;  ///< without a stored ciphertext there are no totals, which would pass for those of other schemes
  bool streams_ciphertext;
  bool precompute;
  bool logarithm_table;
  bool policy_tables;
  bool key_tables;
  bool function_key_tables;
};

template <class S>
concept PreparesFunctionKeys = requires(const S& scheme, FunctionKeyOf<S>& key) {
  { scheme.prepare(key) } -> std::same_as<u64>;
};

template <class S>
inline constexpr Steps steps_of{
    .names = names_of<S>(),
    .has_bytes = !std::derived_from<typename S::Ciphertext, NotStored>,
    .streams_ciphertext = IsStreamed<typename S::Ciphertext>,
    .precompute = requires(S& scheme) { scheme.prepare(); },
    .logarithm_table = requires(S& scheme) { scheme.prepare_logarithm(); },
    .policy_tables = requires(S& scheme) { scheme.prepare_policy(); },
    .key_tables = requires(const S& scheme, PublicKeyOf<S>& mpk) { scheme.prepare(mpk); },
    .function_key_tables = PreparesFunctionKeys<S>,
};

std::vector<Metric> metrics_of(const Steps& steps);
/// The metrics that measure_scheme() records, for the experiment to declare.
template <KeyedScheme S>
std::vector<Metric> metrics_of() {
  return metrics_of(steps_of<S>);
}

/// But for `each_repeat`, the first repeat's scheme serves all repeats, since sizes may depend on its random modulus.
enum class Tables : u8 {
  none,
  shared,
  each_repeat,  ///< for a scheme that is not random, and is quick to make with its tables
};

/// An object whose type is out of sight, so that the steps are compiled once and not for every scheme.
struct AnyObject {
  std::string_view metric;
  std::function<Storage*()> streamed = nullptr;
  std::function<void(Storage&)> store = nullptr;
  std::function<void(Storage&)> load = nullptr;
  Work discard = nullptr;
};

/// The part of the life cycle that needs no types.
class StepTimer {
 public:
  StepTimer(Run& run, bool has_totals) : run_(run), has_totals_(has_totals) {}

  /// Times an algorithm that makes `objects`, and then storing them. It leaves each as it is read back from its bytes.
  /// Streamed objects are left for measure().
  void time_making(std::string_view step, const Work& algorithm, const std::vector<AnyObject>& objects);
  void measure(const AnyObject& streamed);
  /// Times encryption and storing, and then loading.
  void time_encrypt(const Work& algorithm, const AnyObject& ciphertext);
  /// Times decryption of the ciphertext that time_encrypt() left.
  void time_decrypt(std::string_view step, const Work& algorithm);
  /// Times the tables of the object that was stored last. It is read again for each try, to be rid of the last's.
  void time_tables(const std::string& metric, const Work& prepare, const AnyObject& key);

  bool is_reproducible = true;

 private:
  Sample take_making(const std::string& step, const Work& algorithm, const std::vector<AnyObject>& objects);
  Sample take_storing(const AnyObject& object);

  Run& run_;
  bool has_totals_;
  std::unique_ptr<Storage> bytes_ = run_.storage();
  std::optional<Sample> loading_;  ///< none for a streamed ciphertext
};

/// One point's scheme and master keys, and the steps that all function classes share.
template <KeyedScheme S>
class LifeCycle {
 public:
  using FunctionKey = FunctionKeyOf<S>;
  using Ciphertext = typename S::Ciphertext;
  using Make = std::function<S(const Prg& coins)>;
  static constexpr Steps steps = steps_of<S>;

  LifeCycle(Run& run, Make make, Tables tables)
      : run_(run), make_(std::move(make)), tables_(tables), timer_(run, steps.has_bytes) {}

  const S& scheme() const { return *scheme_; }
  Keys<S>& keys() { return *keys_; }

  Prg coins(std::string_view step, u64 number) const {
    if constexpr (requires { scheme().coins(step, number); }) return scheme().coins(step, number);
    return run_.coins(step, number);
  }

  /// Begins a repeat: makes the scheme and fresh master keys, with their tables.
  void setup(u64 number) {
    keys_.reset();
    make_scheme(number);
    if constexpr (requires { scheme().is_reproducible(); }) timer_.is_reproducible = scheme().is_reproducible();
    const Prg random = coins("setup", number);
    AnyObject mpk = any(steps.names.public_key, [this]() -> auto& { return keys_->mpk; });
    AnyObject msk = any(steps.names.secret_key, [this]() -> auto& { return keys_->msk; });
    timer_.time_making("setup", [&] { keys_.emplace(setup_of(scheme(), random)); }, {msk, mpk});
    timer_.measure(mpk);
    if constexpr (steps.key_tables)
      if (tables_ != Tables::none && encrypts_publicly(scheme()))
        timer_.time_tables("key_tables", [&] { scheme().prepare(keys_->mpk); }, mpk);
  }

  template <class Function>
  FunctionKey keygen(const Function& y, u64 number) {
    const Prg random = coins("keygen", number);
    std::optional<FunctionKey> key;
    const AnyObject made = any(steps.names.function_key, [&]() -> auto& { return *key; });
    timer_.time_making(steps.names.keygen, [&] { key.emplace(keygen_of(scheme(), *keys_, y, random)); }, {made});
    // A streamed master key is measured only now, since keygen may have counted the key in it.
    timer_.measure(any(steps.names.secret_key, [this]() -> auto& { return keys_->msk; }));
    timer_.measure(made);
    if constexpr (steps.function_key_tables)
      if (tables_ != Tables::none) {
        u64 bytes = 0;
        timer_.time_tables("function_key_tables", [&] { bytes = scheme().prepare(*key); }, made);
        run_.record_measurement("function_key_memory", bytes);
      }
    if constexpr (requires { scheme().after_keygen(*key); }) scheme().after_keygen(*key);
    return std::move(*key);
  }

  /// Times algorithm(), and gives its ciphertext as it is read back.
  Ciphertext encrypt(const std::function<Ciphertext()>& algorithm) {
    std::optional<Ciphertext> ct;
    timer_.time_encrypt([&] { ct.emplace(algorithm()); }, any("ciphertext", [&]() -> auto& { return *ct; }));
    return std::move(*ct);
  }

  void decrypt(const Work& algorithm) { timer_.time_decrypt(steps.names.decrypt, algorithm); }

 private:
  /// `find` gives the object, which need not exist yet.
  template <class Find>
  AnyObject any(std::string_view metric, Find find) const {
    using Object = std::remove_reference_t<decltype(find())>;
    AnyObject object{.metric = metric, .discard = [find] { find() = Object{}; }};
    if constexpr (IsStreamed<Object>) {
      object.streamed = [find] { return find().bytes.get(); };
    } else if constexpr (StoredByScheme<Object, S> || Archived<Object, S>) {
      object.store = [this, find](Storage& out) { store_by(scheme(), find(), out); };
      object.load = [this, find](Storage& in) { find() = load_by<Object>(scheme(), in); };
    }
    return object;
  }

  void make_scheme(u64 number) {
    constexpr bool has_tables = steps.precompute || steps.logarithm_table || steps.policy_tables;
    if (tables_ == Tables::each_repeat) scheme_.reset();
    Prg random = run_.coins("paramgen", number);
    std::unique_ptr<S> made;
    const auto make = [&] {
      made.reset();
      made.reset(new S(make_(random)));  // a scheme need not be movable
    };
    const std::string step(steps.names.paramgen);
    step.empty() ? make() : run_.record(step, run_.take({step, make, [&] { made.reset(); }}));
    if (scheme_) {
      if (!tables_lack_precision()) return;
      scheme_.reset();
      random = run_.coins("paramgen", 0);  // the same scheme afresh, for another sample of its tables
      make();
    }
    if (has_tables && tables_ != Tables::none) {
      // Each try starts afresh, so as not to hold two sets of tables, unless that takes a search for primes.
      const bool is_quick = step.empty() || run_.median_of(step) < 0.01;
      run_.take({"tables", [&] { build_tables(*made); }, is_quick ? Work(make) : nullptr});
    }
    scheme_ = std::move(made);
  }

  void build_tables(S& made) {
    if constexpr (steps.precompute) run_.part("precompute", [&] { made.prepare(); });
    if constexpr (steps.logarithm_table) run_.part("logarithm_table", [&] { made.prepare_logarithm(); });
    if constexpr (steps.policy_tables) run_.part("policy_tables", [&] { made.prepare_policy(); });
  }

  bool tables_lack_precision() const {
    return run_.lacks_precision("precompute") || run_.lacks_precision("logarithm_table") ||
           run_.lacks_precision("policy_tables");
  }

  Run& run_;
  Make make_;
  Tables tables_;
  StepTimer timer_;
  std::unique_ptr<S> scheme_;
  std::optional<Keys<S>> keys_;
};

template <class Make>
using MadeBy = std::invoke_result_t<Make, const Prg&>;

/// Decrypts under the repeat's master keys for each of the class's trials, which replace `key` and `ct`.
template <class S, class F>
void check_trials(Run& run, const F& functions, LifeCycle<S>& life, const typename F::Function* y,
                  const typename F::Message* x, FunctionKeyOf<S>& key, typename S::Ciphertext& ct) {
  u64 count = 0;
  for (const auto& trial : functions.trials(run, run.repeat_number())) {
    const Prg coins = run.coins("trial", run.repeat_number()).derive("trial", count++);
    // The old objects go first, since they may be as large as the disk allows.
    if (trial.function) {
      y = &*trial.function;
      key = {};
      key = keygen_of(life.scheme(), life.keys(), *y, coins.derive("keygen"));
    }
    if (trial.message) {
      x = &*trial.message;
      ct = {};
      ct = encrypt_of(life.scheme(), life.keys(), *x, coins.derive("encrypt"));
    }
    functions.check(run, decrypt_of(life.scheme(), life.keys().mpk, key, ct), *y, *x);
  }
}

/// Measures a whole point of the scheme that make(coins) returns, or carries out the command of one of its parties.
template <FunctionClass F, class Make, SchemeFor<F> S = MadeBy<Make>>
void measure_scheme(Run& run, const F& functions, const Make& make, Tables tables = Tables::shared) {
  if (Party* party = run.party()) party->play(algorithms_of<S>(*party, functions, make));
  LifeCycle<S> life(run, make, tables);
  u64 messages = 0;
  run.repeat([&](u64 number) {
    life.setup(number);
    const S& scheme = life.scheme();
    const auto y = functions.function(run, number);
    auto key = life.keygen(y, number);

    u64 count = 1;
    if constexpr (requires { functions.messages_in(run, number); }) count = functions.messages_in(run, number);
    for (; count > 0; --count, ++messages) {
      const auto x = functions.message(run, messages);
      const Prg coins = life.coins("encrypt", messages);
      auto ct = life.encrypt([&] { return encrypt_of(scheme, life.keys(), x, coins); });
      decltype(decrypt_of(scheme, life.keys().mpk, key, ct)) result{};
      life.decrypt([&] { result = decrypt_of(scheme, life.keys().mpk, key, ct); });
      functions.check(run, result, y, x);
      if constexpr (requires { scheme.after_decrypt(life.keys(), key, ct); })
        scheme.after_decrypt(life.keys(), key, ct);
      if constexpr (requires { functions.trials(run, number); })
        if (count == 1) check_trials(run, functions, life, &y, &x, key, ct);
    }
  });
}

}  // namespace cryptosweep::harness
