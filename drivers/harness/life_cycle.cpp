#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::harness {
namespace {

std::vector<std::string> listed_if(bool holds, const char* word) {
  return holds ? std::vector<std::string>{word} : std::vector<std::string>{};
}

}  // namespace

std::shared_ptr<Storage> StoragePool::take() {
  const auto unused = std::ranges::find(all_, 1, &std::shared_ptr<Storage>::use_count);
  return unused != all_.end() ? *unused : all_.emplace_back(run_.storage());
}

std::vector<Metric> metrics_of(const Steps& steps) {
  const MetricNames& names = steps.names;
  std::vector<Metric> metrics;
  const auto add = [&](bool has, std::string_view name, const char* unit, const char* help) {
    if (has && !name.empty()) metrics.push_back({std::string(name), unit, help});
  };
  add(true, names.paramgen, "s", "making what the scheme needs before any key: its group, modulus or circuit");
  add(true, "setup", "s", "making the master keys");
  add(true, names.keygen, "s", "making a function key");
  add(true, "encrypt", "s", "making a ciphertext of the whole message");
  add(true, names.decrypt, "s", "finding the result from a ciphertext");
  add(steps.has_bytes && !steps.streams_ciphertext, "store", "s", "writing the ciphertext as bytes");
  add(steps.has_bytes && !steps.streams_ciphertext, "load", "s", "reading it back, with every check of its elements");
  add(steps.has_bytes, "setup_total", "s", "setup, and storing the master keys");
  add(steps.has_bytes && !names.keygen.empty(), "keygen_total", "s", "keygen, and storing the key");
  add(steps.has_bytes, "encrypt_total", "s", "from the message to the ciphertext's bytes");
  add(steps.has_bytes, "decrypt_total", "s", "from those bytes to the result");
  add(steps.precompute, "precompute", "s", "the tables that serve all keys");
  add(steps.logarithm_table, "logarithm_table", "s", "the logarithm's table, which serves all keys");
  add(steps.policy_tables, "policy_tables", "s", "hashing a policy, once for all who encrypt under it");
  add(steps.key_tables, "key_tables", "s", "the tables of one public key");
  add(steps.function_key_tables, "function_key_tables", "s", "the tables of one function key, which serve decrypt");
  add(steps.function_key_tables, "function_key_memory", "B", "those tables' memory, or 0 where none would repay");
  for (const std::string_view object : {names.public_key, names.secret_key, names.function_key, {"ciphertext"}})
    add(steps.has_bytes, object, "B", "its stored size");
  return metrics;
}

Sample StepTimer::take_making(const std::string& step, const Work& algorithm, const std::vector<AnyObject>& objects) {
  // Each call frees the last one's objects first, and so reuses their memory.
  bool exist = false;
  const auto discard = [&] {
    if (std::exchange(exist, false))
      for (const AnyObject& object : objects) object.discard();
  };
  const auto make = [&] {
    discard();
    algorithm();
    exist = true;
  };
  const Sample sample = run_.take({step, make, discard});
  run_.record(step, sample,
              listed_if(std::ranges::any_of(objects, [](auto& o) { return bool(o.streamed); }), "storing"));
  return sample;
}

Sample StepTimer::take_storing(const AnyObject& object) {
  const Sample sample = run_.take({concat("storing ", object.metric), [&] { object.store(*bytes_); }});
  run_.measure(std::string(object.metric), *bytes_, is_reproducible);
  object.discard();
  return sample;
}

void StepTimer::time_making(std::string_view step, const Work& algorithm, const std::vector<AnyObject>& objects) {
  if (step.empty()) return algorithm();
  Sample total = take_making(std::string(step), algorithm, objects);
  for (const AnyObject& object : objects)
    if (object.store) {
      total += take_storing(object);
      object.load(*bytes_);
    }
  if (has_totals_) run_.record(concat(step, "_total"), total);
}

void StepTimer::measure(const AnyObject& streamed) {
  if (streamed.streamed && !streamed.metric.empty())
    run_.measure(std::string(streamed.metric), *streamed.streamed(), is_reproducible);
}

void StepTimer::time_encrypt(const Work& algorithm, const AnyObject& ciphertext) {
  Sample total = take_making("encrypt", algorithm, {ciphertext});
  measure(ciphertext);
  if (ciphertext.store) {
    const Sample storing = take_storing(ciphertext);
    run_.record("store", storing);
    total += storing;
    loading_ = run_.take({"load", [&] { ciphertext.load(*bytes_); }, ciphertext.discard});
    run_.record("load", *loading_);
  }
  if (has_totals_) run_.record("encrypt_total", total);
}

void StepTimer::time_decrypt(std::string_view step, const Work& algorithm) {
  Sample total = run_.take({std::string(step), algorithm});
  run_.record(std::string(step), total, listed_if(has_totals_ && !loading_, "loading"));
  if (loading_) total += *loading_;
  if (has_totals_) run_.record("decrypt_total", total);
}

void StepTimer::time_tables(const std::string& metric, const Work& prepare, const AnyObject& key) {
  const auto reload = [&] {
    if (!key.load) return;
    key.discard();
    key.load(*bytes_);
  };
  run_.record(metric, run_.take({metric, prepare, reload}));
}

}  // namespace cryptosweep::harness
