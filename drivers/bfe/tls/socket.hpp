#pragma once

// TCP on the loopback interface, and nowhere else. Failures throw std::system_error.

#include <optional>
#include <span>
#include <utility>

#include "kernels/core/block.hpp"

namespace cryptosweep::tls {

/// A connected socket sends at once (TCP_NODELAY), and gives up on a peer that is silent for half a minute.
/// Making one sets SIGPIPE to be ignored, since OpenSSL's writes would raise it.
class Socket {
 public:
  /// A socket that listens on a free port.
  static Socket listening();
  static Socket connected_to(int port);
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  int descriptor() const { return descriptor_; }
  int port() const;
  /// The next connection, or nothing once the socket is shut down.
  std::optional<Socket> accept() const;
  /// Sends the bytes, and returns whether the peer took them all.
  bool send(std::span<const u8> bytes) const;
  /// Fills `buffer`, and returns how many bytes came; 0 at the end.
  u64 receive(std::span<u8> buffer) const;
  void finish_sending() const;
  /// Shuts the socket down, which also wakes a thread that waits on it.
  void shut_down() const;

 private:
  explicit Socket(int descriptor);

  int descriptor_;
};

}  // namespace cryptosweep::tls
