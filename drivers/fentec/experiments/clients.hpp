#pragma once

// Runs a decentralized scheme. Each rank plays a run of the clients, one after another, and what they publish
// goes through its stored form to all ranks. Times are for one client, but for decryption's.

#include "drivers/fentec/experiments/steps.hpp"

namespace cryptosweep::fentec {

inline std::vector<harness::Metric> client_metrics() {
  return std::vector<harness::Metric>{
             {"paramgen", "s", "making the group"},
             {"setup", "s", "both rounds, for one client"},
             {"setup_round1", "s", "one client's announcement"},
             {"setup_round2", "s", "one client's key, from all announcements"},
             {"keygen", "s", "one client's share of a function key"},
             {"encrypt", "s", "one client's ciphertext"},
             {"decrypt", "s", "combining all shares, and opening all ciphertexts"},
             {"load", "s", "exchanging and reading all ciphertexts, with every check of their elements"},
             {"master_public_key", "B", "the stored size of all clients' announcements"},
             {"master_secret_key", "B", "the stored size of all clients' keys"},
             {"function_key", "B", "the stored size of all clients' shares"},
             {"ciphertext", "B", "the stored size of all clients' ciphertexts"}} +
         table_metrics({"precompute", "logarithm_table"});
}

inline void validate_ranks(const harness::Params& params, u64 clients) {
  require(params.integer("ranks") <= clients, "ranks=", params.integer("ranks"), " is more than the ", clients,
          " clients");
}

template <class Scheme>
class Clients {
 public:
  template <class Make>
  Clients(harness::Run& run, u64 clients, const Make& make)
      : run_(run),
        steps_(run, make),
        clients_(clients),
        first_(clients * run.world().rank() / run.world().size()),
        own_(clients * (run.world().rank() + 1) / run.world().size() - first_) {
    run.derived("clients", clients);
  }

  void repeat(u64 number, const Inputs<Vector>& inputs) {
    const Scheme& s = steps_.scheme();
    const View y = inputs.function;
    const u64 part = y.size() / clients_;
    const std::string label = concat("round ", number);
    constexpr bool has_labels = requires(const typename Scheme::ClientKey& key) { s.encrypt(key, y, label); };

    const auto firsts =
        time_each_client("setup_round1", "round1", number, [&](u64, const Prg& coins) { return s.first_round(coins); });
    const double first_seconds = last_seconds_;
    std::vector<typename Scheme::Announcement> announcements;
    for (const auto& each : firsts) announcements.push_back(each.announcement);
    announcements = published("master_public_key", PublicKeyKind::kind, announcements);

    auto keys = time_each_client("setup_round2", "round2", number, [&](u64 i, const Prg& coins) {
      return s.second_round(first_ + i, firsts[i], announcements, coins);
    });
    run_.sample("setup", first_seconds + last_seconds_);
    keys = read<typename Scheme::ClientKey>(stored("master_secret_key", SecretKeyKind::kind, keys), own_);

    const auto shares = published(
        "function_key", FunctionKeyKind::kind,
        time_each_client("keygen", "keygen", number, [&](u64 i, const Prg&) { return s.keygen(keys[i], y); }));
    const auto cts = published("ciphertext", CiphertextKind::kind,
                               time_each_client("encrypt", "encrypt", number, [&](u64 i, const Prg& coins) {
                                 const View x = View(inputs.message).subspan((first_ + i) * part, part);
                                 if constexpr (has_labels)
                                   return s.encrypt(keys[i], x, label);
                                 else
                                   return s.encrypt(keys[i], x, coins);
                               }));
    i64 result = 0;
    run_.time("decrypt", [&] {
      if constexpr (has_labels)
        result = s.decrypt(y, shares, cts, label);
      else
        result = s.decrypt(y, shares, cts);
    });
    run_.check(format_value(result), format_value(inputs.results[0]));
  }

 private:
  /// make(i, coins) for this rank's clients.
  template <class Make>
  auto time_each_client(const std::string& step, std::string_view purpose, u64 repeat, const Make& make) {
    std::vector<Prg> coins;
    for (u64 i = 0; i < own_; ++i) coins.push_back(run_.coins(purpose, repeat).derive("client", first_ + i));
    std::vector<decltype(make(0, coins[0]))> objects(own_);
    const double seconds = run_.seconds_of([&] {
      for (u64 i = 0; i < own_; ++i) objects[i] = make(i, coins[i]);
    });
    last_seconds_ = seconds / static_cast<double>(ceil_div(clients_, run_.world().size()));
    run_.sample(step, last_seconds_);
    return objects;
  }

  /// Measures all clients' objects as one, with a record for each, and returns this rank's records as read back.
  template <class Object>
  std::vector<u8> stored(const std::string& size, std::string_view kind, std::vector<Object> objects) {
    const Scheme& s = steps_.scheme();
    Archive archive;
    archive.begin_records(clients_, archived(s, objects[0]).written().size());
    for (Object& object : objects) s.visit(archive, object);
    archive.store(kind, s.label(), *storage_);
    run_.measure(size, *storage_);
    return Archive::load(kind, s.label(), *storage_);
  }

  template <class Object>
  std::vector<Object> read(std::span<const u8> bytes, u64 count) const {
    std::vector<Object> objects(count);
    const u64 each = bytes.size() / count;
    parallel_for(count,
                 [&](u64 i) { objects[i] = unarchived<Object>(steps_.scheme(), bytes.subspan(i * each, each)); });
    return objects;
  }

  /// Gives every rank the objects of all clients.
  template <class Object>
  std::vector<Object> published(const std::string& size, std::string_view kind, std::vector<Object> objects) {
    const std::vector<u8> own = stored(size, kind, objects);
    const auto exchange = [&] { objects = read<Object>(run_.world().gather(own), clients_); };
    kind == CiphertextKind::kind ? run_.time("load", exchange) : exchange();
    return objects;
  }

  harness::Run& run_;
  Steps<Scheme> steps_;
  u64 clients_;
  u64 first_;
  u64 own_;
  double last_seconds_ = 0;
  std::unique_ptr<Storage> storage_ = run_.storage();
};

}  // namespace cryptosweep::fentec
