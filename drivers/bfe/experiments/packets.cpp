#include "drivers/bfe/experiments/packets.hpp"

#include <utility>

namespace cryptosweep::bfe {
namespace {

using namespace harness;

/// Ethernet, IP, and TCP with timestamps: what a capture on loopback adds to a payload.
constexpr u64 captured_header_bytes = 66;

/// Empty for what the thesis's traces leave out.
std::string part_of(const tls::SentRecord& record) {
  const std::string& message = record.message;
  if (message == "alert" || message == "session-ticket") return "";
  if (message == "application-data") return record.is_from_server ? "response" : "request";
  if (record.is_from_server)
    return message == "server-hello" || message == "change-cipher-spec" ? "server_hello" : "server_flight";
  std::string name = message == "finished" ? "client_finished" : message;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace

std::vector<Metric> packet_metrics(bool has_early_data) {
  std::vector<std::string> parts{"client_hello",    "server_hello", "server_flight", "change_cipher_spec",
                                 "client_finished", "request",      "response"};
  if (has_early_data) parts.emplace_back("end_of_early_data");
  std::vector<Metric> metrics;
  for (const std::string& part : parts) {
    metrics.push_back({part + "_elapsed", "s", "when it was sent, from the ClientHello"});
    metrics.push_back({part + "_delta", "s", "and from the part before it"});
    metrics.push_back({part + "_packet_length", "B", "its TLS bytes, and the 66 B of headers that a capture shows"});
  }
  return metrics;
}

void record_packets(Run& run, const std::vector<tls::SentRecord>& records) {
  const bool is_first = !run.has_series("trace");
  std::map<std::string, u64> bytes;
  double before = 0;
  for (const tls::SentRecord& record : records) {
    const double elapsed = std::chrono::duration<double>(record.time - records[0].time).count();
    if (is_first)
      run.add_row("trace", {{"packet", static_cast<i64>(record.packet)},
                            {"sender", std::string(record.is_from_server ? "server" : "client")},
                            {"message", record.message},
                            {"bytes", static_cast<i64>(record.bytes)},
                            {"elapsed", elapsed}});
    const std::string part = part_of(record);
    if (part.empty()) continue;
    if (!bytes.contains(part)) {
      run.sample(part + "_elapsed", elapsed);
      run.sample(part + "_delta", elapsed - std::exchange(before, elapsed));
    }
    bytes[part] += record.bytes;
  }
  if (is_first)
    for (const auto& [part, count] : bytes) run.computed(part + "_packet_length", count + captured_header_bytes);
}

}  // namespace cryptosweep::bfe
