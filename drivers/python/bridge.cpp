// Registers a Python module's schemes as experiments, and then speaks the protocol for them. So a Python scheme has the
// same inputs, checks and sampling as one in C++.

#include <ext/stdio_filebuf.h>
#include <iostream>

#include "drivers/classes/inner_products.hpp"
#include "drivers/harness/levels.hpp"
#include "drivers/harness/protocol/json.hpp"
#include "drivers/harness/protocol/serve.hpp"
#include "drivers/python/scheme.hpp"

namespace cryptosweep::python {
namespace {

using namespace harness;

constexpr i64 max_payload_bytes = i64{1} << 26;

template <class T>
std::optional<T> stated(const Json& label, const char* field) {
  return label.contains(field) ? std::optional(label[field].get<T>()) : std::nullopt;
}

template <class Enum>
std::optional<Enum> stated_word(const Json& label, const char* field, const std::vector<std::string>& words) {
  if (!label.contains(field)) return std::nullopt;
  return static_cast<Enum>(std::ranges::find(words, label[field].get<std::string>()) - words.begin());
}

/// Python has checked the label's fields.
Security security_of(const Json& label) {
  const bool is_unbounded = label.value("collusion", Json()) == "unbounded";
  return {.bits = stated<double>(label, "bits"),
          .keys = stated_word<KeyModel>(label, "keys", {"public", "secret"}),
          .collusion = is_unbounded ? unbounded_collusion : stated<u64>(label, "collusion"),
          .notion = stated_word<Notion>(label, "notion", {"adaptive", "selective"}),
          .assumption = label.value("assumption", ""),
          .post_quantum = stated<bool>(label, "post_quantum"),
          .hides_function = stated<bool>(label, "hides_function"),
          .standing = stated_word<Standing>(label, "standing", {"sound", "toy", "experimental", "broken"}),
          .note = label.value("note", ""),
          .accepted_bits = stated<double>(label, "accepted_bits")};
}

Parameter parameter_of(const std::string& name, const Json& declared) {
  const std::map<std::string, Value> values = values_of(declared);
  Parameter parameter{name, declared["type"], declared["help"], values.at("default")};
  parameter.choices = declared.value("choices", parameter.choices);
  if (parameter.type == "integer") std::tie(parameter.minimum, parameter.maximum) = std::pair(-INT64_MAX, INT64_MAX);
  return parameter;
}

/// The values of the parameters that a scheme's constructor may take.
Json values_for(const std::vector<Parameter>& parameters, const Params& params) {
  Json values = Json::object();
  for (const auto& parameter : parameters) {
    const std::string& name = parameter.name;
    if (!params.has(name)) continue;
    if (parameter.type == "integer")
      values[name] = static_cast<i64>(params.integer(name));
    else if (parameter.type == "real")
      values[name] = params.real(name);
    else
      values[name] = parameter.type == "boolean" ? Json(params.flag(name)) : Json(params.text(name));
  }
  return values;
}

/// Throws BadInput.
template <class Functions>
Functions functions_of(const Params& params) {
  if constexpr (std::derived_from<Functions, Policies>)
    return {Policies(params)};
  else
    return Functions(params);
}

template <class Functions, class S>
void register_scheme(const Json& declared, std::vector<Parameter> parameters, const Object& adapter_of) {
  for (const auto& [name, own] : declared["parameters"].items()) parameters.push_back(parameter_of(name, own));
  parameters.push_back(level_parameter());
  const std::string name = declared["name"];
  const auto run_point = [=](Run& run) {
    const Functions functions = functions_of<Functions>(run.params());
    const Object values = Object::bytes(line_of(values_for(parameters, run.params())));
    const Object make = adapter_of(Object::bytes(name), values);
    run.has_foreign_objects();
    measure_scheme(run, functions, [&](const Prg&) {
      const Object adapter = make();
      Security label;
      run.off_clock([&] {
        label = security_of(Json::parse(adapter["security"]().view()));
        run.security(label);
      });
      return S(run, adapter, label.keys != KeyModel::secret_key);
    });
  };
  const auto vet = [](const Params& params) {
    functions_of<Functions>(params);
    return Estimate{};
  };
  const Registration registration({.name = name,
                                   .summary = declared["summary"],
                                   .has_own_randomness = true,
                                   .parameters = parameters,
                                   .metrics = metrics_of<S>(),
                                   .estimate = vet,
                                   .run = run_point});
}

template <class Functions, class Result>
void register_in_class(const Json& declared, const std::vector<Parameter>& parameters, const Object& adapter_of) {
  if (declared["has_bytes"])
    register_scheme<Functions, Scheme<Result, true>>(declared, parameters, adapter_of);
  else
    register_scheme<Functions, Scheme<Result, false>>(declared, parameters, adapter_of);
}

void register_experiment(const Json& declared, const Object& adapter_of) {
  const std::string function_class = declared["function_class"];
  if (function_class == "inner_product")
    register_in_class<InnerProducts, i128>(declared, InnerProducts::parameters(), adapter_of);
  else if (function_class == "quadratic_form")
    register_in_class<QuadraticForms, i128>(declared, QuadraticForms::parameters(), adapter_of);
  else if (function_class == "ciphertext_policy")
    register_in_class<CiphertextPolicies, Opened>(declared, CiphertextPolicies::parameters(max_payload_bytes),
                                                  adapter_of);
  else
    register_in_class<KeyPolicies, Opened>(declared, KeyPolicies::parameters(max_payload_bytes), adapter_of);
}

}  // namespace
}  // namespace cryptosweep::python

/// `setting` is JSON: the driver's words, its schemes and its libraries. Requests and answers use the two descriptors.
extern "C" int cryptosweep_serve(const char* setting, PyObject* adapter_of, PyObject* explain, int in, int out) {
  using namespace cryptosweep;
  python::Object::explain = explain;
  Py_IncRef(adapter_of);
  const python::Object adapters(adapter_of);
  const harness::Json given = harness::Json::parse(setting);
  for (const auto& declared : given["schemes"]) python::register_experiment(declared, adapters);
  harness::Library::all() = given["libraries"];
  __gnu_cxx::stdio_filebuf<char> from(in, std::ios::in);
  __gnu_cxx::stdio_filebuf<char> to(out, std::ios::out);
  std::istream requests(&from);
  std::ostream answers(&to);
  return harness::serve(given["words"], requests, answers);
}
