// Covercrypt's attributes lie in dimensions, and a clause may name only one of each. It has a secret for every
// combination of them, which it calls a right, so an AND of n attributes takes 3^n.

#include "drivers/harness/life_cycle.hpp"
#include "drivers/peers/common/abe.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;
using policy::Formula;
using Clause = std::set<u64>;

constexpr u64 max_clauses = 4096;
constexpr double max_rights = 1e6;

/// The formula as an OR of ANDs.
std::set<Clause> clauses_of(const Formula& formula) {
  if (formula.kind == Formula::Kind::attribute) return {{formula.attribute}};
  std::set<Clause> clauses;
  const auto add = [](std::set<Clause>& to, Clause clause) {
    to.insert(std::move(clause));
    require(to.size() <= max_clauses, "policy: as an or of ands, it has more than ", max_clauses, " clauses");
  };
  for (const Formula& child : formula.children) {
    const std::set<Clause> own = clauses_of(child);
    if (formula.needed == 1 || clauses.empty()) {
      for (const Clause& clause : own) add(clauses, clause);
      continue;
    }
    for (const Clause& earlier : std::exchange(clauses, {}))
      for (Clause clause : own) {
        clause.insert(earlier.begin(), earlier.end());
        add(clauses, std::move(clause));
      }
  }
  return clauses;
}

std::string joined(const std::vector<std::string>& parts, const char* separator) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

/// Each attribute lies in the first dimension that has no other attribute of its clauses.
class Dimensions {
 public:
  /// Throws BadInput.
  explicit Dimensions(const NumberedPolicy& policy) : clauses_(clauses_of(policy.formula)) {
    for (u64 attribute = 0; attribute < policy.nobody(); ++attribute) {
      std::set<u64> taken;
      for (const Clause& clause : clauses_)
        if (clause.contains(attribute))
          for (const u64 other : clause)
            if (other < attribute) taken.insert(dimension_of_[other]);
      u64 dimension = 0;
      while (taken.contains(dimension)) ++dimension;
      dimension_of_.push_back(dimension);
      sizes_.resize(std::max(sizes_.size(), dimension + 1));
      ++sizes_[dimension];
      require(rights() <= max_rights, "policy: Covercrypt would need more than a million rights for it; an and of n ",
              "attributes takes 3^n");
    }
  }

  /// In each dimension a right has an attribute, or `none`, or nothing.
  double rights() const {
    double rights = 1;
    for (const u64 size : sizes_) rights *= static_cast<double>(size + 2);
    return rights;
  }

  std::string universe() const {
    std::vector<std::string> names;
    for (u64 attribute = 0; attribute < dimension_of_.size(); ++attribute) names.push_back(name_of(attribute));
    for (u64 dimension = 0; dimension < sizes_.size(); ++dimension) names.push_back(none_in(dimension));
    return joined(names, "\n");
  }

  std::string policy() const {
    std::vector<std::string> alternatives;
    for (const Clause& clause : clauses_) {
      std::vector<std::string> names;
      for (const u64 attribute : clause) names.push_back(name_of(attribute));
      alternatives.push_back("(" + joined(names, " && ") + ")");
    }
    return joined(alternatives, " || ");
  }

  /// A key that names nothing in a dimension would hold all of it, so there it names `none`.
  std::string key_for(const std::vector<u64>& attributes) const {
    std::vector<std::vector<std::string>> held(sizes_.size());
    for (const u64 attribute : attributes)
      if (attribute < dimension_of_.size()) held[dimension_of_[attribute]].push_back(name_of(attribute));
    std::vector<std::string> choices;
    for (const auto& names : held)
      choices.push_back(names.empty() ? none_in(choices.size()) : "(" + joined(names, " || ") + ")");
    return joined(choices, " && ");
  }

 private:
  std::string name_of(u64 attribute) const { return concat("d", dimension_of_[attribute], "::a", attribute); }
  static std::string none_in(u64 dimension) { return concat("d", dimension, "::none"); }

  std::set<Clause> clauses_;
  std::vector<u64> dimension_of_;
  std::vector<u64> sizes_;
};

Security stated_security(const std::string& mode) {
  return {.bits = 126,
          .keys = KeyModel::public_key,
          .collusion = unbounded_collusion,
          .assumption = mode == "hybrid" ? "DDH or module-LWE" : "DDH",
          .post_quantum = mode == "hybrid",
          .hides_function = false,
          .standing = Standing::sound,
          .note =
              "against chosen ciphertexts, by its makers' account; the bits are against Pollard's rho on "
              "ristretto255",
          .accepted_bits = 128};
}

void measure(Run& run) {
  const CiphertextPolicies policies{Policies(run.params())};
  const NumberedPolicy policy(policies);
  const Dimensions dimensions(policy);
  const std::string& mode = run.params().text("mode");
  const Spelling spelling{concat(mode, "\n", dimensions.universe()), dimensions.policy(),
                          [&](const std::vector<u64>& attributes) { return dimensions.key_for(attributes); }};
  begin_foreign_scheme(run);
  run.derived("rights", static_cast<u64>(dimensions.rights()));
  run.security(stated_security(mode));
  measure_scheme(run, policies, [&](const Prg&) { return ForeignAbe(policy, spelling); });
}

std::vector<Parameter> parameters() {
  std::vector<Parameter> all = abe_parameters();
  std::ranges::find(all, "attributes", &Parameter::name)->default_value = std::int64_t{4};
  return all + std::vector{choice("mode", std::array<std::string_view, 2>{"classic", "hybrid"},
                                  "ristretto255 alone, or together with ML-KEM-512")};
}

const Registration covercrypt({
    .name = "covercrypt",
    .summary = "Encryption under a policy by a subset cover, with no pairing, in Cosmian's Covercrypt",
    .security_note = "Its attributes are fixed at setup, and each combination of them has a secret of its own.",
    .has_own_randomness = true,
    .parameters = parameters(),
    .metrics = metrics_of<ForeignAbe>(),
    .estimate =
        [](const Params& params) {
          require_level(params, stated_security(params.text("mode")));
          const double rights = Dimensions(NumberedPolicy(Policies(params))).rights();
          const double each = params.text("mode") == "hybrid" ? 4 : 1;
          return abe_estimate(params, 0.1 + 2e-4 * each * rights, 3e3 * each * each * rights);
        },
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::peers
