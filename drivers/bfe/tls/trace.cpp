#include "drivers/bfe/tls/trace.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace cryptosweep::tls {
namespace {

const std::map<int, std::string> record_names{{SSL3_RT_CHANGE_CIPHER_SPEC, "change-cipher-spec"},
                                              {SSL3_RT_ALERT, "alert"},
                                              {SSL3_RT_APPLICATION_DATA, "application-data"}};
const std::map<int, std::string> handshake_names{{SSL3_MT_CLIENT_HELLO, "client-hello"},
                                                 {SSL3_MT_SERVER_HELLO, "server-hello"},
                                                 {SSL3_MT_NEWSESSION_TICKET, "session-ticket"},
                                                 {SSL3_MT_END_OF_EARLY_DATA, "end-of-early-data"},
                                                 {SSL3_MT_ENCRYPTED_EXTENSIONS, "extensions"},
                                                 {SSL3_MT_CERTIFICATE, "certificate"},
                                                 {SSL3_MT_CERTIFICATE_VERIFY, "certificate-verify"},
                                                 {SSL3_MT_FINISHED, "finished"}};

std::string name_among(const std::map<int, std::string>& names, int type) {
  return names.contains(type) ? names.at(type) : "handshake";
}

}  // namespace

void Trace::follow(SSL* connection) {
  End* const end = &ends_.at(SSL_is_server(connection));
  SSL_set_msg_callback(connection, on_message);
  SSL_set_msg_callback_arg(connection, end);
  BIO_set_callback_ex(SSL_get_wbio(connection), on_socket);
  BIO_set_callback_arg(SSL_get_wbio(connection), reinterpret_cast<char*>(end));
}

// OpenSSL shows a record's header first, and then what is inside it.
void Trace::on_message(int is_sent, int, int kind, const void* bytes, size_t count, SSL*, void* argument) {
  if (is_sent == 0 || count == 0) return;
  End& end = *static_cast<End*>(argument);
  const auto* const content = static_cast<const u8*>(bytes);
  const std::lock_guard lock(end.trace->lock_);
  if (kind == SSL3_RT_HEADER)
    end.records.push_back(
        {{}, 0, end.is_server, name_among(record_names, content[0]), count + 256 * content[3] + content[4]});
  else if (kind == SSL3_RT_INNER_CONTENT_TYPE && !end.records.empty())
    end.records.back().message = name_among(record_names, content[0]);
  else if (kind == SSL3_RT_HANDSHAKE && !end.records.empty())
    end.records.back().message = name_among(handshake_names, content[0]);
}

long Trace::on_socket(BIO* socket, int event, const char*, size_t, int, long, int result, size_t*) {
  if (event != BIO_CB_WRITE) return result;
  End& end = *reinterpret_cast<End*>(BIO_get_callback_arg(socket));
  const std::lock_guard lock(end.trace->lock_);
  const auto now = std::chrono::steady_clock::now();
  const u64 packet = ++end.trace->packets_;
  for (SentRecord& record : end.records)
    if (record.packet == 0) record.time = now, record.packet = packet;
  return result;
}

std::vector<SentRecord> Trace::take() {
  const std::lock_guard lock(lock_);
  std::vector<SentRecord> all;
  for (End& end : ends_) std::ranges::move(std::exchange(end.records, {}), std::back_inserter(all));
  std::erase_if(all, [](const SentRecord& record) { return record.packet == 0; });
  std::ranges::stable_sort(all, {}, &SentRecord::packet);
  packets_ = 0;
  return all;
}

}  // namespace cryptosweep::tls
