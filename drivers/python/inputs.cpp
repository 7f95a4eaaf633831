#include "drivers/python/inputs.hpp"

#include "drivers/harness/protocol/json.hpp"
#include "kernels/core/openssl.hpp"

namespace cryptosweep::python {
namespace {

using harness::Json;

Json json_of(const policy::Formula& formula, const std::vector<std::string>& names) {
  if (formula.kind == policy::Formula::Kind::attribute) return names[formula.attribute];
  require(formula.kind == policy::Formula::Kind::threshold, "a Python scheme takes only policies without not");
  Json children = Json::array();
  for (const policy::Formula& child : formula.children) children.push_back(json_of(child, names));
  return {{"needed", formula.needed}, {"children", children}};
}

Json json_of_policy(const std::string& text) {
  const policy::Policy parsed = policy::parse(text);
  return {{"text", text}, {"formula", json_of(parsed.formula, parsed.names)}, {"attributes", parsed.names}};
}

Json json_of_payload(const std::vector<u8>& payload) { return {{"hex", hex_of(payload)}}; }

template <class... Arguments>
std::string listed(const Arguments&... arguments) {
  Json list = Json::array();
  (list.push_back(Json(arguments)), ...);
  return harness::line_of(list);
}

}  // namespace

std::string arguments_of(const vectors::Vector& vector) { return listed(vector); }
std::string arguments_of(const vectors::VectorPair& pair) { return listed(pair.x, pair.y); }
std::string arguments_of(const std::string& policy) { return listed(json_of_policy(policy)); }
std::string arguments_of(const harness::Policies::Attributes& attributes) { return listed(attributes); }

std::string arguments_of(const harness::CiphertextPolicies::Message& message) {
  return listed(json_of_policy(message.policy), json_of_payload(message.payload));
}

std::string arguments_of(const harness::KeyPolicies::Message& message) {
  return listed(message.attributes, json_of_payload(message.payload));
}

}  // namespace cryptosweep::python
