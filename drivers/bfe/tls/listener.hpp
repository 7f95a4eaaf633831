#pragma once

#include <functional>
#include <future>

#include "drivers/bfe/tls/socket.hpp"

namespace cryptosweep::tls {

/// Hands each connection to `serve`, one after another, on a thread of its own.
class Listener {
 public:
  explicit Listener(std::function<void(const Socket&)> serve)
      : serving_(std::async(std::launch::async, [this, serve = std::move(serve)] {
          try {
            while (const auto connection = socket_.accept()) serve(*connection);
          } catch (...) {
            socket_.shut_down();  // or later clients would wait for nobody
            throw;
          }
        })) {}
  ~Listener() { socket_.shut_down(); }

  int port() const { return socket_.port(); }
  /// Waits for the connection in hand, and throws what `serve` threw.
  void stop() {
    socket_.shut_down();
    if (serving_.valid()) serving_.get();
  }

 private:
  Socket socket_ = Socket::listening();
  std::future<void> serving_;
};

}  // namespace cryptosweep::tls
