#pragma once

// What the experiments on multilinear maps share.

#include "drivers/fivegen/experiments/labels.hpp"
#include "drivers/fivegen/schemes/parameters.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::fivegen {

using harness::Estimate;
using harness::Experiment;
using harness::Metric;
using harness::Parameter;
using harness::Params;
using harness::Run;

/// The parameters mmap, from the first `maps` of map_names, and lambda.
std::vector<Parameter> map_parameters(std::span<const std::string_view> maps = map_names);
Parameter base_parameter(std::optional<i64> default_value, std::string help);
Parameter numbers_parameter(std::string name, std::string help);
MapChoice map_of(const Params& params);
bigint::Integers numbers_of(const Params& params, const std::string& name);
/// The coins of the inputs, which the plan needs as well as the run.
Prg input_coins(const Params& params);
/// The one number of a parameter, which must be below `bound`, or else one that is drawn.
Integer number_or_drawn(const Params& params, const std::string& name, const Integer& bound);

/// Completes an experiment with the back ends, the threads, and the metrics of the public key.
Experiment on_maps(Experiment experiment);

/// Records the security label and the derived parameters.
void describe_map(Run& run, const MapChoice& map, const Requirements& requirements, MapUse use);

/// Stores and measures the public key, and reads it back.
std::unique_ptr<PublicKey> publish_key(Run& run, const SecretKey& key);

}  // namespace cryptosweep::fivegen
