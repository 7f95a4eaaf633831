#include "drivers/fentec/experiments/steps.hpp"
#include "drivers/fentec/schemes/lwe_adaptive.hpp"
#include "drivers/fentec/schemes/lwe_selective.hpp"
#include "drivers/fentec/schemes/ring_lwe.hpp"
#include "kernels/lattice/hardness.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

void state_security(Run& run, const lattice::PrimalAttack& attack, std::string_view variant) {
  const bool is_floor = attack.block_size == lattice::PrimalAttack::least_block_size;
  run.security(attack.bits, concat("public-key; ", variant, "; chosen-plaintext only; by the primal attack",
                                   is_floor ? "; at most this, since the least block size of the model breaks it" : "",
                                   attack.bits < 128 ? "; this dimension is for comparison only" : ""));
}

template <class Scheme>
void measure(Run& run) {
  const InnerProductPoint point(run.params());
  const typename Scheme::Sizes sizes(point.shape, run.params().integer("n"));
  run.derived("m", sizes.m);
  run.derived("modulus_bits", bigint::bit_length(sizes.q));
  state_security(run, {sizes.n, bigint::log2_of(sizes.q), sizes.deviation}, run.params().text("variant"));
  const World& world = run.world();
  const Team team = world.team();
  run_steps<Scheme>(run, point, [&](auto& scheme, const Prg& coins) {
    scheme.emplace(point.shape, sizes.n, coins.block(0), run.backend(), team);
  });
}

/// `entry_bytes` is the memory for each of the m * length entries of its largest key.
template <class Scheme>
Estimate estimate(const Params& params, double entry_bytes) {
  const InnerProduct shape = InnerProductPoint(params).shape;
  const typename Scheme::Sizes sizes(shape, params.integer("n"));
  const u64 tiles = ceil_div(sizes.m, LweMatrix::tile_rows);
  require(params.integer("ranks") <= tiles, "ranks=", params.integer("ranks"), " is more than the matrix's ", tiles,
          " tiles");
  const auto limbs = static_cast<double>(ceil_div(bigint::bit_length(sizes.q), bigint::limb_bits));
  const auto entries = static_cast<double>(sizes.m * shape.length());
  const auto matrix = static_cast<double>(sizes.m * sizes.n);
  const double product = (params.text("backend") == "avx512" ? 0.1e-9 : 0.6e-9) * limbs * limbs;
  Estimate cost = estimate_of(params, entries * (static_cast<double>(sizes.n) * product + 5e-7) + matrix * limbs * 6e-9,
                              entries * (entry_bytes + 20 * limbs));
  cost.disk = entries * 7 * limbs;
  return cost;
}

const Registration lwe({
    .name = "ipfe-lwe",
    .summary = "Inner products from LWE, with the public matrix streamed from a seed",
    .security_note = "The default n is about FENTEC's, and is for comparison only: it is easily broken. 128 bits take "
                     "n=2048 or more.",
    .parameters = vector_parameters(100'000) + std::vector{variant_parameter("selective", "adaptive"),
                                                           integer("n", 256, 16, 16384, "the secret's dimension")},
    .metrics = step_metrics(),
    .uses_threads = true,
    .uses_ranks = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate =
        [](const Params& params) {
          return is_adaptive(params) ? estimate<AdaptiveLwe>(params, 64) : estimate<SelectiveLwe>(params, 0);
        },
    .run = [](Run& run) { is_adaptive(run.params()) ? measure<AdaptiveLwe>(run) : measure<SelectiveLwe>(run); },
});

void measure_ring(Run& run) {
  const InnerProductPoint point(run.params());
  const RingLwe::Sizes sizes(point.shape);
  const u64 vectors = run.params().integer("vectors");
  run.derived("n", sizes.n);
  run.derived("modulus_bits", sizes.modulus_bits);
  state_security(run, {sizes.n, static_cast<double>(sizes.modulus_bits), 1}, "selective");
  Steps<RingLwe> steps(run, [&](auto& scheme, const Prg& coins) {
    scheme.emplace(point.shape, vectors, coins.block(0), run.backend());
  });
  for (u64 repeat = 0; repeat < run.repeats(); ++repeat) steps.repeat(repeat, point.inputs(run, repeat, vectors));
}

Estimate estimate_ring(const Params& params) {
  const InnerProductPoint point(params);
  const RingLwe::Sizes sizes(point.shape);
  const u64 vectors = params.integer("vectors");
  if (point.x) params.require_default("vectors", "when x is given");
  require(vectors <= sizes.n, "a ciphertext holds at most n=", sizes.n, " vectors, not ", vectors);
  const auto coefficients = static_cast<double>(sizes.n * point.shape.length());
  const auto messages = static_cast<double>(vectors * point.shape.length());
  Estimate cost = estimate_of(params, 3e-7 * coefficients + 1e-6 * messages, 110 * coefficients + 100 * messages);
  cost.disk = 16 * coefficients;
  return cost;
}

const Registration ring_lwe({
    .name = "ipfe-ring-lwe",
    .summary = "Inner products from ring-LWE, with up to n vectors in one ciphertext",
    .security_note =
        "Selectively secure against chosen plaintexts. The ring is the least that resists the primal attack.",
    .parameters = vector_parameters(100'000) +
                  std::vector{integer("vectors", 1, 1, ring::Ring::most_n,
                                      "in one ciphertext; the output is the first one's result")},
    .metrics = step_metrics(),
    .uses_threads = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = ring::cpu_runs,
    .estimate = estimate_ring,
    .run = measure_ring,
});

}  // namespace
}  // namespace cryptosweep::fentec
