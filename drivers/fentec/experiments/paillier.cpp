#include "drivers/fentec/schemes/paillier.hpp"

#include <iomanip>

#include "drivers/classes/wide_inner_products.hpp"
#include "drivers/fentec/experiments/measure.hpp"
#include "drivers/fentec/schemes/framingham.hpp"
#include "drivers/fentec/schemes/wide_paillier.hpp"
#include "drivers/harness/levels.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

Parameter modulus_parameter() { return modulus_bits_parameter("of N, the product of two safe primes"); }

/// A level's own modulus may be too small for `bound_bits`, so beside that parameter a level chooses auto.
Parameter modulus_or_auto_parameter() {
  Parameter bits = modulus_parameter();
  bits.help += "; auto is the least that reaches `security` and holds the results";
  bits.choices = {"auto"};
  std::vector<Parameter::Level> without_bound_bits = bits.levels;
  for (Parameter::Level& level : without_bound_bits) level.when = {{"bound_bits", {""}}};
  bits.levels.insert(bits.levels.begin(), {128, std::string("auto")});
  bits.levels.insert(bits.levels.begin(), without_bound_bits.begin(), without_bound_bits.end());
  return bits;
}

/// The parameters, with a number in place of modulus_bits=auto.
Params with_modulus(Params params) {
  if (!params.is_word("modulus_bits")) return params;
  const bool has_room =
      params.integer_or("bound_bits", 0) <= WidePaillier::max_bound_bits(2048, params.integer("length"));
  params.set("modulus_bits", i64{has_room && level_of(params).value_or(0) <= 112 ? 2048 : 3072});
  return params;
}

Estimate estimate_for(const Params& params, u64 length, u64 bound_bits = 0) {
  const auto bits = static_cast<double>(modulus_bits_of(params));
  const double product = seconds::product(params, 2 * modulus_bits_of(params));
  const double entries = key_table_entries(params, length);
  const double powers = 0.7 * static_cast<double>(length) + 170 * bits / 2048;  // the latter to find the primes
  const double for_y = static_cast<double>(length * bound_bits) / 4;
  return estimate_of(params, (powers * bits + entries + for_y) * product,
                     (entries + 8 * static_cast<double>(length)) * bits / 3);
}

Security label_of(const Params& params, const std::string& caveat) {
  return modular_label(with_modulus(params), {KeyModel::public_key, Notion::adaptive, "DCR", caveat});
}

/// A public key starts with N and g, after the mark of its parameters.
Paillier::Modulus modulus_in(Storage& public_key, u64 bits) {
  const Envelope envelope = Envelope::read(public_key, PublicKeyKind::kind);
  Archive archive(envelope.fields);
  std::span<const u8> n;
  std::span<const u8> g;
  archive.padding(8);
  archive.view(n, bits / 8);
  archive.view(g, bits / 4);
  require<CorruptObject>(n.front() % 2 == 1 && n.back() != 0, "the public key is damaged, or has another modulus_bits");
  return {bigint::integer_of(n), bigint::integer_of(g), {}};
}

/// The coins give the factors away. Only setup needs those, and the other parties have N and g from the public key.
Paillier::Modulus modulus_of(const Run& run, const Prg& coins) {
  const u64 bits = modulus_bits_of(with_modulus(run.params()));
  if (run.party() == nullptr || run.party()->is_setup()) return Paillier::Modulus::generate(bits, run.backend(), coins);
  return modulus_in(*run.party()->open(Party::Folder::published, "master_public_key"), bits);
}

