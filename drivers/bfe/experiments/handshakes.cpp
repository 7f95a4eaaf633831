#include "drivers/bfe/experiments/keys.hpp"
#include "drivers/bfe/experiments/link.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

void measure_plain(Run& run) {
  run.require_measurement();
  const bool resumes = run.params().text("handshake") == "resumed";
  run.security(tls_label());
  Link link(run, {.gives_tickets = resumes});
  tls::Exchange last = link.time_first_connection();  // gives the ticket
  run.repeat([&](u64) {
    run.take({"exchange", [&] { last = link.exchange({.ticket = resumes ? last.ticket.get() : nullptr}); }});
    require<WrongResult>(last.used_pre_shared_key == resumes, "the handshake was not of the kind asked for");
    run.sample("first_byte", last.first_byte);
    link.record_packets();
  });
}

/// The server's side of decapsulation, with its times.
class Opener {
 public:
  Opener(const PublicKey& pk, SecretKey& sk) : pk_(pk), sk_(sk) {
    sk.around_sync = [this](const auto& syncing) { sync = seconds_of_one(syncing); };
  }

  std::optional<SharedKey> open_once(std::span<const u8> ciphertext) {
    std::optional<SharedKey> key;
    const double seconds = seconds_of_one([&] { key = sk_.decrypt_once(pk_, ciphertext); });
    if (key) decrypt = seconds - sync, ++opened;
    return key;
  }

  std::atomic<double> decrypt = 0;
  std::atomic<double> sync = 0;
  std::atomic<u64> opened = 0;

 private:
  const PublicKey& pk_;
  SecretKey& sk_;
};

void measure_early(Run& run) {
  run.require_measurement();
  const Params& params = run.params();
  const pairing::Generators curve(curve_of(params));
  describe(run, early_data_label(basic_label(curve.curve(), construction_of(params), filter_of(params))));
  KeyStore key_store(run, true);
  Prg master_coins = Prg::from_system();
  KeyPair keys = setup(curve, construction_of(params), filter_of(params), master_coins, key_store.path(),
                       [&] { key_store.unlink_file(); });
  wipe(master_coins);
  const auto& pk = keys.pk;
  auto& sk = keys.sk;
  run.time("key_file_read", [&] {
    run.off_clock([&] { sk.reset(); });
    sk = SecretKey::open(KeyLayout::of(*pk), key_store.path());
  });
  if (params.flag("tables")) run.time("key_tables", [&] { pk->prepare(); });

  Opener opener(*pk, *sk);
  Link link(run, {.open_once = [&](std::span<const u8> ciphertext) { return opener.open_once(ciphertext); }});
  link.time_first_connection();
  u64 fallbacks = 0;
  run.repeat([&](u64 repeat) {
    if (repeat >= std::max(run.repeats(), punctures_of(params))) return;  // no precision is worth an overfull filter
    tls::Exchange full;
    run.take({"exchange", [&] { full = link.exchange({}); }});
    run.sample("full_first_byte", full.first_byte);
    double encrypting = 0;
    bool has_slots = false;
    const auto offer = [&] {
      Encapsulation made;
      encrypting = seconds_of_one([&] { made = pk->encrypt(Prg::from_system()); });
      has_slots = sk->has_any(pk->slots_of(made.ciphertext));
      return tls::KeyOffer{std::move(made.ciphertext), made.key};
    };
    tls::Exchange early;
    // Never retaken, since each try would fill the filter further.
    run.take({.name = "early", .call = [&] { early = link.exchange({.offer = offer}); }, .is_repeatable = false});
    require<WrongResult>(early.was_early == has_slots, "early data was ", has_slots ? "declined" : "accepted",
                         " wrongly");
    run.sample(early.was_early ? "first_byte" : "fallback_first_byte", early.first_byte);
    run.sample("encrypt", encrypting);
    if (!early.was_early) {
      ++fallbacks;
      return;
    }
    run.sample("decrypt", opener.decrypt);
    if (key_store.is_on_disk()) run.sample("sync", opener.sync);
    link.record_packets();
    link.replay(early.first_flight);
    require<WrongResult>(!link.has_deliveries() && opener.opened == repeat + 1 - fallbacks,
                         "a replayed flight was opened");
  });
  run.record_measurement("fallbacks", fallbacks);
  // Early data saves one round trip, and costs what is left of the difference.
  run.computed("break_even_ping",
               std::max(0.0, ping_of(params) + run.median_of("first_byte") - run.median_of("full_first_byte")));
}

const Registration plain({
    .name = "tls13",
    .summary = "An ordinary TLS 1.3 handshake and one request, over loopback TCP",
    .security_note = "X25519, and a P-256 certificate",
    .parameters = {choice("handshake", std::array<std::string_view, 2>{"full", "resumed"},
                          "resumed is from a ticket, with a key exchange and no early data"),
                   ping_parameter()},
    .metrics = first_byte_metrics() + packet_metrics(false),
    .estimate = [](const Params& params) { return Estimate{0.05 + handshake_seconds(params, 1), 64e6}; },
    .run = measure_plain,
});

const Registration early({
    .name = "tls13-bfe",
    .summary = "A first TLS 1.3 connection whose request is early data, under a key that BFE encapsulates",
    .security_note =
        "early data is forward secret and accepted at most once; with it no certificate is sent, and the BFE public "
        "key is what authenticates the server",
    .parameters = std::vector{construction_parameter(), curve_for_many_powers({{"construction", {"broadcast"}}}),
                              ping_parameter()} +
                  filter_parameters() + std::vector{tables_parameter()},
    .metrics = first_byte_metrics() +
               std::vector<Metric>{
                   {"full_first_byte", "s", "the same for full handshakes, taken in turn with these"},
                   {"break_even_ping", "s", "the ping above which early data is sooner, from those two"},
                   {"encrypt", "s", "making a ciphertext, as the client does within first_byte"},
                   {"decrypt", "s", "the server's decapsulation and puncture, within first_byte"},
                   {"sync", "s", "making the puncture durable, within first_byte"},
                   {"fallbacks", "count", "false positives, which took a full handshake and are not in first_byte"},
                   {"fallback_first_byte", "s", "the time to their first byte"},
                   {"key_file_read", "s", "opening and mapping the secret key, once for a server"},
                   {"key_tables", "s", "the public key's tables, which client and server both have"}} +
               packet_metrics(true),
    .estimate =
        [](const Params& params) {
          const Costs costs(params);
          const Construction construction = construction_of(params);
          require_level(params, early_data_label(basic_label(curve_of(params), construction, filter_of(params))));
          const double key_bytes = 2 * costs.slots * costs.g1_bytes;
          return Estimate{0.2 + costs.setup_seconds(construction) + handshake_seconds(params, 2) +
                              costs.repeats * (0.01 + 2.2 * costs.encrypt_seconds(construction)),
                          128e6 + key_bytes, key_bytes};
        },
    .run = measure_early,
});

}  // namespace
}  // namespace cryptosweep::bfe
