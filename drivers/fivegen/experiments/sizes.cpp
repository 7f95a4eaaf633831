// The paper's estimates, which need no key.

#include <cmath>

#include "drivers/fivegen/experiments/domains.hpp"
#include "drivers/fivegen/schemes/basic_ore.hpp"
#include "drivers/fivegen/schemes/zimmerman.hpp"

namespace cryptosweep::fivegen {
namespace {

using namespace harness;

const std::span<const std::string_view> real_maps = std::span(map_names).first(2);

u64 whole_bytes(double bytes) { return static_cast<u64>(std::ceil(bytes)); }

void estimate_map(Run& run) {
  const MapChoice map = map_of(run.params());
  const Requirements requirements{run.params().integer("kappa"), {}};
  run.security(label_of(map, MapUse::alone));
  run.computed("encoding", whole_bytes(encoding_bytes_of(map, requirements)));
  const auto whole = [&](const char* name, u64 value) { run.derived(name, value), run.computed(name, value); };
  if (map.kind == MapKind::clt) {
    const CltParameters sizes(map, requirements);
    whole("n", sizes.n);
    whole("eta", sizes.eta);
    whole("nu", sizes.nu);
  } else {
    const GghParameters sizes(map, requirements.kappa);
    whole("n", sizes.n);
    run.computed("log_q", sizes.log_q);
  }
}

const Registration map_sizes({
    .name = "mmap-parameters",
    .summary = "A multilinear map's parameters, and the size of one encoding",
    .security_note = security_note(MapUse::alone),
    .is_scheme = false,
    .parameters = map_parameters(real_maps) + std::vector{integer("kappa", 2, 1, MapChoice::max_kappa, "the degree")},
    .metrics = {{"encoding", "B", "n eta bits for CLT, and n log q for GGHLite"},
                {"n", "count", "CLT's moduli, or GGHLite's dimension"},
                {"eta", "bits", "of each of CLT's moduli"},
                {"nu", "bits", "that CLT's zero test looks at"},
                {"log_q", "bits", "of GGHLite's modulus"}},
    .run = estimate_map,
});

enum class Application : u8 { ore, basic_ore, three_dnf, point, zimmerman_point };
constexpr std::array<std::string_view, 5> application_names{"ore", "ore-basic", "3dnf", "point", "zimmerman-point"};
constexpr std::array<std::string_view, 4> all_variant_names{"dc", "mc", "naive", "premultiplied"};

struct Shape {
  double bytes(const MapChoice& map) const {
    return static_cast<double>(encodings) * encoding_bytes_of(map, requirements);
  }

  u64 digits;
  Requirements requirements;
  u64 encodings;
};

Shape shape_of(const Program& program, u64 digits, u64 matrices = 1) {
  return {digits, {program.steps.size(), {}, program.log_monomials()}, matrices * program.encodings()};
}

Shape comparison_shape(const Params& params, u64 base, u64 digits) {
  if (params.text("variant") == "dc" || params.text("variant") == "mc")
    return shape_of(comparison(base, digits, params.choice<Variant>("variant", variant_names)), digits);
  // Section 4's machine, with all of its base + 3 states in every layer.
  const u64 length = params.text("variant") == "naive" ? 2 * digits : digits + 1;
  return {digits, {length, {}}, length * (base + 3) * (base + 3)};
}

Shape shape_of(const Params& params, Application application, u64 base) {
  if (application == Application::ore) {
    const bool interleaves = params.text("variant") == "mc" || params.text("variant") == "naive";
    return comparison_shape(params, base, comparison_digits(params, base, interleaves ? Variant::mc : Variant::dc));
  }
  const u64 digits = digits_for(values_of_input_bits(params), base);
  if (application == Application::three_dnf) return shape_of(three_dnf(base, digits), digits);
  if (application == Application::point) return shape_of(point_function(base, std::vector<u64>(digits)), digits, base);
  const Zimmerman obfuscator(point_circuit(digits));
  return {digits, obfuscator.requirements(), obfuscator.encodings()};
}

Application validated_application(const Params& params) {
  const auto application = params.choice<Application>("application", application_names);
  const auto unused = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) params.require_default(name, "on application=" + params.text("application"));
  };
  if (application != Application::ore) unused({"variant", "length"});
  if (application <= Application::basic_ore) unused({"input_bits"});
  if (application > Application::basic_ore) unused({"domain"});
  if (application == Application::basic_ore || application == Application::zimmerman_point) unused({"mmap", "base"});
  require(params.has("base") || !params.has("length"), "length needs a base");
  if (params.has("base")) shape_of(params, application, params.integer("base"));
  return application;
}

