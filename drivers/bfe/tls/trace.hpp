#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "drivers/bfe/tls/context.hpp"

namespace cryptosweep::tls {

/// One TLS record, as it was handed to the socket. Records of one packet were written together.
struct SentRecord {
  std::chrono::steady_clock::time_point time;
  u64 packet;  ///< from 1
  bool is_from_server;
  std::string message;  ///< such as client-hello or application-data
  u64 bytes;
};

/// What both ends of a connection send.
class Trace {
 public:
  /// Starts tracing a connection whose socket is set. The trace must outlive the connection.
  void follow(SSL* connection);
  /// The records in the order of sending. The trace then starts afresh.
  std::vector<SentRecord> take();

 private:
  struct End {
    Trace* trace;
    bool is_server;
    std::vector<SentRecord> records = {};
  };

  static void on_message(int is_sent, int version, int kind, const void* bytes, size_t count, SSL*, void* end);
  static long on_socket(BIO* socket, int event, const char*, size_t, int, long, int result, size_t*);

  std::mutex lock_;
  std::array<End, 2> ends_{End{this, false}, End{this, true}};
  u64 packets_ = 0;
};

}  // namespace cryptosweep::tls
