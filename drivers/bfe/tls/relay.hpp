#pragma once

#include "drivers/bfe/tls/listener.hpp"

namespace cryptosweep::tls {

/// Passes connections on to a port, and holds what it reads for half the ping each way. Connecting is not delayed.
Listener delay_relay(int port, double ping_seconds);

}  // namespace cryptosweep::tls
