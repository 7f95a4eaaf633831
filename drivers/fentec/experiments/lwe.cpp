#include <ranges>

#include "drivers/fentec/experiments/measure.hpp"
#include "drivers/fentec/schemes/lwe_adaptive.hpp"
#include "drivers/fentec/schemes/lwe_selective.hpp"
#include "drivers/fentec/schemes/ring_lwe.hpp"
#include "drivers/harness/levels.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

constexpr u64 min_dimension = 16;
constexpr u64 max_dimension = 16384;

template <class Sizes>
Security lwe_label(const Params& params, const Sizes& sizes) {
  return lattice_label({sizes.n, bigint::log2_of(sizes.q), sizes.deviation},
                       {KeyModel::public_key, notion_of(params), "LWE"});
}

/// The sizes at the point's n. For n=auto that is the least whose label reaches the level, or 128 bits without one.
template <class Sizes>
Sizes lwe_sizes(const Params& params) {
  const InnerProduct shape = InnerProducts(params).shape;
  if (!params.is_word("n")) return {shape, params.integer("n")};
  const u64 level = level_of(params).value_or(128);
  const auto is_enough = [&](u64 n) {
    try {
      return reaches(lwe_label(params, Sizes(shape, n)), level);
    } catch (const BadInput&) {  // the scheme has no sizes at this n
      return false;
    }
  };
  u64 enough = min_dimension;
  for (; !is_enough(enough); enough *= 2)
    require<LevelNotReached>(enough < max_dimension, "cannot reach security=", level, ": no n up to ", max_dimension,
                             " is enough at this length and bound");
  const auto between = std::views::iota(std::max(min_dimension, enough / 2), enough + 1);
  return {shape, *std::ranges::partition_point(between, std::not_fn(is_enough))};
}

Parameter dimension_parameter() {
  Parameter n = integer("n", toy_dimension, min_dimension, max_dimension,
                        "the secret's dimension; auto is the least that reaches `security`, or 128 bits");
  n.choices = {"auto"};
  n.levels = {{128, std::string("auto")}};
  return n;
}

template <class Scheme>
void measure(Run& run) {
  const InnerProducts point(run.params());
  const auto sizes = lwe_sizes<typename Scheme::Sizes>(run.params());
  if (run.params().is_word("n")) run.derived("n", sizes.n);
  run.derived("m", sizes.m);
  run.derived("modulus_bits", bigint::bit_length(sizes.q));
  run.security(lwe_label(run.params(), sizes));
  const World& world = run.world();
  const Communicator comm = world.comm();
  measure_trusted(run, point, [&](const Prg& coins) {
    return Scheme(point.shape, sizes.n, published(run, coins).block(0), run.backend(), comm);
  });
}

/// The matrix's product with the secrets, which is most of either variant's time, and its expansions.
template <class Sizes>
Estimate estimate_matrix(const Params& params, double seconds_per_limb) {
  const auto sizes = lwe_sizes<Sizes>(params);
  if (level_of(params)) require_level(params, lwe_label(params, sizes));
  const u64 tiles = ceil_div(sizes.m, LweMatrix::tile_rows);
  require(params.integer("ranks") <= tiles, "ranks=", params.integer("ranks"), " is more than the matrix's ", tiles,
          " tiles");
  const auto limbs = static_cast<double>(ceil_div(bigint::bit_length(sizes.q), bigint::limb_bits));
  const auto length = static_cast<double>(params.integer("length"));
  const auto bytes = static_cast<double>(bigint::ResidueCodec{sizes.q}.bytes());
  require_storable(length * static_cast<double>(sizes.n) * bytes, "a master key");
  const double entries = static_cast<double>(sizes.m) * length;
  const auto matrix = static_cast<double>(sizes.m * sizes.n);
  const double product = (uses_ifma(params) ? 0.07e-9 : 0.6e-9) * limbs * limbs;
  Estimate cost = estimate_of(params, matrix * (length * product + limbs * seconds_per_limb) + 3.5e-7 * entries,
                              3.2 * entries * bytes);
  cost.disk = entries * bytes;
  return cost;
}

Estimate estimate(const Params& params) {
  return is_adaptive(params) ? estimate_matrix<AdaptiveLwe::Sizes>(params, 7e-9)
                             : estimate_matrix<SelectiveLwe::Sizes>(params, 1.7e-9);
}

const Registration lwe({
    .name = "ipfe-lwe",
    .summary = "Inner products from LWE, with the public matrix streamed from a seed",
    .security_note = "The default n is a toy. It is a guess at FENTEC's, which the report does not give. "
                     "security=128 finds the least n that reaches 128 bits at the point's length and bound.",
    .parameters = InnerProducts::parameters(100'000) +
                  std::vector{variant_parameter("selective", "adaptive"), dimension_parameter()},
    .metrics = metrics_of<SelectiveLwe>(),
    .uses_threads = true,
    .uses_ranks = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = estimate,
    .run = [](Run& run) { is_adaptive(run.params()) ? measure<AdaptiveLwe>(run) : measure<SelectiveLwe>(run); },
});

Security ring_label(const RingLwe::Sizes& sizes) {
  return lattice_label({sizes.n, static_cast<double>(sizes.modulus_bits), sizes.deviations[0]},
                       {KeyModel::public_key, Notion::selective, "ring-LWE"});
}

void measure_ring(Run& run) {
  const u64 vectors = run.params().integer("vectors");
  const InnerProducts point(run.params(), vectors);
  const RingLwe::Sizes sizes(point.shape);
  run.derived("n", sizes.n);
  run.derived("modulus_bits", sizes.modulus_bits);
  run.security(ring_label(sizes));
  measure_trusted(run, point, [&](const Prg& coins) {
    return RingLwe(point.shape, vectors, published(run, coins).block(0), run.backend());
  });
}

Estimate estimate_ring(const Params& params) {
  const InnerProducts point(params);
  const RingLwe::Sizes sizes(point.shape);
  if (level_of(params)) require_level(params, ring_label(sizes));
  const u64 vectors = params.integer("vectors");
  if (point.x) params.require_default("vectors", "when x is given");
  require(vectors <= sizes.n, "a ciphertext holds at most n=", sizes.n, " vectors, not ", vectors);
  const auto coefficients = static_cast<double>(sizes.n * point.shape.length());
  const auto messages = static_cast<double>(vectors * point.shape.length());
  const double stored = coefficients * sizes.modulus_bits / 8;
  require_storable(stored, "the public key");
  require_storable(messages * std::ceil(sizes.modulus_bits / 8.0) + stored / static_cast<double>(point.shape.length()),
                   "the ciphertext");
  Estimate cost = estimate_of(params, 2e-7 * coefficients + 1e-6 * messages, 6.5 * stored + 100 * messages);
  cost.disk = stored;
  return cost;
}

const Registration ring_lwe({
    .name = "ipfe-ring-lwe",
    .summary = "Inner products from ring-LWE, with up to n vectors in one ciphertext",
    .security_note = "Selectively secure against chosen plaintexts. The ring is chosen to reach 128 bits.",
    .parameters = InnerProducts::parameters(100'000) +
                  std::vector{integer("vectors", 1, 1, ring::Ring::max_n,
                                      "in one ciphertext; the output is the first one's result")},
    .metrics = metrics_of<RingLwe>(),
    .uses_threads = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = ring::cpu_supports,
    .estimate = estimate_ring,
    .run = measure_ring,
});

}  // namespace
}  // namespace cryptosweep::fentec
