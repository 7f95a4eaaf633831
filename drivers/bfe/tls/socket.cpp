#include "drivers/bfe/tls/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <csignal>

#include "kernels/io/system.hpp"

namespace cryptosweep::tls {
namespace {

void check(bool ok, const char* action) { check_system(ok, action, "a loopback socket"); }

sockaddr_in loopback(int port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }

void tune(int descriptor) {
  const int on = 1;
  const timeval timeout{.tv_sec = 30, .tv_usec = 0};
  check(setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
            setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0,
        "set up");
}

}  // namespace

Socket::Socket(int descriptor) : descriptor_(descriptor) {
  check(descriptor >= 0, "open");
  std::signal(SIGPIPE, SIG_IGN);
}

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

Socket Socket::listening() {
  Socket made(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(0);
  check(bind(made.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
            listen(made.descriptor_, SOMAXCONN) == 0,
        "listen on");
  return made;
}

Socket Socket::connected_to(int port) {
  Socket made(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  tune(made.descriptor_);
  const sockaddr_in address = loopback(port);
  check(connect(made.descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "connect");
  return made;
}

int Socket::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  check(getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size) == 0, "find the port of");
  return ntohs(address.sin_port);
}

std::optional<Socket> Socket::accept() const {
  int accepted = -1;
  while ((accepted = accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC)) < 0 &&
         (errno == EINTR || errno == ECONNABORTED)) {
  }
  if (accepted < 0 && errno == EINVAL) return std::nullopt;
  Socket made(accepted);
  tune(accepted);
  return made;
}

bool Socket::send(std::span<const u8> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), 0);
    if (sent < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
  return true;
}

u64 Socket::receive(std::span<u8> buffer) const {
  ssize_t got = 0;
  while ((got = recv(descriptor_, buffer.data(), buffer.size(), 0)) < 0 && errno == EINTR) {
  }
  return std::max<ssize_t>(got, 0);
}

void Socket::finish_sending() const { shutdown(descriptor_, SHUT_WR); }
void Socket::shut_down() const { shutdown(descriptor_, SHUT_RDWR); }

}  // namespace cryptosweep::tls
