#include "drivers/fivegen/experiments/description.hpp"

#include <cmath>

#include "drivers/fivegen/schemes/functions.hpp"
#include "drivers/harness/levels.hpp"
#include "kernels/ring/cpu_kernels.hpp"

namespace cryptosweep::fivegen {

using namespace harness;

std::vector<Parameter> map_parameters(std::span<const std::string_view> maps) {
  return {choice("mmap", maps, "the multilinear map"),
          integer("lambda", 40, MapChoice::min_lambda, MapChoice::max_lambda,
                  "the security parameter of the estimates of 2016, and no claim of security")};
}

Parameter base_parameter(std::optional<i64> default_value, std::string help) {
  return integer("base", default_value, 2, max_base, std::move(help));
}

MapChoice map_of(const Params& params) { return {params.choice<MapKind>("mmap", map_names), params.integer("lambda")}; }

Experiment on_maps(Experiment experiment) {
  experiment.metrics.push_back({"precompute", "s", "reading the public key and making its tables"});
  if (std::ranges::count(experiment.metrics, "public_key", &Metric::name) == 0)
    experiment.metrics.push_back({"public_key", "B", "its stored size"});
  experiment.uses_threads = true;
  experiment.backends = {Backend::portable, Backend::avx2, Backend::avx512};
  experiment.backend_runs_here = ring::cpu_supports;
  experiment.estimate = [estimate = experiment.estimate](const Params& params) {
    if (const auto level = level_of(params))
      throw LevelNotReached(
          concat("cannot reach security=", *level, ": every multilinear map is broken or experimental"));
    return estimate(params);
  };
  return experiment;
}

void describe_map(Run& run, const MapChoice& map, const Requirements& requirements, MapUse use) {
  run.security(label_of(map, use));
  run.derived("kappa", requirements.kappa);
  run.derived("indices", requirements.top.size());
  if (map.kind == MapKind::clt) {
    const CltParameters sizes(map, requirements);
    run.derived("n", sizes.n);
    run.derived("eta", sizes.eta);
  } else if (map.kind == MapKind::gghlite) {
    const GghParameters sizes(map, requirements);
    run.derived("n", sizes.n);
    run.derived("modulus_bits", sizes.primes().size() * GghParameters::prime_bits);
  } else {
    run.has_no_backend();
  }
}

std::unique_ptr<PublicKey> time_loading(Run& run, Storage& public_key) {
  std::unique_ptr<PublicKey> loaded;
  run.time("precompute", [&] {
    if (loaded) run.off_clock([&] { loaded.reset(); });
    loaded = load_public_key(public_key, run.backend());
  });
  return loaded;
}

std::unique_ptr<PublicKey> publish_key(Run& run, const SecretKey& key) {
  const auto stored = run.storage();
  key.store_public_key(*stored);
  run.measure("public_key", *stored);
  return time_loading(run, *stored);
}

}  // namespace cryptosweep::fivegen
