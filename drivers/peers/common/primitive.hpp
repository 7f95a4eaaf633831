#pragma once

// How an experiment on primitives meets a library, ours or a peer. Inputs and results cross as bytes, off the clock.

#include "drivers/harness/run.hpp"

namespace cryptosweep::peers {

using Bytes = std::vector<u8>;

/// One operation, whose inputs are already in the library's own form.
struct Primitive {
  harness::Work run;              ///< what is timed
  std::function<Bytes()> result;  ///< of the last run
};

/// Makes the primitive of that name. The experiment's header lists the names, with their inputs and results.
using Implementation = std::function<Primitive(const std::string& name, const std::vector<Bytes>& inputs)>;

/// The primitive that times compute(), and whose result is encode() of what that gave.
template <class Compute, class Encode>
Primitive computed(Compute compute, Encode encode) {
  const auto last = std::make_shared<std::invoke_result_t<Compute>>();
  return {[=] { *last = compute(); }, [=] { return encode(*last); }};
}

/// Adds a sample of the primitive's time for each of its `elements`, and gives its result.
inline Bytes timed_result(harness::Run& run, const std::string& metric, const Primitive& primitive, u64 elements = 1) {
  harness::Sample sample = run.take({metric, primitive.run});
  const double share = 1 / static_cast<double>(elements);
  sample.cost = sample.cost * share;
  sample.first *= share;
  run.record(metric, sample);
  return primitive.result();
}

inline Bytes untimed_result(const Primitive& primitive) {
  primitive.run();
  return primitive.result();
}

inline void check_result(harness::Run& run, const std::string& name, const Bytes& result, const Bytes& expected) {
  run.check(result == expected ? "exact" : "another for " + name, "exact");
}

/// The bytes of numbers as they lie in memory, and back.
template <class Number>
Bytes bytes_of_numbers(std::span<const Number> numbers) {
  const auto* first = reinterpret_cast<const u8*>(numbers.data());
  return {first, first + numbers.size_bytes()};
}

template <class Number>
std::vector<Number> numbers_of(const Bytes& bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return numbers;
}

}  // namespace cryptosweep::peers
