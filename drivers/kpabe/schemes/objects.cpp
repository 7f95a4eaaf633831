#include "drivers/kpabe/schemes/objects.hpp"

#include <algorithm>
#include <utility>

#include "kernels/core/errors.hpp"

namespace cryptosweep::kpabe {
namespace {

using ring::Ring;
using ring::Row;

/// The Gaussian table of the trapdoor's entries ends within these.
constexpr u32 trapdoor_bits = 7;
constexpr u64 label_bytes = sizeof(u64);

FieldWriter fields_of(const Parameters& parameters) {
  const auto& [sizes, ring, attributes] = parameters;
  FieldWriter fields;
  fields.number(sizes.n).number(sizes.modulus_bits).number(sizes.base_bits);
  fields.number(static_cast<u64>(sizes.decomposition)).number(attributes);
  for (u32 i = 0; i < ring.words; ++i) fields.word(ring.q[i]);
  return fields;
}

}  // namespace

Parameters Parameters::of(Storage& object) {
  const Envelope envelope = Envelope::read(object);
  require<CorruptObject>(envelope.kind.starts_with("kpabe."), "expected a kpabe object, not a ", envelope.kind);
  FieldReader fields(envelope.fields);
  const Sizes sizes{fields.number(), static_cast<u32>(fields.number(Ring::max_bits)),
                    static_cast<u32>(fields.number(Sizes::max_base_bits)),
                    static_cast<Decomposition>(fields.number(1))};
  const u64 attributes = fields.number();
  std::vector<u32> q(sizes.modulus_bits / 32 + 1);
  for (u32& word : q) word = fields.word();
  try {
    const Parameters parameters{sizes, Ring(sizes.n, q), attributes};
    parameters.validate();
    return parameters;
  } catch (const BadInput& error) {
    throw CorruptObject(concat("the object's parameters are damaged: ", error.what()));
  }
}

void Parameters::validate() const {
  require(sizes.n == ring.n && sizes.modulus_bits == ring.bits && ring.n >= 32, "the ring does not have the sizes");
  require(sizes.base_bits >= 1 && sizes.base_bits <= Sizes::max_base_bits && sizes.k() >= 2,
          "the gadget's base must be from 2 to 2^", Sizes::max_base_bits, ", and below the modulus");
  require(attributes >= 1 && attributes <= Circuit::max_attributes, "there are ", attributes,
          " attributes, and the most is ", Circuit::max_attributes);
}

std::vector<const u8*> StoredRows::read(std::vector<u64> indices) const {
  for (u64& each : indices) each = first_byte + each * stride;
  std::vector<const u8*> found(indices.size());
  storage->read(indices, row_bytes, found);
  return found;
}

std::vector<const u8*> WireRows::read(std::vector<u64> wires) const {
  for (u64& each : wires) {
    require<CorruptObject>(indices_.contains(each),
                           "the stored rows are for another policy, or another number of ranks");
    each = indices_.at(each);
  }
  return rows_.read(std::move(wires));
}

struct Codec::Opened {
  FieldReader fields() const { return FieldReader(std::span(envelope.fields).subspan(parameter_bytes)); }

