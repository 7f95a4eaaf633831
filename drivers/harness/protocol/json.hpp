#pragma once

// Values as a driver's JSON has them. The library is slow to compile, so experiments do not include this.

#include <nlohmann/json.hpp>

#include "drivers/harness/experiment.hpp"

namespace cryptosweep::harness {

using Json = nlohmann::ordered_json;

inline Json json_of(const Value& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>)
          return Json();
        else
          return Json(held);
      },
      value);
}

inline std::map<std::string, Value> values_of(const Json& object) {
  std::map<std::string, Value> values;
  for (const auto& [name, value] : object.items()) {
    if (value.is_boolean()) values[name] = value.get<bool>();
    if (value.is_number_integer()) values[name] = value.get<std::int64_t>();
    if (value.is_number_float()) values[name] = value.get<double>();
    if (value.is_string()) values[name] = value.get<std::string>();
  }
  return values;
}

inline std::string line_of(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

}  // namespace cryptosweep::harness
