#include "drivers/peers/common/abe.hpp"

#include "drivers/harness/party.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;
using policy::Formula;

bool is_monotone(const Formula& formula) {
  return formula.kind != Formula::Kind::negation && std::ranges::all_of(formula.children, is_monotone);
}

std::string infix_of(std::span<const Formula> operands, const char* word, const std::function<std::string(u64)>& leaf) {
  if (operands.size() == 1) return infix(operands[0], leaf);
  const u64 half = operands.size() / 2;
  return concat("(", infix_of(operands.first(half), word, leaf), word, infix_of(operands.subspan(half), word, leaf),
                ")");
}

}  // namespace

NumberedPolicy::NumberedPolicy(const Policies& policies)
    : text(policies.text), formula(policy::without_thresholds(policies.parsed.formula)) {
  require(is_monotone(formula), "policy: this experiment is monotone, so it cannot take 'not'");
  for (const std::string& name : policies.parsed.names + policies.have) numbers.emplace(name, numbers.size());
}

std::vector<u64> NumberedPolicy::numbers_of(const Policies::Attributes& attributes) const {
  if (attributes.empty()) return {nobody()};
  std::vector<u64> found;
  for (const std::string& name : attributes) found.push_back(numbers.at(name));
  return found;
}

std::string infix(const Formula& formula, const std::function<std::string(u64)>& leaf) {
  if (formula.kind == Formula::Kind::attribute) return leaf(formula.attribute);
  return infix_of(formula.children, formula.needed == 1 ? " or " : " and ", leaf);
}

std::string name_lines(const std::vector<u64>& attributes) {
  std::string lines;
  for (const u64 attribute : attributes) lines += (lines.empty() ? "a" : "\na") + std::to_string(attribute);
  return lines;
}

auto ForeignKeys::setup(const Prg&) const -> std::pair<PublicKey, SecretKey> {
  const Foreign keys = Foreign::call("setup", {Foreign(spelling_.universe)});
  return {{Foreign::call("public_key", {keys})}, {Foreign::call("secret_key", {keys})}};
}

auto ForeignKeys::keygen(const SecretKey& msk, const Policies::Attributes& attributes) const -> FunctionKey {
  return {Foreign::call("keygen", {msk, Foreign(spelling_.attributes(policy_.numbers_of(attributes)))})};
}

Foreign ForeignKeys::sealed(const PublicKey& mpk, const Message& message) const {
  require(message.policy == policy_.text, "a peer encrypts only under the policy of its point");
  return Foreign::call("encrypt", {mpk, Foreign(spelling_.policy), Foreign(message.payload)});
}

std::optional<Bytes> ForeignKeys::opened(const FunctionKey& key, const Foreign& ciphertext) {
  const std::optional<Foreign> payload = Foreign::try_call("decrypt", {key, ciphertext});
  return payload ? std::optional(payload->bytes()) : std::nullopt;
}

void ForeignKeys::write(std::string_view kind, const Foreign& bytes, Storage& out) {
  Envelope{concat("peer.", kind), 1, bytes.size(), {}}.write(out);
  bytes.copy_to(out.append(bytes.size()));
}

Foreign ForeignKeys::read(std::string_view kind, Storage& in) {
  const Envelope envelope = Envelope::read(in, concat("peer.", kind));
  return Foreign(std::span(in.read(envelope.header_bytes, envelope.record_bytes), envelope.record_bytes));
}

void begin_foreign_scheme(Run& run) {
  if (const Party* party = run.party()) party->refuse("it is a peer, whose adapter knows only its point's policy");
  run.has_foreign_objects();
}

std::vector<Parameter> abe_parameters() { return CiphertextPolicies::parameters(1 << 24); }

Estimate abe_estimate(const Params& params, double seconds, double memory) {
  const auto payload = static_cast<double>(params.integer("payload"));
  return {static_cast<double>(params.integer("repeats")) * (seconds + 3e-8 * payload), 5e7 + memory + 12 * payload,
          payload};
}

}  // namespace cryptosweep::peers
