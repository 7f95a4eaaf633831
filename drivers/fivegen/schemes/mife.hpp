#pragma once

// Secret-key multi-input functional encryption for one branching program
// (Boneh, Lewi, Raykova, Sahai, Zhandry and Zimmerman, EUROCRYPT 2015), as in the paper's section 6.

#include "drivers/fivegen/schemes/encodings.hpp"
#include "drivers/fivegen/schemes/partitions.hpp"

namespace cryptosweep::fivegen {

class Mife {
 public:
  struct Key {
    std::unique_ptr<SecretKey> map;
    Kilian kilian;
    Block seed;  ///< from which both grew
  };

  /// Two ciphertexts with the same nonce can be spliced, so a key is good for about 2^(nonce_bits / 2) of them.
  explicit Mife(Program program, u64 nonce_bits = 80);

  const Program& program() const { return program_; }
  const Requirements& requirements() const { return requirements_; }
  /// The number of encodings in a ciphertext for the positions that are marked.
  u64 encodings_of(const std::vector<bool>& positions) const;

  Key setup(const MapChoice& map, Backend backend, const Prg& coins) const;
  /// The stored secret key is its seed and a digest of its public key, since that is far smaller than what grows from
  /// it.
  void store_key(const MapChoice& map, const Key& key, Storage& out) const;
  /// Takes as long as setup. Throws CorruptObject unless the key is whole, and was made for this program and map.
  Key load_key(const MapChoice& map, Backend backend, Storage& in) const;
  /// Writes a component for each position that is marked, from the digits that `input` has for its steps.
  /// The components lie in the order of their positions, and each has a nonce of its own.
  void encrypt(const Key& key, const Program::Input& input, const std::vector<bool>& positions, const Prg& coins,
               Storage& out, const Communicator& comm = {}) const;
  /// Takes each position's component from its ciphertext, and gives the output's column.
  /// Throws DecryptionFailed unless exactly one column is not zero.
  u64 eval(const PublicKey& key, std::span<Storage* const> ciphertexts, const Communicator& comm = {}) const;

 private:
  ObjectLabel label() const { return {"5gen.ct", program_.fingerprint()}; }
  std::string label_of_key(const MapChoice& map) const;

  Program program_;
  std::vector<PartitionFamily> families_;
  Requirements requirements_;
};

}  // namespace cryptosweep::fivegen