  Envelope envelope;
  u64 parameter_bytes;
};

Envelope Codec::envelope_of(std::string_view kind, u64 records, u64 record_bytes, std::span<const u8> fields) const {
  return {std::string(kind), records, record_bytes, fields_of(parameters_).bytes(fields).written()};
}

/// `records` are those that this rank should have.
Codec::Opened Codec::open(std::string_view kind, u64 records, u64 record_bytes, Storage& in) const {
  const std::vector<u8> own = fields_of(parameters_).written();
  Envelope envelope = Envelope::read(in, kind);
  require<CorruptObject>(
      envelope.fields.size() >= own.size() && std::equal(own.begin(), own.end(), envelope.fields.begin()), "the ", kind,
      " object was made for other parameters");
  require<CorruptObject>(
      envelope.record_bytes == record_bytes && in.size() == envelope.header_bytes + records * record_bytes, "the ",
      kind, " object has the wrong length");
  return {std::move(envelope), own.size()};
}

void Codec::write_rows(std::string_view kind, const FieldWriter& fields, const std::vector<Row>& rows, u32 bits,
                       Storage& out) const {
  u64 polys = 0;
  for (const Row& row : rows) polys += row.count;
  u8* destination = envelope_of(kind, 0, 0, fields.written()).write(out, polys * parameters_.ring.packed_bytes(bits));
  for (const Row& row : rows) {
    require<std::logic_error>(engine_.significant_bits(row) <= bits, "a coefficient does not fit a ", kind, " object");
    engine_.pack(row, bits, [&](u64 bytes) { return std::exchange(destination, destination + bytes); });
  }
}

Row Codec::take_row(FieldReader& fields, u64 count, u32 bits) const {
  return engine_.unpack(fields.bytes(count * parameters_.ring.packed_bytes(bits)).data(), count, bits);
}

/// Ten deviations, and a sign.
u32 Codec::key_bits() const {
  return std::min<u32>(parameters_.ring.bits,
                       std::bit_width(static_cast<u64>(10 * parameters_.sizes.key_deviation())) + 1);
}

void Codec::write(const PublicKey& key, Storage& out) const {
  write_rows("kpabe.mpk", FieldWriter().block(key.seed), {key.a_row.slice(2, parameters_.sizes.k())},
             parameters_.ring.bits, out);
}

PublicKey Codec::read_public_key(Storage& in) const {
  const Opened opened = open("kpabe.mpk", 0, 0, in);
  FieldReader fields = opened.fields();
  const u64 k = parameters_.sizes.k();
  PublicKey key{fields.block(), engine_.row(k + 2)};
  engine_.combine(key.a_row.slice(2, k), {{take_row(fields, k, parameters_.ring.bits)}});
  return key;
}

void Codec::write(const Trapdoor& trapdoor, Storage& out) const {
  write_rows("kpabe.msk", {}, {trapdoor.rho, trapdoor.upsilon}, trapdoor_bits, out);
}

Trapdoor Codec::read_trapdoor(Storage& in) const {
  const Opened opened = open("kpabe.msk", 0, 0, in);
  FieldReader fields = opened.fields();
  return {take_row(fields, parameters_.sizes.k(), trapdoor_bits),
          take_row(fields, parameters_.sizes.k(), trapdoor_bits)};
}

void Codec::write(const FunctionKey& key, Storage& out) const {
  write_rows("kpabe.key", {}, {key.alpha_a, key.alpha_b}, key_bits(), out);
}

FunctionKey Codec::read_function_key(Storage& in) const {
  const Opened opened = open("kpabe.key", 0, 0, in);
  FieldReader fields = opened.fields();
  return {take_row(fields, parameters_.sizes.m(), key_bits()), take_row(fields, parameters_.sizes.m(), key_bits())};
}

void Codec::write(const Row& evaluated, Storage& out) const {
  write_rows("kpabe.row", {}, {evaluated}, parameters_.ring.bits, out);
}

Row Codec::read_evaluated(Storage& in) const {
  const Opened opened = open("kpabe.row", 0, 0, in);
  FieldReader fields = opened.fields();
  return take_row(fields, parameters_.sizes.m(), parameters_.ring.bits);
}

u8* Codec::begin_ciphertext(const std::vector<bool>& x, Storage& out) const {
  std::vector<u8> bits(ceil_div(x.size(), 8));
  for (u64 i = 0; i < x.size(); ++i) bits[i / 8] |= static_cast<u8>(u8{x[i]} << i % 8);
  return envelope_of("kpabe.ct", parameters_.attributes, row_bytes(), bits)
      .write(out, 2 * row_bytes() + parameters_.ring.packed_bytes(parameters_.ring.bits));
}

Ciphertext Codec::read_ciphertext(Storage& in) const {
  const auto& [sizes, ring, attributes] = parameters_;
  const u64 own = comm_.first_of(comm_.rank + 1, attributes) - comm_.first_of(comm_.rank, attributes);
  const Opened opened = open("kpabe.ct", own, row_bytes(), in);
  FieldReader fields = opened.fields();
  const auto bits = fields.bytes(ceil_div(attributes, 8));
  std::vector<bool> x(attributes);
  for (u64 i = 0; i < attributes; ++i) x[i] = bit_at(bits.data(), i);
  return {x, take_row(fields, sizes.m(), ring.bits), take_row(fields, 1, ring.bits),
          take_row(fields, sizes.m(), ring.bits),
          StoredRows{&in, opened.envelope.header_bytes, row_bytes(), row_bytes()}};
}

void Codec::begin_wire_rows(std::string_view kind, u64 count, Storage& out) const {
  envelope_of(kind, count, label_bytes + row_bytes(), {}).write(out);
}

void Codec::append_wire_row(u64 wire, const ring::Engine& engine, const Row& row, Storage& out) const {
  engine.pack(row, parameters_.ring.bits, [wire, &out](u64 bytes) {
    u8* destination = out.append(label_bytes + bytes);
    std::memcpy(destination, &wire, label_bytes);
    return destination + label_bytes;
  });
}

WireRows Codec::read_wire_rows(std::string_view kind, Storage& in) const {
  const u64 record_bytes = label_bytes + row_bytes();
  const u64 first_byte = Envelope::read(in).header_bytes;
  const u64 count = (in.size() - first_byte) / record_bytes;
  open(kind, count, record_bytes, in);
  WireRows all;
  all.rows_ = {&in, first_byte + label_bytes, record_bytes, row_bytes()};
  for (u64 i = 0; i < count; ++i)
    all.indices_[ring::load<u64>(in.read(first_byte + i * record_bytes, label_bytes))] = i;
  return all;
}

}  // namespace cryptosweep::kpabe
