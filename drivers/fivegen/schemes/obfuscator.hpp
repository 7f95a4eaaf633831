#pragma once

// Sahai and Zhandry's obfuscator, on single-input programs (2014), as in the paper's section 7.

#include "drivers/fivegen/schemes/encodings.hpp"

namespace cryptosweep::fivegen {

/// A position is a variable here: all its steps read the same digit. Evaluation uses only the program's shapes.
class Obfuscator {
 public:
  explicit Obfuscator(Program program);

  const Program& program() const { return program_; }
  const Requirements& requirements() const { return requirements_; }
  u64 encodings() const { return starts_.back(); }

  /// Encodes every matrix of every step, each with a scalar of its own. The key meets requirements(), and serves once.
  void obfuscate(const SecretKey& key, const Prg& coins, Storage& out, const Communicator& comm = {}) const;
  /// If the reads of a variable disagree, no column is zero.
  Program::Pattern eval(const PublicKey& key, Storage& obfuscation, const Program::Input& input,
                        const Communicator& comm = {}) const;

 private:
  struct Read {
    u64 first_index;
    u64 reads;
    u64 turn;
  };

  ObjectLabel label() const { return {"5gen.obf", program_.fingerprint()}; }
  Level level_of(u64 j, u64 digit) const;

  Program program_;
  std::vector<Read> reads_;  ///< for each step
  std::vector<u64> starts_;  ///< of each step's encodings, and their end
  Requirements requirements_;
};

}  // namespace cryptosweep::fivegen
