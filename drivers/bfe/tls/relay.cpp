#include "drivers/bfe/tls/relay.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <vector>

namespace cryptosweep::tls {
namespace {

using Clock = std::chrono::steady_clock;

/// No bytes stand for the end.
struct DelayedChunk {
  Clock::time_point due;
  u64 to;
  std::vector<u8> bytes;
};

void relay(const std::array<const Socket*, 2>& ends, Clock::duration delay) {
  std::array<pollfd, 2> open{pollfd{ends[0]->descriptor(), POLLIN, 0}, pollfd{ends[1]->descriptor(), POLLIN, 0}};
  std::deque<DelayedChunk> held;
  // Once both have closed, holding the news of it would only keep the next connection waiting.
  const auto holds_bytes = [&] {
    return std::ranges::any_of(held, [](const DelayedChunk& each) { return !each.bytes.empty(); });
  };
  while (open[0].fd >= 0 || open[1].fd >= 0 || holds_bytes()) {
    const auto wait = held.empty() ? std::chrono::seconds(30) : std::max(held.front().due - Clock::now(), {});
    const auto [seconds, nanoseconds] = std::lldiv(std::chrono::nanoseconds(wait).count(), 1'000'000'000);
    const timespec timeout{seconds, nanoseconds};
    const int ready = ppoll(open.data(), open.size(), &timeout, nullptr);
    if (ready == 0 && held.empty()) return;
    for (u64 from = 0; ready > 0 && from < open.size(); ++from) {
      if (open[from].revents == 0) continue;
      std::array<u8, 1 << 15> buffer;
      const u64 got = ends[from]->receive(buffer);
      held.push_back({Clock::now() + delay, 1 - from, {buffer.begin(), buffer.begin() + got}});
      if (got == 0) open[from].fd = -1;
    }
    for (; !held.empty() && held.front().due <= Clock::now(); held.pop_front()) {
      const DelayedChunk& next = held.front();
      next.bytes.empty() ? ends[next.to]->finish_sending() : void(ends[next.to]->send(next.bytes));
    }
  }
}

}  // namespace

Listener delay_relay(int port, double ping_seconds) {
  const auto delay = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(ping_seconds / 2));
  return Listener([port, delay](const Socket& client) {
    const Socket server = Socket::connected_to(port);
    relay({&client, &server}, delay);
  });
}

}  // namespace cryptosweep::tls
