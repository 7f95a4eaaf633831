// The paper's own formulas for noise, parameters and CRT primes, beside our bound and real noise.

#include <numbers>

#include "drivers/harness/run.hpp"
#include "drivers/kpabe/experiments/point.hpp"
#include "drivers/kpabe/experiments/statistics.hpp"
#include "drivers/kpabe/schemes/scheme.hpp"

namespace cryptosweep::kpabe {
namespace {

using namespace harness;

struct Distribution {
  double mean;
  double deviation;
};

/// Equation 11, `depth` times.
Distribution paper_noise(const Sizes& sizes, u64 depth, double error_mean) {
  const auto digit = sizes.decomposition == Decomposition::naf ? Distribution{0x1p-8, 0.58} : Distribution{0.5, 0.5};
  const auto terms = static_cast<double>(sizes.m() * sizes.n);
  Distribution e{error_mean, sigma};
  for (u64 level = 0; level < depth; ++level)
    e = {terms * e.mean * digit.mean,
         std::sqrt(terms) *
             std::hypot(e.deviation * digit.deviation, e.deviation * digit.mean, e.mean * digit.deviation)};
  return e;
}

/// The first n that the paper holds secure, with the least modulus above `bound`.
void record_choice(Run& run, const std::string& name, Sizes sizes, const std::function<double(const Sizes&)>& bound) {
  constexpr double root_hermite_factor = 1.0059;
  for (sizes.n = 1024;; sizes.n *= 2) {
    for (sizes.modulus_bits = 8; sizes.modulus_bits <= std::log2(bound(sizes));) ++sizes.modulus_bits;
    if (static_cast<double>(sizes.n) > (sizes.modulus_bits - std::log2(sigma)) / (4 * std::log2(root_hermite_factor)))
      break;
  }
  run.computed(name + "_modulus_bits", u64{sizes.modulus_bits});
  run.computed(name + "_n", sizes.n);
}

/// Table IV, for the paper's NTT prime 2^64 - 2^32 + 1, and the counts that follow from it.
void record_crt_primes(Run& run, const Sizes& sizes, ring::ModulusKind kind) {
  const double log_q = sizes.modulus_bits;
  const auto record = [&](const std::string& step, u64 terms, double log_factors) {
    const double prime = (64 - std::log2(2 * terms)) / 2;
    const double product = std::log2(2 * terms) + log_factors;
    run.computed("crt_prime_" + step, prime);
    if (kind == ring::ModulusKind::prime) run.computed("crt_product_" + step, product);
    return std::ceil(product / prime);
  };
  const double to_encrypt = record("encrypt", sizes.n, 2 * log_q);
  const double to_evaluate = record("eval", sizes.m() * sizes.n, log_q);
  // A composite q is itself the product, of primes within the evaluation's limit, and need only pass 2^(k-1).
  const double factors = std::ceil((log_q - 1) / ((64 - std::log2(2 * sizes.m() * sizes.n)) / 2));
  run.computed("crt_primes_encrypt", static_cast<u64>(kind == ring::ModulusKind::prime ? to_encrypt : factors));
  run.computed("crt_primes_eval", static_cast<u64>(kind == ring::ModulusKind::prime ? to_evaluate : factors));
}

Sizes sizes_of(const Params& params) {
  require(std::has_single_bit(params.integer("n")), "n must be a power of two, not ", params.integer("n"));
  return {params.integer("n"), static_cast<u32>(params.integer("modulus_bits")), 1,
          params.choice<Decomposition>("decomposition", decomposition_names)};
}

Circuit tree_of(const Params& params) {
  const u64 depth = params.integer("depth");
  return depth == 0 ? Circuit{{{Wire::Kind::input}}} : Circuit::nand_tree(u64{1} << depth);
}

/// Evaluates the tree on a real ciphertext, and takes the known secret off its last wire.
void measure_noise(Run& run, const Sizes& sizes, ring::ModulusKind kind, const Circuit& f) {
  const u64 attributes = f.count(Wire::Kind::input);
  const Scheme scheme({sizes, ring::ring_with(sizes.n, sizes.modulus_bits, kind), attributes},
                      ring::fastest_cpu_backend());
  const PublicKey mpk = scheme.setup(run.coins("setup")).first;
  const auto ciphertext = run.storage();
  scheme.encrypt(mpk, satisfying_attributes(f, attributes, nullptr), Message(sizes.n), run.coins("encrypt"),
                 *ciphertext);
  const Evaluated last = scheme.eval_ct_pk(mpk, f, scheme.codec().read_ciphertext(*ciphertext));
  const double noise = log2_deviation(scheme.cpu().to_reals(scheme.noise_of(last, 0, run.coins("encrypt"))));
  run.check(noise < sizes.modulus_bits - 4 ? "noise" : "uniform", "noise");
  run.record_measurement("log2_noise_measured", noise);
}

void compute(Run& run) {
  const Params& params = run.params();
  const Sizes sizes = sizes_of(params);
  const u64 depth = params.integer("depth");
  const auto kind = params.choice<ring::ModulusKind>("modulus_kind", ring::modulus_kind_names);
  const double error_mean = std::exp2(params.real("log2_error_mean"));
  const Circuit f = tree_of(params);

  const Distribution noise = paper_noise(sizes, depth, error_mean);
  run.computed("log2_noise_mean", std::log2(noise.mean));
  run.computed("log2_noise_stddev", std::log2(noise.deviation));
  run.computed("log2_noise_bound", std::log2(sizes.wire_noise(f)));
  if (params.flag("measure_noise")) measure_noise(run, sizes, kind, f);

  record_choice(run, "paper", sizes, [&](const Sizes& tried) {
    const Distribution e = paper_noise(tried, depth, error_mean);
    return 4 * std::sqrt(tried.m() * tried.n) * tried.key_deviation() * (e.mean + e.deviation * std::sqrt(128));
  });
  if (sizes.decomposition == Decomposition::naf)
    record_choice(run, "experimental", sizes, [&](const Sizes& tried) {  // equation 4
      return 4 * 128 * tried.key_deviation() * sigma * std::pow(std::sqrt(tried.m() * tried.n), depth + 1);
    });
  const Sizes secure = choose_sizes(f, {.base_bits = 1, .decomposition = sizes.decomposition, .security = 128});
  run.computed("secure_modulus_bits", u64{secure.modulus_bits});
  run.computed("secure_n", secure.n);
  run.computed("security_bits", static_cast<u64>(sizes.security_bits()));
  run.computed("lattice_bits", sizes.hardness().bits());
  run.computed("sigma", std::sqrt((1 + 14 + 80) * std::numbers::ln2 / std::numbers::pi));
  run.computed("digit_stddev",
               sizes.decomposition == Decomposition::naf ? std::sqrt(sizes.digits().mean_square()) : 0.5);
  record_crt_primes(run, sizes, kind);
}

Estimate estimate_formulas(const Params& params) {
  const Sizes sizes = sizes_of(params);
  if (!params.flag("measure_noise")) return {};
  const Circuit f = tree_of(params);
  const double needed = std::ceil(std::log2(sizes.wire_noise(f))) + 8;
  require(sizes.modulus_bits >= std::max<double>(needed, ring::min_modulus_bits(sizes.n)),
          "the noise of this depth cannot be measured with modulus_bits=", sizes.modulus_bits, "; it needs about ",
          needed);
  // Throws BadInput if there is no such modulus.
  ring::ring_with(sizes.n, sizes.modulus_bits,
                  params.choice<ring::ModulusKind>("modulus_kind", ring::modulus_kind_names));
  const auto leaves = static_cast<double>(f.count(Wire::Kind::input));
  const auto coefficients = static_cast<double>(sizes.m() * sizes.n);
  return {leaves * sizes.product_cost(2) / operations_per_second(params), 64e6 + coefficients * sizes.modulus_bits * 8,
          leaves * coefficients * sizes.modulus_bits / 8};
}

const Registration parameters({
    .name = "kpabe-parameters",
    .summary = "The lattice ABE paper's noise and parameter formulas for a NAND tree, beside ours",
    .is_scheme = false,
    .parameters = {integer("depth", 4, 0, 10, "of the tree, which has 2^depth attributes"),
                   integer("n", 4096, 256, ring::Ring::max_n, "the ring's dimension"),
                   integer("modulus_bits", 89, 16, ring::Ring::max_bits, "the paper's k"), modulus_kind_parameter(),
                   decomposition_parameter(),
                   real("log2_error_mean", -8, -64, 0, "the bias that the paper allows its sampler"),
                   boolean("measure_noise", false, "also evaluate the tree on a real ciphertext")},
    .metrics = {{"log2_noise_mean", "bits", "on the last wire, by the paper's equation 11"},
                {"log2_noise_stddev", "bits", "by the same equation, which starts from too little noise"},
                {"log2_noise_bound", "bits", "the deviation by our bound"},
                {"log2_noise_measured", "bits", "the deviation on a real ciphertext, whose sampler has no bias"},
                {"paper_modulus_bits", "bits", "by the paper's search over equation 11, at any n"},
                {"paper_n", "count", "by the same search"},
                {"experimental_modulus_bits", "bits", "by its search over equation 4"},
                {"experimental_n", "count", "by the same search"},
                {"secure_modulus_bits", "bits", "by ours, for 128 bits"},
                {"secure_n", "count", "by the same search"},
                security_bits_metric(),
                lattice_bits_metric(),
                {"sigma", "ratio", "the smoothing width for an error of 2^-80 over 2^14 coordinates"},
                {"digit_stddev", "ratio", "of one digit"},
                {"crt_prime_encrypt", "bits", "the limit on each CRT prime of the paper's GPU encryption"},
                {"crt_prime_eval", "bits", "the same in its evaluation"},
                {"crt_product_encrypt", "bits", "what their product must pass, for a prime q"},
                {"crt_product_eval", "bits", "the same in its evaluation"},
                {"crt_primes_encrypt", "count", "the primes that this takes"},
                {"crt_primes_eval", "count", "the same in its evaluation"}},
    .estimate = estimate_formulas,
    .run = compute,
});

}  // namespace
}  // namespace cryptosweep::kpabe
