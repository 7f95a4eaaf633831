// Early data under a ticket whose key is punctured: the rival to BFE for a client that has connected before.

#include <atomic>
#include <numeric>
#include <semaphore>

#include "drivers/bfe/experiments/labels.hpp"
#include "drivers/bfe/experiments/link.hpp"
#include "drivers/bfe/schemes/resumption_key.hpp"

namespace cryptosweep::bfe {
namespace {

using namespace harness;

constexpr u64 spending_steps = 20;

/// Throws BadInput.
ResumptionShape resumption_shape(const Params& params) {
  const u64 tickets = params.integer("tickets");
  require(params.integer("repeats") <= tickets, "each repeat spends a ticket, so tickets must be at least repeats");
  const u64 bits = params.integer("modulus_bits");
  require(bits == 2048 || bits == 3072, "modulus_bits must be 2048 or 3072, not ", bits);
  if (params.text("prf") == "rsa") return {tickets, bits};
  params.require_default("modulus_bits", "on the tree");
  return {tickets};
}

/// A server's keys, with the times of its last calls.
class TimedTickets final : public tls::TicketKeys {
 public:
  explicit TimedTickets(ResumptionKey& key) : key_(key) {}

  /// The client sends its Finished before it reads the response. On the core that they share, the server would then
  /// derive the next ticket's key within first_byte, so it waits. The limit is for early data that was declined.
  std::optional<u64> issue() override {
    if (std::exchange(is_resuming_, false)) has_response.try_acquire_for(std::chrono::seconds(1));
    return key_.issue();
  }

  std::optional<tls::TicketKey> key_of(u64 number) override {
    std::optional<tls::TicketKey> found;
    last_derivation_ = seconds_of_one([&] { found = key_.key_of(number); });
    return found;
  }

  bool puncture(u64 number) override {
    puncturing = seconds_of_one([&] { is_resuming_ = key_.puncture(number); });
    deriving = last_derivation_;
    spent += is_resuming_ ? 1 : 0;
    return is_resuming_;
  }

  std::atomic<double> deriving = 0;  ///< the key of the ticket that was spent last
  std::atomic<double> puncturing = 0;
  std::atomic<u64> spent = 0;
  std::counting_semaphore<> has_response{0};  ///< the client of each resumption releases it

