#pragma once

// One description of an object's layout serves to write it and to read it. A Codec gives a type's fixed width:
//   u64 bytes() const;   void encode(const T&, u8*) const;   T decode(const u8*) const;
// and decode throws CorruptObject on all but the one encoding of a valid value.

#include <string>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/io/envelope.hpp"

namespace cryptosweep {

class Archive {
 public:
  /// An archive to write to.
  Archive() = default;
  /// An archive that reads `bytes`.
  explicit Archive(std::span<const u8> bytes) : is_reading_(true), unread_(bytes) {}

  /// of() and read_into() are for an object that lays out its own members, in visit(Archive&).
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

  bool is_reading() const { return is_reading_; }
  const std::vector<u8>& written() const { return written_; }
  u64 unread_bytes() const { return unread_.size(); }
  /// Throws CorruptObject if bytes are left over.
  void finish_reading() const;

  template <class Codec, class T>
  void item(const Codec& codec, T& value) {
    if (is_reading_)
      value = codec.decode(take(1, codec.bytes()));
    else
      codec.encode(value, extend(codec.bytes()));
  }

  template <class Codec, class T>
  void items(const Codec& codec, std::vector<T>& values, u64 count) {
    const u64 width = codec.bytes();
    if (is_reading_) {
      const u8* bytes = take(count, width);
      values.resize(count);
      parallel_for(count, [&](u64 i) { values[i] = codec.decode(bytes + i * width); });
      return;
    }
    require(values.size() == count, "an object has ", values.size(), " entries where its scheme has ", count);
    u8* bytes = extend(count * width);
    parallel_for(count, [&](u64 i) { codec.encode(values[i], bytes + i * width); });
  }

  void number(u64& value, u64 maximum);
  void bytes(std::vector<u8>& value, u64 count);
  /// A string, stored with its length.
  void text(std::string& value);
  /// Bytes that the reader knows already, and compares.
  void constant(std::span<const u8> value);
  /// Marks what follows as this rank's range of an Envelope's records.
  void begin_records(u64 of_all_ranks, u64 record_bytes);

  /// Stores what was written as an Envelope of that kind, tied to the parameter set that `label` describes.
  void store(std::string_view kind, std::string_view label, Storage& out) const;
  /// The bytes that store() wrote, once kind and label are checked.
  static std::vector<u8> load(std::string_view kind, std::string_view label, Storage& in);

 private:
  const u8* take(u64 count, u64 width);
  u8* extend(u64 count);

  bool is_reading_ = false;
  std::span<const u8> unread_;
  std::vector<u8> written_;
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
