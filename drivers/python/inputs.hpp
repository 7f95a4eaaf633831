#pragma once

// A function class's inputs as Python objects.

#include <any>
#include <tuple>

#include "drivers/classes/policies.hpp"
#include "drivers/classes/quadratic_forms.hpp"
#include "drivers/python/object.hpp"

namespace cryptosweep::python {

/// Each as a JSON list of the arguments that it becomes.
std::string arguments_of(const vectors::Vector& vector);
std::string arguments_of(const vectors::VectorPair& pair);
std::string arguments_of(const std::string& policy);
std::string arguments_of(const harness::Policies::Attributes& attributes);
std::string arguments_of(const harness::CiphertextPolicies::Message& message);
std::string arguments_of(const harness::KeyPolicies::Message& message);

template <class Input>
bool are_equal(const Input& a, const Input& b) {
  if constexpr (std::is_aggregate_v<Input>) {
    const auto& [a_first, a_second] = a;
    const auto& [b_first, b_second] = b;
    return std::tie(a_first, a_second) == std::tie(b_first, b_second);
  } else {
    return a == b;
  }
}

/// An algorithm is called many times with one input. That is converted at the first call, and off the clock.
class LastInput {
 public:
  explicit LastInput(harness::Run& run) : run_(run) {}

  /// `reader` is the adapter's method that reads this kind of input.
  template <class Input>
  const Object& of(const Input& input, const Object& adapter, const char* reader) {
    const auto* last = std::any_cast<Input>(&last_);
    if (last == nullptr || !are_equal(*last, input))
      run_.off_clock([&] {
        converted_ = adapter[reader](Object::bytes(arguments_of(input)));
        last_ = input;
      });
    return converted_;
  }

 private:
  harness::Run& run_;
  std::any last_;
  Object converted_;
};

}  // namespace cryptosweep::python
