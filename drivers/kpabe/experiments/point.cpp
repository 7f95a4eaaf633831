#include "drivers/kpabe/experiments/point.hpp"

#include <cmath>

#include "drivers/harness/levels.hpp"
#include "drivers/kpabe/schemes/schedule.hpp"
#include "kernels/policy/access.hpp"
#include "kernels/ring/cpu_kernels.hpp"
#include "kernels/ring/device_kernels.hpp"
#include "kernels/ring/naf_kernels.hpp"

namespace cryptosweep::kpabe {
namespace {

using namespace harness;

constexpr u64 default_security = 128;
constexpr std::array<std::string_view, 2> assignment_names{"random", "costliest"};

Parameter dimension_parameter() {
  return integer("n", {}, 256, ring::Ring::max_n, "the ring's dimension; else the least that is secure");
}

Parameter modulus_bits_parameter() {
  return integer("modulus_bits", {}, 16, ring::Ring::max_bits, "the paper's k; else the least that decrypts");
}

Parameter base_parameter(std::optional<i64> default_value, std::string help) {
  Parameter base = integer("gadget_base", default_value, 2, 1 << Sizes::max_base_bits, std::move(help));
  base.choices = {"auto"};
  return base;
}

Parameter security_parameter() {
  return level_parameter("bits that must be reached, at most the seed's 128; 128 unless n is given");
}

Backend cpu_backend_of(const Params& params) {
  const bool is_chosen = params.text("backend") != "auto" && params.text("backend") != "cuda";
  return is_chosen ? params.choice<Backend>("backend", backend_names) : ring::fastest_cpu_backend();
}

/// How much quicker an evaluation's products are than Sizes::product_cost says, which is fixed because it chooses
/// sizes.
double product_gain(const Sizes& sizes, Backend backend) {
  const bool has_kernels = backend != Backend::portable && ring::NafKernels::take(sizes.n);
  return has_kernels && sizes.digits().kind == ring::Digits::Kind::naf ? 1.5 : 1;
}

bool nand_tree_value(const std::vector<bool>& x, u64 first, u64 count) {
  if (count == 1) return x[first];
  return !(nand_tree_value(x, first, count - count / 2) && nand_tree_value(x, first + count - count / 2, count / 2));
}

}  // namespace

SizeConstraints constraints_of(const Params& params) {
  SizeConstraints constraints{
      .security = static_cast<double>(params.integer_or("security", params.has("n") ? 0 : default_security))};
  if (params.has("n")) constraints.n = params.integer("n");
  if (params.has("modulus_bits")) constraints.modulus_bits = params.integer("modulus_bits");
  if (params.has("gadget_base") && !params.is_word("gadget_base")) {
    const u64 base = params.integer("gadget_base");
    require(std::has_single_bit(base), "gadget_base must be a power of two or auto, not ", base);
    constraints.base_bits = std::countr_zero(base);
  }
  return constraints;
}

std::vector<Parameter> size_parameters() {
  return {dimension_parameter(), modulus_bits_parameter(),
          base_parameter({}, "a power of two; else, or with auto, the cheapest"), security_parameter()};
}

Parameter modulus_kind_parameter() {
  return choice("modulus_kind", ring::modulus_kind_names, "q is one prime, or a product of word-sized NTT primes");
}

Parameter decomposition_parameter() {
  return choice("decomposition", decomposition_names, "signed digits, or plain bits, whose noise grows twice as fast");
}

std::vector<Parameter> point_parameters() {
  return {
      integer("attributes", {}, 2, Circuit::max_attributes, "8 for the NAND tree, or as many as are named"),
      text("policy", "a formula, such as (a and b) or 2 of (c, d, not e); else the paper's NAND tree on x1, x2, ..."),
      text("have", "the ciphertext's attributes, between commas; else some that satisfy the policy"),
      choice("assignment", assignment_names,
             "without have: drawn from the seed, or those that leave the least of the circuit out"),
      dimension_parameter(),
      modulus_bits_parameter(),
      modulus_kind_parameter(),
      decomposition_parameter(),
      base_parameter(2, "a power of two; auto takes the cheapest"),
      security_parameter(),
      boolean("fold", true, "also make the folded key, which is as large as the ciphertext, and time it")};
}

Metric security_bits_metric() {
  return {"security_bits", "bits", "the lesser of lattice_bits and the seed's 128, rounded down"};
}

Metric lattice_bits_metric() {
  return {"lattice_bits", "bits", "the cheapest lattice attack by the MATZOV model; only one limit on the security"};
}

bool backend_may_run(Backend backend) { return backend == Backend::cuda || ring::cpu_supports(backend); }

double operations_per_second(const Params& params) {
  const Backend backend = cpu_backend_of(params);
  return backend == Backend::avx512 ? 16e9 : backend == Backend::avx2 ? 9.5e9 : 3.3e9;
}

Point::Point(const Params& params)
    : is_costliest(params.text("assignment") == assignment_names[1]),
      modulus_kind(params.choice<ring::ModulusKind>("modulus_kind", ring::modulus_kind_names)) {
  std::vector<std::string> names;
  const auto typed = params.has("have") ? std::optional(params.text("have")) : std::nullopt;
  std::optional<std::vector<std::string>> have;
  if (params.has("policy")) {
    policy::Access access = policy::read_access(params.text("policy"), typed);
    policy::Policy& parsed = access.policy;
    have = std::move(access.have);
    circuit = Circuit::of(parsed.formula);
    formula = std::move(parsed.formula);
    names = std::move(parsed.names);
  } else {
    circuit = Circuit::nand_tree(params.integer_or("attributes", default_attributes));
    for (u64 i = 1; i <= circuit.count(Wire::Kind::input); ++i) names.push_back(concat("x", i));
    if (typed) have = policy::parse_names(*typed);
  }
  if (have) {
    params.require_default("assignment", typed ? "when have is given" : "when the policy compares numbers");
    given.emplace(names.size());
    for (const std::string& name : *have) {
      const u64 place = std::ranges::find(names, name) - names.begin();
      require(formula || place < names.size(), "have: the NAND tree's attributes are x1 to ", names.back(),
              ", and not ", name.substr(0, 40));
      if (place < names.size())
        (*given)[place] = true;
      else
        given->push_back(true);
    }
  }
  const u64 named = given ? given->size() : names.size();
  attributes = params.integer_or("attributes", std::min(named, Circuit::max_attributes));
  require(named <= attributes, "policy and have name ", named, " attributes, which is more than ", attributes);
  if (given) given->resize(attributes);
  require(params.integer("ranks") <= attributes, "ranks=", params.integer("ranks"), " is more than the ", attributes,
          " attributes to spread");
  SizeConstraints constraints = constraints_of(params);
  constraints.decomposition = params.choice<Decomposition>("decomposition", decomposition_names);
  sizes = choose_sizes(circuit, constraints);
  require(params.text("backend") != "cuda" || sizes.n <= ring::device::max_n, "backend=cuda takes n up to ",
          ring::device::max_n, ", and this point has ", sizes.n);
}

std::vector<bool> Point::attribute_values(const Prg& coins) const {
  if (given) return *given;
  std::vector<bool> x = satisfying_attributes(circuit, attributes, is_costliest ? nullptr : &coins);
  // A policy that reads an attribute twice can spoil a draw, or hold for none at all.
  for (u64 attempt = 0; attempt < 1000 && !is_satisfied(x); ++attempt) {
    const Prg again = coins.derive("again", attempt);
    x = satisfying_attributes(circuit, attributes, &again);
  }
  if (!is_satisfied(x)) x = satisfying_attributes(circuit, attributes, nullptr);
  for (const bool value : {true, false})
    if (!is_satisfied(x)) x.assign(attributes, value);
  require(is_satisfied(x), "found no attributes that satisfy the policy; give have");
  return x;
}

bool Point::is_satisfied(const std::vector<bool>& x) const {
  return formula ? formula->holds(x) : !nand_tree_value(x, 0, attributes);
}

Estimate Point::cost(const Params& params) const {
  constexpr double gpu_rate = 5e11;  // a guess, since no GPU has been measured
  const bool on_gpu = params.text("backend") == "cuda";
  const auto threads = static_cast<double>(params.integer("threads"));
  const double rate = operations_per_second(params) * threads;
  const auto ranks = static_cast<double>(params.integer("ranks"));
  const auto products = static_cast<double>(circuit.count(Wire::Kind::product));
  const auto leaves = static_cast<double>(circuit.count(Wire::Kind::input));
  const double rows = static_cast<double>(attributes) + 2;
  const double folds = params.flag("fold") ? 1 : 0;
  const auto coefficients = static_cast<double>(sizes.m() * sizes.n);

  const double gain = on_gpu ? 1 : product_gain(sizes, cpu_backend_of(params));
  const double evaluating =
      products * (2 * sizes.product_cost(1) + sizes.product_cost(2)) / gain + rows * sizes.row_cost();
  const double folding = folds * (products * sizes.product_cost(1) + leaves * sizes.row_cost());
  const double sampling = 1000 * coefficients;
  const double row_bytes = coefficients * sizes.modulus_bits / 8;
  const double stored = (rows + static_cast<double>(circuit.decomposed_gates()) + folds * leaves) * row_bytes;
  const double once =
      (evaluating / (on_gpu ? gpu_rate : rate) + folding / rate + stored / 1e9) / ranks + sampling / rate;
  double transfers = 0;
  for (const auto& round : Schedule(circuit, {0, params.integer("ranks")}, attributes).rounds)
    transfers += static_cast<double>(round.size());
  // Rows on the way down the circuit and between ranks, the spectra of two of them, and the sampler's doubles.
  const double working = (3 * std::log2(leaves) + 20 + 4 * transfers / ranks) * (row_bytes + 4 * coefficients) +
                         coefficients * (16 * (sizes.modulus_bits / 16.0) + 80);
  return {.seconds = 0.05 + static_cast<double>(params.integer("repeats")) * once + stored / 1e9,
          .memory = ranks * (1.3 * working + 48e6 + 40e6 * threads) + (on_gpu ? stored + 1e9 : 0),
          .disk = stored};
}

}  // namespace cryptosweep::kpabe
