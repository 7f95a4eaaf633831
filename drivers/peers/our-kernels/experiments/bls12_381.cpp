// Each primitive takes the route that our pairing schemes take.

#include "drivers/peers/common/bls12_381.hpp"

#include <sstream>

#include "kernels/io/archive.hpp"
#include "kernels/pairing/hash_batches.hpp"
#include "kernels/pairing/pairings.hpp"

namespace cryptosweep::peers {
namespace {

using namespace pairing;
using Inputs = std::vector<Bytes>;

const harness::Library mcl_library("mcl", library_version());

template <class Element, class Compute>
Primitive giving(Compute compute) {
  return computed([=]() -> std::vector<Element> { return compute(); }, exchanged<Element>);
}

template <class Point>
Primitive multiples(const Inputs& inputs) {
  return giving<Point>([points = from_exchanged<Point>(inputs[0]), k = from_exchanged<Fr>(inputs[1]).at(0)] {
    std::vector<Point> products = points;
    CurveGroup<Point>().multiply_each(products, k);
    return products;
  });
}

Primitive sum(const Inputs& inputs) {
  return giving<G1>([points = from_exchanged<G1>(inputs[0]), ks = from_exchanged<Fr>(inputs[1])] {
    return std::vector{group1.multi_scalar_mul(points, ks)};
  });
}

template <class Point>
Primitive hashes(const Inputs& inputs) {
  std::istringstream lines(std::string(inputs[1].begin(), inputs[1].end()));
  std::vector<std::string> messages;
  for (std::string line; std::getline(lines, line);) messages.push_back(line);
  return giving<Point>(
      [tag = std::string(inputs[0].begin(), inputs[0].end()), messages] { return hash_each<Point>(tag, messages); });
}

template <class Group>
Primitive decoding(const Inputs& inputs) {
  using Element = typename Group::Element;
  std::vector<Element> given = from_exchanged<Element>(inputs[0]);
  Archive stored;
  stored.items(Group(), given, given.size());
  return giving<Element>([bytes = stored.written(), count = given.size()] {
    std::vector<Element> elements;
    try {
      Archive(bytes).items(Group(), elements, count);
    } catch (const CorruptObject&) {
      elements.clear();
    }
    return elements;
  });
}

Primitive final_exponentiations(const Inputs& inputs) {
  return giving<GT>([values = from_exchanged<GT>(inputs[0])] {
    std::vector<GT> powers = values;
    final_exponentiate_each(powers);
    return powers;
  });
}

Primitive product(const Inputs& inputs) {
  return giving<GT>(
      [ps = from_exchanged<G1>(inputs[0]), qs = from_exchanged<G2>(inputs[1])] { return std::vector{pair(ps, qs)}; });
}

Primitive product_with_lines(const Inputs& inputs) {
  const std::vector<G2> qs = from_exchanged<G2>(inputs[1]);
  return giving<GT>(
      [ps = from_exchanged<G1>(inputs[0]), qs, lines = Lines(qs)] { return std::vector{pair(ps, qs, lines)}; });
}

const std::map<std::string, Primitive (*)(const Inputs&)> primitives{
    {"g1_multiple", multiples<G1>},
    {"g2_multiple", multiples<G2>},
    {"g1_sum", sum},
    {"hash_to_g1", hashes<G1>},
    {"hash_to_g2", hashes<G2>},
    {"g1_decode", decoding<Group1>},
    {"g2_decode", decoding<Group2>},
    {"gt_decode", decoding<TargetGroup>},
    {"final_exponentiation", final_exponentiations},
    {"pairing", product},
    {"pairing_product", product},
    {"pairing_product_fixed", product_with_lines},
};

const harness::Registration ours(bls12_381_experiment("our-bls12-381", "our kernels, on mcl",
                                                      [](const std::string& name, const Inputs& inputs) {
                                                        return primitives.at(name)(inputs);
                                                      }));

}  // namespace
}  // namespace cryptosweep::peers
