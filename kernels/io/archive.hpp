#pragma once

// Every stored object and header is laid out once, in a visit(Archive&) that serves to write it and to read it.
// While writing, a visit must leave its object as it is. A Codec gives a type's fixed width:
//   u64 bytes() const;   void encode(const T&, u8*) const;   T decode(const u8*) const;
// and decode throws CorruptObject on all but the one encoding of a valid value. A Codec that is quicker on many
// values at once also has   void decode_each(const u8*, std::span<T>) const;

#include <algorithm>
#include <string>
#include <type_traits>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/io/envelope.hpp"

namespace cryptosweep {

class Archive {
 public:
  /// An archive to write to.
  Archive() = default;
  /// An archive that reads `bytes`.
  explicit Archive(std::span<const u8> bytes) : mode_(Mode::read), unread_(bytes) {}

  /// The next five are for an object that lays out its own members, in visit(Archive&).
  template <class Object>
  static Archive of(const Object& object) {
    Archive archive;
    const_cast<Object&>(object).visit(archive);  // writing changes nothing
    return archive;
  }
  template <class Object>
  static void read_into(Object& object, std::span<const u8> bytes) {
    Archive archive(bytes);
    object.visit(archive);
    archive.finish_reading();
  }
  /// Counts the object's bytes, and encodes nothing.
  template <class Object>
  static u64 size_of(const Object& object) {
    Archive archive(Mode::count, {});
    const_cast<Object&>(object).visit(archive);
    return archive.used_;
  }
  /// Writes straight into `room`, which the object must fill, so that no copy of a large or secret object is made.
  template <class Object>
  static void write_into(std::span<u8> room, const Object& object) {
    Archive archive(Mode::fill, room);
    const_cast<Object&>(object).visit(archive);
    require<std::logic_error>(archive.used_ == room.size(), "an object does not fill its room");
  }
  /// Replaces what `out` held with the envelope, and the object after its fields. The caller appends the records.
  template <class Object>
  static void store_header(const Envelope& envelope, const Object& object, Storage& out) {
    const u64 size = size_of(object);
    write_into({envelope.write(out, size), size}, object);
  }

  bool is_reading() const { return mode_ == Mode::read; }
  const std::vector<u8>& written() const { return written_; }
  u64 unread_bytes() const { return unread_.size(); }
  /// Throws CorruptObject if bytes are left over.
  void finish_reading() const;

  template <class Codec, class T>
  void item(const Codec& codec, T& value) {
    if (is_reading())
      value = codec.decode(take(1, codec.bytes()));
    else if (u8* room = extend(codec.bytes()))
      codec.encode(value, room);
  }

  template <class Codec, class T>
  void items(const Codec& codec, std::vector<T>& values, u64 count) {
    const u64 width = codec.bytes();
    if (is_reading()) {
      const u8* bytes = take(count, width);
      values.resize(count);
      if constexpr (requires { codec.decode_each(bytes, std::span(values)); })
        codec.decode_each(bytes, std::span(values));
      else
        parallel_for(count, [&](u64 i) { values[i] = codec.decode(bytes + i * width); });
      return;
    }
    require(values.size() == count, "an object has ", values.size(), " entries where its scheme has ", count);
    if (u8* room = extend(count * width))
      parallel_for(count, [&](u64 i) { codec.encode(values[i], room + i * width); });
  }

  /// An unsigned integer or an enumerator, in LEB128. Reading refuses one above `maximum`.
  template <class T>
  void number(T& value, u64 maximum = ~u64{0}) {
    if (is_reading())
      value = static_cast<T>(read_number(std::min(maximum, ~u64{0} >> (64 - 8 * sizeof value))));
    else
      write_number(static_cast<u64>(value));
  }
  /// A value as it lies in memory, such as a Block, or an integer that must not change the object's size.
  template <class T>
    requires std::has_unique_object_representations_v<T>
  void raw(T& value) {
    bytes({reinterpret_cast<u8*>(&value), sizeof value});
  }
  void bytes(std::span<u8> value);
  void bytes(std::vector<u8>& value, u64 count);
  /// As bytes(), but reading copies nothing: `value` then points into the bytes that the archive reads.
  void view(std::span<const u8>& value, u64 count);
  /// A string, stored with its length.
  void text(std::string& value, u64 max_length = ~u64{0});
  /// Bytes that the reader knows already. It throws CorruptObject with `refusal` if it finds others.
  void constant(std::span<const u8> value, std::string_view refusal = mismatch);
  void constant(Block value, std::string_view refusal = mismatch) {
    constant({bytes_of(&value), sizeof value}, refusal);
  }
  /// Zeros, which the reader passes over.
  void padding(u64 count);
  /// Marks what follows as this rank's range of an Envelope's records.
  void begin_records(u64 of_all_ranks, u64 record_bytes);

  /// Stores what was written as an Envelope of that kind, tied to the parameter set that `label` describes.
  void store(std::string_view kind, std::string_view label, Storage& out) const;
  /// The bytes that store() wrote, once kind and label are checked.
  static std::vector<u8> load(std::string_view kind, std::string_view label, Storage& in);

 private:
  enum class Mode : u8 { read, collect, fill, count };
  static constexpr std::string_view mismatch = "the object is damaged, or was made for other parameters";

  Archive(Mode mode, std::span<u8> room) : mode_(mode), room_(room) {}
  const u8* take(u64 count, u64 width);
  /// Room for `count` more bytes, or null if they are only counted.
  u8* extend(u64 count);
  void put(std::span<const u8> value);
  u64 read_number(u64 maximum);
  void write_number(u64 value);

  Mode mode_ = Mode::collect;
  std::span<const u8> unread_;
  std::vector<u8> written_;
  std::span<u8> room_;
  u64 used_ = 0;  ///< bytes filled or counted
  u64 records_ = 0;
  u64 record_bytes_ = 0;
  u64 first_record_ = 0;
};

/// `scheme` has label(), and visit(Archive&, Object&) for each of its objects; each has a `kind`.
template <class Scheme, class Object>
Archive archived(const Scheme& scheme, const Object& object) {
  Archive archive;
  scheme.visit(archive, const_cast<Object&>(object));  // writing changes nothing
  return archive;
}

template <class Object, class Scheme>
Object unarchived(const Scheme& scheme, std::span<const u8> bytes) {
  Archive archive(bytes);
  Object object{};
  scheme.visit(archive, object);
  archive.finish_reading();
  return object;
}

template <class Scheme, class Object>
void store_object(const Scheme& scheme, const Object& object, Storage& out) {
  archived(scheme, object).store(Object::kind, scheme.label(), out);
}

/// Reads an object. Throws CorruptObject unless it is whole, valid, and made for the same parameters.
template <class Object, class Scheme>
Object load_object(const Scheme& scheme, Storage& in) {
  return unarchived<Object>(scheme, Archive::load(Object::kind, scheme.label(), in));
}

}  // namespace cryptosweep
