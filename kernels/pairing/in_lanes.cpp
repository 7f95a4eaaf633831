#include "kernels/pairing/in_lanes.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

/// part(number) for each number that is not null.
template <class Number, class Part>
auto part_of_each(const PerLane<Number*>& numbers, Part part) {
  PerLane<decltype(part(*numbers[0]))> parts{};
  for (u64 lane = 0; lane < numbers.size(); ++lane)
    if (numbers[lane] != nullptr) parts[lane] = part(*numbers[lane]);
  return parts;
}

constexpr auto real_address = [](auto& number) { return &number.a; };
constexpr auto imaginary_address = [](auto& number) { return &number.b; };

}  // namespace

const lanes::Field* lane_field() {
  const u64 words = mcl::Fp::getUnitSize();
  const mcl::Fp one = 1;
  return lanes::Field::chosen({mcl::Fp::getOp().p, words}, {one.getUnit(), words});
}

lanes::Fp load(const lanes::Field& field, const PerLane<const mcl::Fp*>& numbers) {
  return field.load(part_of_each(numbers, [](const mcl::Fp& x) { return x.getUnit(); }), lanes::Form::outer);
}

lanes::Fp2 load(const lanes::Field& field, const PerLane<const mcl::Fp2*>& numbers) {
  return {load(field, part_of_each(numbers, real_address)), load(field, part_of_each(numbers, imaginary_address))};
}

void store(const lanes::Fp& x, const PerLane<mcl::Fp*>& numbers) {
  const auto words = [](mcl::Fp& number) { return const_cast<u64*>(number.getUnit()); };  // mcl has no setter for them
  x.field->store(x, part_of_each(numbers, words), lanes::Form::outer);
}

void store(const lanes::Fp2& x, const PerLane<mcl::Fp2*>& numbers) {
  store(x.a, part_of_each(numbers, real_address));
  store(x.b, part_of_each(numbers, imaginary_address));
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
