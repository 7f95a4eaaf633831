// Each primitive takes the route of the scheme ipfe-ddh-ec.

#include "kernels/groups/p256.hpp"

#include "drivers/peers/common/ddh.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep::peers {
namespace {

using bigint::Integer;
using groups::P256;
using Inputs = std::vector<Bytes>;
using Points = std::vector<P256::Element>;
using Key = groups::FixedBases<P256>;

constexpr P256 p256;

Bytes encoded(Points points) {
  Archive archive;
  archive.items(p256, points, points.size());
  return archive.written();
}

template <class Codec>
auto decoded(const Codec& codec, const Bytes& bytes) {
  std::vector<decltype(codec.decode(nullptr))> values;
  Archive(bytes).items(codec, values, bytes.size() / codec.bytes());
  return values;
}

bigint::Integers scalars_in(const Bytes& bytes) { return decoded(bigint::ResidueCodec{p256.order()}, bytes); }
Key key_in(const Inputs& inputs) { return groups::bases_of(p256, decoded(p256, inputs[0])); }

Key with_tables(Key h) {
  groups::prepare_each(h, bigint::bit_length(p256.order()));
  return h;
}

auto encryption_of(const Inputs& inputs) {
  return [r = scalars_in(inputs[1]).at(0), x = numbers_of<i64>(inputs[2]), g = p256.generator()](const Key& h) {
    Points points = groups::each_times(p256, h, r);
    groups::add_short_multiples(p256, std::span(points), g, x);
    p256.normalize(points);
    return points;
  };
}

Primitive encrypting(const Key& h, const Inputs& inputs) {
  return computed([h, encrypt = encryption_of(inputs)] { return encrypt(h); }, encoded);
}

Primitive key_tables(const Inputs& inputs) {
  return computed([h = key_in(inputs)] { return with_tables(h); },
                  [encrypt = encryption_of(inputs)](const Key& h) { return encoded(encrypt(h)); });
}

Primitive sum(const Inputs& inputs) {
  return computed([points = decoded(p256, inputs[0]),
                   ks = scalars_in(inputs[1])] { return Points{p256.multi_scalar_mul(points, ks)}; },
                  encoded);
}

Primitive decoding(const Inputs& inputs) {
  return computed(
      [bytes = inputs[0]] {
        try {
          return decoded(p256, bytes);
        } catch (const CorruptObject&) {
          return Points();
        }
      },
      encoded);
}

const std::map<std::string, Primitive (*)(const Inputs&)> primitives{
    {"encrypt", [](const Inputs& inputs) { return encrypting(key_in(inputs), inputs); }},
    {"encrypt_with_tables", [](const Inputs& inputs) { return encrypting(with_tables(key_in(inputs)), inputs); }},
    {"key_tables", key_tables},
    {"sum", sum},
    {"decode", decoding},
};

PlainCurve by_double_and_add() {
  Bytes no_point(p256.bytes());
  no_point.front() = 2;
  no_point.back() = 1;  // no y goes with x = 1
  const auto multiple = [](const Integer& k) {
    return encoded({groups::reference_multiple(p256, p256.generator(), bigint::words_of(k))});
  };
  return {p256.order(), multiple, no_point};
}

const harness::Registration ours(ddh_experiment("our-p256", "P-256 in our kernels", by_double_and_add,
                                                [](const std::string& name, const Inputs& inputs) {
                                                  return primitives.at(name)(inputs);
                                                }));

}  // namespace
}  // namespace cryptosweep::peers
