#pragma once

#include "drivers/bfe/tls/trace.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::bfe {

/// The metrics for each part of a handshake that is a packet in the thesis's traces: when it left, and its length.
std::vector<harness::Metric> packet_metrics(bool has_early_data);
/// Adds a sample to the packet metrics. The first trace also becomes the series "trace".
void record_packets(harness::Run& run, const std::vector<tls::SentRecord>& records);

}  // namespace cryptosweep::bfe