u64 best_base(const Params& params, Application application) {
  std::pair<double, u64> best{INFINITY, 2};
  for (u64 base = 2; base <= max_base && application != Application::zimmerman_point; ++base)
    if (application != Application::three_dnf || std::has_single_bit(base))
      best = std::min(best, {shape_of(params, application, base).bytes(map_of(params)), base});
  return best.second;
}

u64 break_even(const Params& params, u64 base) {
  const MapChoice map = map_of(params);
  u64 exponent = 1;
  for (Integer domain = 10; comparison_shape(params, base, digits_for(domain, base)).bytes(map) * 8 >=
                            BasicOre::ciphertext_bits(domain.get_d(), map.lambda);
       domain *= 10)
    ++exponent;
  return exponent;
}

MapUse use_of(Application application, const Shape& shape) {
  if (application >= Application::point) return MapUse::point_obfuscation;
  return shape.digits == 1 ? MapUse::sequential_encryption : MapUse::encryption;
}

void estimate_application(Run& run) {
  const Params& params = run.params();
  const Application application = validated_application(params);
  const MapChoice map = map_of(params);
  if (application == Application::basic_ore) {
    run.security(basic_ore_label(params.integer("domain"), map.lambda));
    return run.computed(
        "size", whole_bytes(BasicOre::ciphertext_bits(static_cast<double>(params.integer("domain")), map.lambda) / 8));
  }
  const u64 base = params.has("base") ? params.integer("base") : best_base(params, application);
  const Shape shape = shape_of(params, application, base);
  run.security(label_of(map, use_of(application, shape)));
  if (!params.has("base")) run.computed("best_base", base);
  run.computed("digits", shape.digits);
  run.computed("kappa", shape.requirements.kappa);
  run.computed("encodings", shape.encodings);
  run.computed("size", whole_bytes(shape.bytes(map)));
  if (application == Application::ore) run.computed("break_even_log10_domain", break_even(params, base));
}

const Registration application_sizes({
    .name = "program-sizes",
    .summary = "The degree and estimated size of a ciphertext or an obfuscation, and the base that makes it smallest",
    .security_note = security_note(MapUse::alone),
    .is_scheme = false,
    .parameters = std::vector{choice("application", application_names, "what is encrypted or obfuscated")} +
                  map_parameters(real_maps) +
                  std::vector{
                      choice("variant", all_variant_names,
                             "of the comparison; the last two are the paper's section 4, without dimension reduction"),
                      domain_parameter(), length_parameter(), input_bits_parameter(40),
                      base_parameter({}, "of the digits; by default the best")},
    .metrics = {{"size", "B", "of all encodings"},
                {"kappa", "count", "the degree, which is a program's length"},
                {"encodings", "count", "in a full ciphertext or an obfuscation"},
                {"digits", "count", "of an input"},
                {"best_base", "count", "if no base is given"},
                {"break_even_log10_domain", "count",
                 "the first power of ten at which ore, in this base, is smaller than ore-basic"}},
    .estimate =
        [](const Params& params) { return validated_application(params), Estimate{params.has("base") ? 0.03 : 0.3}; },
    .run = estimate_application,
});

}  // namespace
}  // namespace cryptosweep::fivegen