 private:
  ResumptionKey& key_;
  double last_derivation_ = 0;
  bool is_resuming_ = false;
};

/// After how many punctures the state is measured, from none to all.
std::vector<u64> spending_stops(u64 tickets) {
  const u64 steps = std::min(spending_steps, tickets);
  std::vector<u64> stops;
  for (u64 step = 0; step <= steps; ++step) stops.push_back(tickets * step / steps);
  return stops;
}

/// Issues all tickets of a copy of the fresh key, and spends them in that order. Gives its stored size at each step.
std::vector<u64> sizes_while_spending(ResumptionShape shape, std::span<const u8> fresh, std::span<const u64> order) {
  ResumptionKey key(shape, fresh);
  while (key.issue()) {
  }
  ResumptionKey whole(shape, key.state());
  std::vector<u64> sizes;
  u64 spent = 0;
  for (const u64 stop : spending_stops(order.size())) {
    for (; spent < stop; ++spent)
      require<WrongResult>(key.puncture(order[spent]), "ticket ", order[spent], " was lost before it was spent");
    const SecretVector<u8> state = key.state();
    sizes.push_back(state.size());
    ResumptionKey stored(shape, state);
    require<WrongResult>(spent == 0 || !stored.key_of(order[spent - 1]), "a spent ticket still has its key");
    require<WrongResult>(spent == order.size() || stored.key_of(order[spent]) == whole.key_of(order[spent]).value(),
                         "the punctures changed another ticket's key");
  }
  return sizes;
}

void measure_server_state(Run& run, ResumptionShape shape, const ResumptionKey& key) {
  const SecretVector<u8> fresh = key.state();
  std::vector<u64> order(shape.tickets);
  std::iota(order.begin(), order.end(), 0);
  const std::vector<u64> in_order = sizes_while_spending(shape, fresh, order);
  const Prg coins = run.coins("order");
  for (u64 i = 1; i < order.size(); ++i) std::swap(order[i], order[scale_below(coins.block(0, i), i + 1)]);
  const std::vector<u64> at_random = sizes_while_spending(shape, fresh, order);
  const std::vector<u64> stops = spending_stops(shape.tickets);
  for (u64 step = 0; step < stops.size(); ++step)
    run.add_row("state", {{"punctures", static_cast<i64>(stops[step])},
                          {"in_order", static_cast<i64>(in_order[step])},
                          {"at_random", static_cast<i64>(at_random[step])}});
  run.record_measurement("fresh_state", u64{fresh.size()});
  run.record_measurement("largest_state", std::ranges::max(at_random));
}

u64 bytes_of_ticket(const tls::Session& session) {
  const u8* ticket = nullptr;
  size_t bytes = 0;
  SSL_SESSION_get0_ticket(session.get(), &ticket, &bytes);
  return bytes;
}

void measure_resumption(Run& run) {
  run.require_measurement();
  const ResumptionShape shape = resumption_shape(run.params());
  run.security(resumption_label(shape.modulus_bits));
  std::optional<ResumptionKey> key;
  run.time_once("setup", [&] { key.emplace(shape); });
  measure_server_state(run, shape, *key);

  TimedTickets tickets(*key);
  Link link(run, {.ticket_keys = &tickets});
  tls::Exchange last = link.time_first_connection();  // gives the first ticket, and each resumption the next
  run.record_measurement("ticket", bytes_of_ticket(last.ticket));
  run.repeat([&](u64 repeat) {
    if (repeat >= shape.tickets) return;  // `precision` ends with the tickets
    const tls::Client::Options resuming{.ticket = last.ticket.get(),
                                        .after_first_byte = [&] { tickets.has_response.release(); }};
    run.take({.name = "early", .call = [&] { last = link.exchange(resuming); }, .is_repeatable = false});
    require<WrongResult>(last.was_early, "early data under a fresh ticket was declined");
    run.sample("first_byte", last.first_byte);
    run.sample("derive", tickets.deriving);
    run.sample("puncture", tickets.puncturing);
    link.record_packets();
    link.replay(last.first_flight);
    require<WrongResult>(!link.has_deliveries() && tickets.spent == repeat + 1 && !key->key_of(repeat),
                         "a spent ticket was opened again");
  });
}

Estimate estimate_resumption(const Params& params) {
  const ResumptionShape shape = resumption_shape(params);
  const auto tickets = static_cast<double>(shape.tickets);
  const double handshakes = 0.05 + handshake_seconds(params, 1);
  if (!shape.modulus_bits) return {handshakes + 3e-6 * tickets, 64e6 + 80 * tickets};
  const double size = static_cast<double>(*shape.modulus_bits) / 2048;
  const double powers = 4 * spending_steps + 2 * static_cast<double>(params.integer("repeats"));
  return {handshakes + 2 * std::pow(size, 4.5) + 2.5e-3 * std::pow(size, 3) * powers + 5e-5 * size * size * tickets,
          64e6 + 16 * tickets};
}

Parameter rsa_modulus_parameter() {
  Parameter bits = integer("modulus_bits", 2048, 2048, 3072, "for rsa: 2048 or 3072");
  bits.levels = {{112, i64{2048}, {{"prf", {"rsa"}}}}, {128, i64{3072}, {{"prf", {"rsa"}}}}};
  return bits;
}

const Registration resumption({
    .name = "tls13-pprf",
    .summary = "A later TLS 1.3 connection whose request is early data, under a ticket whose key the server punctures",
    .security_note =
        "needs an earlier connection, while BFE does not; early data is forward secret and accepted at most once",
    .parameters = {choice("prf", std::array<std::string_view, 2>{"tree", "rsa"},
                          "the puncturable function: a GGM tree on AES, or the one from strong RSA"),
                   rsa_modulus_parameter(),
                   integer("tickets", 1000, 1, i64{1} << 24, "how many the server's key is made for"),
                   ping_parameter()},
    .metrics = first_byte_metrics() +
               std::vector<Metric>{
                   {"setup", "s", "making the server's key, which for rsa is a search for two safe primes"},
                   {"derive", "s", "finding the ticket's key, within first_byte"},
                   {"puncture", "s", "erasing it in memory, within first_byte"},
                   {"ticket", "B", "what the client keeps and sends back, without its own secret"},
                   {"fresh_state", "B", "the server's stored state before any puncture"},
                   {"largest_state", "B",
                    "its largest at any of 20 steps, as all tickets come back in a random order"}} +
               packet_metrics(true),
    .estimate = estimate_resumption,
    .run = measure_resumption,
});

}  // namespace
}  // namespace cryptosweep::bfe
