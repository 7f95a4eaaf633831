#pragma once

// The descriptions of a driver's experiments, which become the family's experiments.json.

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "kernels/core/backend.hpp"
#include "kernels/core/block.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep::harness {

class Run;

inline constexpr std::int64_t max_repeats = 10000;

/// A parameter's or a metric's value. It is empty for an optional parameter that was not given.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct Parameter {
  /// A vector that, when given, sets this parameter to its length, provided that each
  /// parameter in `when` has one of the values listed for it.
  struct LengthOf {
    std::string vector;
    std::map<std::string, std::vector<std::string>> when;
  };

  /// A value that the field accepts for a `security` of up to `bits`. It applies where the parameters in `when` have
  /// values that are listed for them.
  struct Level {
    u64 bits;
    Value value;
    std::map<std::string, std::vector<std::string>> when = {};
  };

  std::string name;
  std::string type;  ///< integer, real, boolean, choice, text, vector or file
  std::string help;
  Value default_value = {};  ///< never changes once released
  Value minimum = {};
  Value maximum = {};
  std::vector<std::string> choices = {};  ///< for an integer or a boolean, the further words that it takes
  std::vector<LengthOf> length_of = {};
  /// For a file that is not given: DATASET/FILE, which the Python package downloads and passes in its place.
  std::string dataset = {};
  /// For a file: if it is Cryptol, the Python package passes its branching program in its place.
  bool is_compiled = false;
  /// For a choice: the values that run in a variant of the driver, which is built only when a point needs it.
  std::map<std::string, std::string> variants = {};
  /// The cheapest first. Unless the parameter is given, the Python package takes the first that reaches `security`.
  std::vector<Level> levels = {};
  /// A function class sets this on one of its parameters, and so names itself in an experiment that has them.
  std::string function_class = {};
};

Parameter integer(std::string name, std::optional<std::int64_t> default_value, std::int64_t minimum,
                  std::int64_t maximum, std::string help);
Parameter real(std::string name, double default_value, double minimum, double maximum, std::string help);
/// An optional text parameter, taken as it is typed.
Parameter text(std::string name, std::string help);
Parameter boolean(std::string name, bool default_value, std::string help);
/// A parameter that takes one of `choices`, of which the first is the default.
Parameter choice(std::string name, std::span<const std::string_view> choices, std::string help);

struct Metric {
  std::string name;
  std::string unit;
  std::string help;
};

template <class T>
std::vector<T> operator+(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}
extern template std::vector<Parameter> operator+(std::vector<Parameter>, const std::vector<Parameter>&);
extern template std::vector<Metric> operator+(std::vector<Metric>, const std::vector<Metric>&);

/// A point's parameters, with their types and ranges already checked.
class Params {
 public:
  /// Defaults are filled in. Throws BadInput on an unknown name.
  Params(const std::vector<Parameter>& declared, const std::map<std::string, Value>& given);

  /// The parameter's value, if it is declared and is an integer other than its default.
  std::optional<u64> given_integer(const std::string& name) const;
  bool has(const std::string& name) const { return !std::holds_alternative<std::monostate>(values_.at(name)); }
  u64 integer(const std::string& name) const { return std::get<std::int64_t>(values_.at(name)); }
  u64 integer_or(const std::string& name, u64 default_value) const { return has(name) ? integer(name) : default_value; }
  double real(const std::string& name) const { return std::get<double>(values_.at(name)); }
  bool is_word(const std::string& name) const { return std::holds_alternative<std::string>(values_.at(name)); }
  bool flag(const std::string& name) const { return std::get<bool>(values_.at(name)); }
  const std::string& text(const std::string& name) const { return std::get<std::string>(values_.at(name)); }
  /// The enumerator at the index of the value among `names`.
  template <class Enum>
  Enum choice(const std::string& name, std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, text(name));
    require(found != names.end(), name, " cannot be ", text(name));
    return static_cast<Enum>(found - names.begin());
  }

  bool holds(const std::string& name, const Value& value) const {
    return values_.contains(name) && values_.at(name) == value;
  }
  void set(const std::string& name, Value value) { values_[name] = std::move(value); }

  /// Refuses a value that would label the record and change nothing, such as a modulus for parity.
  void require_default(const std::string& name, const std::string& reason) const;

 private:
  std::map<std::string, Value> values_;
  std::map<std::string, Value> defaults_;
};

/// The expected cost of a whole point, all repeats and ranks together.
struct Estimate {
  double seconds = 0;
  double memory = 0;
  double disk = 0;
};

struct Experiment {
  std::string name;
  std::string summary;
  std::string security_note = {};
  std::string function_class = {};  ///< what the scheme computes; by default, the class whose parameters it has
  /// A scheme takes `security`. A rate, a count or an attack is none, and takes it only if a parameter has levels.
  bool is_scheme = true;
  bool has_own_randomness = false;  ///< as another library has, so that our seeds do not limit its level
  std::vector<Parameter> parameters = {};
  std::vector<Metric> metrics = {};
  /// The resources that the experiment really uses. Back ends go from the slowest to the fastest; auto never takes
  /// cuda.
  bool uses_threads = false;
  bool uses_ranks = false;
  std::vector<Backend> backends = {Backend::portable};
  bool (*backend_runs_here)(Backend) = nullptr;
  /// An optional, quick estimate of a point's cost. It also validates the point before any work: it throws BadInput.
  std::function<Estimate(const Params&)> estimate = nullptr;
  std::function<void(Run&)> run;
};

/// A static Registration adds an experiment to its driver, with the parameters that all share.
struct Registration {
  explicit Registration(Experiment experiment);
};

const std::map<std::string, Experiment>& experiments();

/// A static Library names a library of the family's own in its records.
struct Library {
  Library(const std::string& name, const std::string& version) { all()[name] = version; }
  static std::map<std::string, std::string>& all();
};

}  // namespace cryptosweep::harness
