#pragma once

// Makes one scheme of a decentralized scheme's clients. Each rank plays a run of them, one after another, and what
// they publish goes through its stored form to all ranks.

#include "drivers/fentec/experiments/client_parties.hpp"
#include "drivers/fentec/experiments/measure.hpp"

namespace cryptosweep::fentec {

inline std::vector<harness::Metric> client_metrics() {
  return {{"setup_client", "s", "one client's part of setup"},
          {"setup_round1", "s", "of that, its announcement"},
          {"setup_round2", "s", "and its key, from all announcements"},
          {"keygen_client", "s", "one client's share of a function key"},
          {"encrypt_client", "s", "one client's ciphertext"}};
}

inline void validate_ranks(const harness::Params& params, u64 clients) {
  require(params.integer("ranks") <= clients, "ranks=", params.integer("ranks"), " is more than the ", clients,
          " clients");
}

template <class Scheme>
class Clients {
 public:
  /// One object of each client. It is made and stored for this rank's clients, and unless it is secret read for all.
  template <class Kind, class Object>
  struct OfEach : Kind {
    std::vector<Object> each;
  };
  using PublicKey = OfEach<PublicKeyKind, typename Scheme::Announcement>;
  using SecretKey = OfEach<SecretKeyKind, typename Scheme::ClientKey>;
  using FunctionKey = OfEach<FunctionKeyKind, typename Scheme::KeyShare>;
  using Ciphertext = OfEach<CiphertextKind, typename Scheme::Ciphertext>;

  template <class... Arguments>
  Clients(harness::Run& run, u64 clients, const Arguments&... arguments)
      : run_(run),
        scheme_(arguments...),
        clients_(clients),
        first_(clients * run.world().rank() / run.world().size()),
        own_(clients * (run.world().rank() + 1) / run.world().size() - first_),
        one_client_(1 / static_cast<double>(ceil_div(clients, run.world().size()))) {}

  void prepare() { scheme_.prepare(); }
  void prepare_logarithm() { scheme_.prepare_logarithm(); }

  /// Each round has coins of its own.
  MasterKeys<PublicKey, SecretKey> setup(const Prg&) const {
    MasterKeys<PublicKey, SecretKey> keys;
    const auto both_rounds = [&] {
      const auto firsts = each_client("setup_round1", run_.coins("round1", run_.repeat_number()),
                                      [&](u64, const Prg& coins) { return scheme_.first_round(coins); });
      for (const auto& first : firsts) keys.mpk.each.push_back(first.announcement);
      PublicKey all;
      run_.off_clock([&] { all = read<PublicKey>(run_.world().gather(records_of(keys.mpk).written()), clients_); });
      keys.msk.each = each_client(
          "setup_round2", run_.coins("round2", run_.repeat_number()),
          [&](u64 i, const Prg& coins) { return scheme_.second_round(first_ + i, firsts[i], all.each, coins); });
    };
    run_.part("setup_client", both_rounds, one_client_);
    return keys;
  }

  FunctionKey keygen(const SecretKey& msk, View y, const Prg& coins) const {
    y_.assign(y.begin(), y.end());
    return {{}, each_client("keygen_client", coins, [&](u64 i, const Prg&) { return scheme_.keygen(msk.each[i], y); })};
  }

  Ciphertext encrypt(const SecretKey& msk, View x, const Prg& coins) const {
    const u64 length = x.size() / clients_;
    const std::string label = round_label();
    return {{}, each_client("encrypt_client", coins, [&](u64 i, const Prg& own_coins) {
              const View own = x.subspan((first_ + i) * length, length);
              if constexpr (HasLabels<Scheme>)
                return scheme_.encrypt(msk.each[i], own, label);
              else
                return scheme_.encrypt(msk.each[i], own, own_coins);
            })};
  }

  auto decrypt(const FunctionKey& shares, const Ciphertext& cts) const {
    if constexpr (HasLabels<Scheme>)
      return scheme_.decrypt(y_, shares.each, cts.each, round_label());
    else
      return scheme_.decrypt(y_, shares.each, cts.each);
  }

  template <class All>
  void store(const All& objects, Storage& out) const {
    records_of(objects).store(All::kind, scheme_.label(), out);
  }

  template <class All>
  All load(harness::As<All>, Storage& in) const {
    const std::vector<u8> own = Archive::load(All::kind, scheme_.label(), in);
    return std::is_same_v<All, SecretKey> ? read<All>(own, own_) : read<All>(run_.world().gather(own), clients_);
  }

 protected:
  const Scheme& scheme() const { return scheme_; }
  View function() const { return y_; }
  std::string round_label() const { return concat("round ", run_.repeat_number()); }

 private:
  /// make(i, coins) for this rank's clients. `metric` gets the time of one.
  template <class Make>
  auto each_client(const std::string& metric, const Prg& coins, const Make& make) const {
    std::vector<decltype(make(0, coins))> objects(own_);
    const auto make_all = [&] {
      for (u64 i = 0; i < own_; ++i) objects[i] = make(i, coins.derive("client", first_ + i));
    };
    run_.part(metric, make_all, one_client_);
    return objects;
  }

  template <class All>
  Archive records_of(const All& objects) const {
    Archive archive;
    archive.begin_records(clients_, archived(scheme_, objects.each[0]).written().size());
    for (const auto& object : objects.each) archive.constant(archived(scheme_, object).written());
    return archive;
  }

  template <class All>
  All read(std::span<const u8> bytes, u64 count) const {
    All objects;
    objects.each.resize(count);
    if constexpr (Archive archive(bytes); requires { scheme_.visit_each(archive, objects.each); }) {
      scheme_.visit_each(archive, objects.each);
      archive.finish_reading();
    } else {
      const u64 size = bytes.size() / count;
      parallel_for(count, [&](u64 i) {
        objects.each[i] = unarchived<typename decltype(All::each)::value_type>(scheme_, bytes.subspan(i * size, size));
      });
    }
    return objects;
  }

  harness::Run& run_;
  Scheme scheme_;
  u64 clients_;
  u64 first_;
  u64 own_;
  double one_client_;  ///< as a share of the busiest rank's work
  mutable Vector y_;   ///< the function is public, and no part of a key's shares
};

}  // namespace cryptosweep::fentec
