#pragma once

// What the experiments on multilinear maps share.

#include "drivers/classes/numbers.hpp"
#include "drivers/fivegen/experiments/labels.hpp"
#include "drivers/fivegen/schemes/parameters.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::fivegen {

using harness::Estimate;
using harness::Experiment;
using harness::input_coins;
using harness::Metric;
using harness::number_or_drawn;
using harness::numbers_of;
using harness::numbers_parameter;
using harness::Parameter;
using harness::Params;
using harness::Run;

/// The parameters mmap, from the first `maps` of map_names, and lambda.
std::vector<Parameter> map_parameters(std::span<const std::string_view> maps = map_names);
Parameter base_parameter(std::optional<i64> default_value, std::string help);
MapChoice map_of(const Params& params);

/// Completes an experiment with the back ends, the threads, and the metrics of the public key.
Experiment on_maps(Experiment experiment);

/// Records the security label and the derived parameters.
void describe_map(Run& run, const MapChoice& map, const Requirements& requirements, MapUse use);

/// Reads a public key and makes its tables, which is the metric `precompute`.
std::unique_ptr<PublicKey> time_loading(Run& run, Storage& public_key);
/// Stores and measures the public key, and reads it back.
std::unique_ptr<PublicKey> publish_key(Run& run, const SecretKey& key);

}  // namespace cryptosweep::fivegen