std::vector<Parameter> product_parameters() {
  std::vector<Parameter> parameters = InnerProducts::parameters(100'000);
  std::ranges::find(parameters, "bound", &Parameter::name)->help += "; for larger ones give bound_bits";
  parameters.push_back(WideInnerProducts::parameter(static_cast<i64>(WidePaillier::max_bound_bits(3072, 1))));
  return parameters;
}

/// Tells of bound_bits where no `bound` would do.
void refuse_wide_entries(const Params& params, const std::string& name) {
  if (!params.has(name)) return;
  bigint::Integer largest = 0;
  for (const bigint::Integer& entry : numbers_of(params, name))
    largest = std::max<bigint::Integer>(largest, abs(entry));
  require(largest <= Domain::max_bound, name,
          " has an entry beyond 2^40, so give bound_bits=", bigint::bit_length(largest - 1),
          " or more in place of bound");
}

Estimate estimate_products(const Params& params) {
  if (!params.has("bound_bits")) {
    for (const char* name : {"x", "y"}) refuse_wide_entries(params, name);
    return estimate_for(params, InnerProducts(params).shape.length());
  }
  const auto [length, bound_bits] = WideInnerProducts(params).domain;
  WidePaillier::require_room(modulus_bits_of(params), {length, bound_bits});
  return estimate_for(params, length, bound_bits);
}

void measure_products(Run& run) {
  if (run.params().is_word("modulus_bits")) run.derived("modulus_bits", modulus_bits_of(with_modulus(run.params())));
  run.security(label_of(run.params(), ""));
  if (run.params().has("bound_bits")) {
    const WideInnerProducts point(run.params());
    measure_with_tables(run, point, [&](const Prg& coins) {
      return WidePaillier(modulus_of(run, coins), point.domain, run.backend());
    });
  } else {
    const InnerProducts point(run.params());
    measure_with_tables(run, point,
                        [&](const Prg& coins) { return Paillier(modulus_of(run, coins), point.shape, run.backend()); });
  }
}

const Registration paillier({
    .name = "ipfe-paillier",
    .summary = "Inner products as large as the modulus, from composite residuosity",
    .security_note = "Adaptively secure against chosen plaintexts.",
    .parameters = product_parameters() + std::vector{modulus_or_auto_parameter(), tables_parameter()},
    .metrics = metrics_of<Paillier>(),
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = [](const Params& params) { return estimate_products(with_modulus(params)); },
    .run = measure_products,
});

struct Assessment {
  std::vector<i128> sums;
  double risk;
};

/// The model's two inner products with one patient's features.
struct RiskModel {
  using Function = std::array<Vector, 2>;
  using Message = Vector;

  Function function(const Run&, u64) const { return framingham::coefficients(); }
  Message message(const Run& run, u64) const {
    const Params& params = run.params();
    return framingham::features({params.text("sex") == "male", params.integer("age"), params.integer("pressure"),
                                 params.integer("cholesterol"), params.integer("hdl"), params.flag("smoker"),
                                 params.flag("treated"), params.flag("diabetic")});
  }
  void check(Run& run, const Assessment& found, const Function& ys, View x) const {
    const std::array clear{inner_product(x, ys[0]), inner_product(x, ys[1])};
    const auto rounded = [](double risk) { return concat(std::fixed, std::setprecision(4), risk); };
    run.check(rounded(found.risk), rounded(framingham::risk(clear[0], clear[1])));
    for (u64 i = 0; i < 2; ++i) run.check(format_value(found.sums[i]), format_value(clear[i]));
    run.derived("disease_sum", static_cast<u64>(found.sums[0]));
    run.derived("death_sum", static_cast<u64>(found.sums[1]));
    run.computed("risk", found.risk);
  }
};

/// Paillier with a key for each of the two, which open one ciphertext together.
struct TwoSums : Paillier {
  using Paillier::Paillier;
  using FunctionKey = FunctionKeys;

  FunctionKey keygen(const SecretKey& msk, const RiskModel::Function& ys) const {
    return {{}, {Paillier::keygen(msk, ys[0]), Paillier::keygen(msk, ys[1])}};
  }
  Assessment decrypt(const FunctionKey& keys, const Ciphertext& ct) const {
    const std::vector<i128> sums = decrypt_each(keys.each, ct);
    return {sums, framingham::risk(sums[0], sums[1])};
  }
};

void assess_patient(Run& run) {
  run.security(
      label_of(run.params(), "the key holder learns both sums exactly, and can find the patient's values from them"));
  measure_with_tables(run, RiskModel{}, [&](const Prg& coins) {
    return TwoSums(modulus_of(run, coins), framingham::shape(), run.backend());
  });
}

const Registration framingham_risk({
    .name = "framingham",
    .summary = "A patient's 30-year cardiovascular risk, from one Paillier ciphertext and two keys",
    .security_note =
        "The key holder learns two exact sums, and there are few enough patients to find the inputs from them. "
        "It is a benchmark, and no medical advice.",
    .parameters = std::vector{choice("sex", std::array<std::string_view, 2>{"male", "female"}, "as the model has it"),
                              integer("age", 43, 20, 60, "in years"),
                              integer("pressure", 120, 90, 200, "systolic, in mmHg"),
                              integer("cholesterol", 180, 100, 405, "total, in mg/dL"),
                              integer("hdl", 66, 10, 100, "in mg/dL"), boolean("smoker", false, "now"),
                              boolean("treated", false, "for high blood pressure"),
                              boolean("diabetic", false, "of either type"), modulus_parameter(), tables_parameter()},
    .metrics = metrics_of<TwoSums>() +
               std::vector<Metric>{{"risk", "ratio", "from the decrypted sums; the other metrics are for both keys"}},
    .uses_threads = true,
    .backends = integer_backends(),
    .backend_runs_here = integers_run_on,
    .estimate = [](const Params& params) { return estimate_for(params, framingham::shape().length()); },
    .run = assess_patient,
});

}  // namespace
}  // namespace cryptosweep::fentec
