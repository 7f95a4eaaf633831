#pragma once

// The fields of each object's Envelope. Its records are instances of the one-key scheme, laid out in one_key.hpp.

#include "drivers/fife/schemes/function.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep::fife {

/// The master public key's header, with which those of the other keys start.
struct KeyHeader {
  void visit(Archive& archive) {
    archive.constant(parameters, "the key was made with other parameters");
    archive.raw(identifier);
  }

  std::span<const u8> parameters;  ///< the scheme's, as they are stored
  Block identifier{};              ///< of the master key
};

struct SecretKeyHeader {
  void visit(Archive& archive) {
    key.visit(archive);
    archive.raw(keys_issued);
  }

  KeyHeader key;
  u64 keys_issued = 0;  ///< the stateful scheme changes it in place, so it must stay last
};

struct FunctionKeyHeader {
  void visit(Archive& archive) {
    key.visit(archive);
    for (u64& instance : instances) {
      auto word = static_cast<u32>(instance);  // one width, so that all keys have one size
      archive.raw(word);
      if (archive.is_reading()) instance = word;
    }
    archive.view(y, ceil_div(y_bits, 8));
  }

  KeyHeader key;
  Vector instances;  ///< the reader sets their number
  u64 y_bits;
  std::span<const u8> y = {};  ///< as Function::describe packs it
};

struct CiphertextHeader {
  void visit(Archive& archive) {
    archive.raw(identifier);
    archive.raw(nonce);
    if (archive.is_reading()) rekey = archive.unread_bytes() > 0;
    if (rekey) archive.constant(std::array<u8, 1>{1});
  }

  Block identifier{};  ///< of the master key
  Block nonce{};
  bool rekey = false;
};

}  // namespace cryptosweep::fife
