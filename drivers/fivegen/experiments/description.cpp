#include "drivers/fivegen/experiments/description.hpp"

#include <cmath>
#include <ranges>

#include "drivers/fivegen/schemes/functions.hpp"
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

Parameter numbers_parameter(std::string name, std::string help) { return {std::move(name), "vector", std::move(help)}; }

MapChoice map_of(const Params& params) { return {params.choice<MapKind>("mmap", map_names), params.integer("lambda")}; }

bigint::Integers numbers_of(const Params& params, const std::string& name) {
  bigint::Integers numbers;
  for (const auto part : std::views::split(params.text(name), ',')) {
    const std::string text(part.begin(), part.end());
    const bool is_hex = text.starts_with("0x");
    require(numbers.emplace_back().set_str(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10) == 0, name, ": '",
            text.substr(0, 40), "' is not a number");
  }
  return numbers;
}

Prg input_coins(const Params& params) { return Prg(Backend::portable, {params.integer("seed"), 0}).derive("inputs"); }

Integer number_or_drawn(const Params& params, const std::string& name, const Integer& bound) {
  const Prg coins = input_coins(params).derive(name);
  WordStream words(coins, 0);
  const Integers given = params.has(name) ? numbers_of(params, name) : bigint::random_below(words, bound, 1);
  require(given.size() == 1 && given[0] >= 0 && given[0] < bound, name, " must be one number from 0 to ",
          Integer(bound - 1).get_str());
  return given[0];
}

Experiment on_maps(Experiment experiment) {
  experiment.metrics.push_back({"precompute", "s", "reading the public key and making its tables"});
  experiment.metrics.push_back({"public_key", "B", "its stored size"});
  experiment.uses_threads = true;
  experiment.backends = {Backend::portable, Backend::avx2, Backend::avx512};
  experiment.backend_runs_here = ring::cpu_supports;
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
    const GghParameters sizes(map, requirements.kappa);
    run.derived("n", sizes.n);
    run.derived("modulus_bits", sizes.primes().size() * GghParameters::prime_bits);
  } else {
    run.has_no_backend();
  }
}

std::unique_ptr<PublicKey> publish_key(Run& run, const SecretKey& key) {
  const auto stored = run.storage();
  key.store_public_key(*stored);
  run.measure("public_key", *stored);
  std::unique_ptr<PublicKey> loaded;
  run.time("precompute", [&] { loaded = load_public_key(*stored, run.backend()); });
  return loaded;
}

}  // namespace cryptosweep::fivegen
