#include "drivers/fife/schemes/parameters.hpp"

#include <flint/ulong_extras.h>

#include <algorithm>

#include "drivers/fife/schemes/set_systems.hpp"

namespace cryptosweep::fife {
namespace {

constexpr u64 singleton_flag = 1;
constexpr u64 rekey_flag = 2;

}  // namespace

void Parameters::validate() const {
  function.validate();
  const u64 maximum = scheme == Kind::ss ? 1 : max_instances;
  require(instances >= 1 && instances <= maximum, "the number of instances must be from 1 to ", maximum, ", not ",
          instances);
  if (scheme != Kind::gvw) return;
  require(function.over_field(), "GVW computes over a field, so it needs an inner product or a polynomial");
  require(t >= 1 && t <= max_threshold, "t must be from 1 to ", max_threshold, ", not ", t);
  require(D >= 1 && D <= Function::max_degree, "D must be from 1 to ", Function::max_degree, ", not ", D);
  require_instances(D, instances, t);
  if (function.modulus <= instances)
    throw BadInput(concat("modulus ", function.modulus, " has too few points for N=", instances,
                          " instances; the prime ", n_nextprime(instances, 1), " would do"));
  require(function.masks == 0 ? v == 0 : v >= 1 && v <= function.masks, "v=", v,
          " must be from 1 to S=", function.masks);
  if (function.kind != Function::Kind::polynomial) return;
  require(function.degree <= D, "the polynomial's degree is above D=", D);
  require(function.masks > 0, "a polynomial needs the masks, or one key leaks more than its value");
}

void Parameters::write(FieldWriter& fields) const {
  fields.number(static_cast<u64>(scheme)).number(static_cast<u64>(function.kind));
  fields.number(static_cast<u64>(cipher))
      .number((singleton ? singleton_flag : 0) | (rekey ? rekey_flag : 0))
      .number(static_cast<u64>(encoding));
  for (const u64 value : {function.length, function.modulus, function.degree, function.masks, instances, t, D, v})
    fields.number(value);
  if (function.kind == Function::Kind::bristol) fields.bytes(function.circuit->fingerprint());
}

Parameters Parameters::read(FieldReader& fields, std::shared_ptr<const garble::BristolCircuit> circuit) {
  Parameters read;
  Function& function = read.function;
  read.scheme = static_cast<Kind>(fields.number(static_cast<u64>(Kind::gvw)));
  function.kind = static_cast<Function::Kind>(fields.number(Function::kind_names.size() - 1));
  read.cipher = static_cast<Cipher::Kind>(fields.number(Cipher::kind_names.size() - 1));
  const u64 flags = fields.number(singleton_flag | rekey_flag);
  read.singleton = (flags & singleton_flag) != 0;
  read.rekey = (flags & rekey_flag) != 0;
  read.encoding = static_cast<Encoding::Kind>(fields.number(Encoding::kind_names.size() - 1));
  for (u64* value : {&function.length, &function.modulus, &function.degree, &function.masks, &read.instances, &read.t,
                     &read.D, &read.v})
    *value = fields.number();
  if (function.kind == Function::Kind::bristol) {
    const auto fingerprint = fields.bytes(sizeof(Sha256Digest));
    require(circuit != nullptr, "this key is for a Bristol circuit, whose file must be given too");
    require(std::ranges::equal(fingerprint, circuit->fingerprint()), "this key is for another Bristol circuit");
    function.circuit = std::move(circuit);
  }
  try {
    read.validate();
  } catch (const BadInput& error) {
    throw CorruptObject(concat("the key's parameters are impossible: ", error.what()));
  }
  return read;
}

}  // namespace cryptosweep::fife
