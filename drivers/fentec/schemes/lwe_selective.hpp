#pragma once

// Inner products from LWE, selectively secure (Abdalla, Bourse, De Caro and Pointcheval, 2015),
// with the parameters of Bourse's thesis as GoFE fixes them.

#include "drivers/fentec/schemes/lwe_matrix.hpp"

namespace cryptosweep::fentec {

class SelectiveLwe {
 public:
  /// Dimensions and moduli that ensure correctness, and not hardness.
  struct Sizes {
    Sizes(const InnerProduct& shape, u64 dimension);

    u64 n;
    u64 m;
    bigint::Integer p;
    bigint::Integer q;
    double deviation;
  };

  struct PublicKey : PublicKeyKind {
    std::vector<u8> U;  ///< this rank's rows of AS + E, as they are stored
  };
  struct SecretKey : SecretKeyKind {
    std::vector<bigint::Integers> S;  ///< n rows
    Fingerprint setup = {};           ///< not stored
  };
  struct FunctionKey : FunctionKeyKind {
    Vector y;
    bigint::Integers k;  ///< Sy
    Fingerprint setup = {};
  };
  struct Ciphertext : CiphertextKind {
    bigint::Integers c_0;  ///< A^T r, for a vector r of random bits
    bigint::Integers c_1;  ///< U^T r + x q / p, rounded
    Fingerprint setup = {};
  };

  SelectiveLwe(const InnerProduct& shape, u64 n, Block seed, Backend backend, Communicator comm = {});

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y) const;
  Ciphertext encrypt(const PublicKey& mpk, View x, const Prg& coins) const;
  /// Throws DecryptionFailed if the key and the ciphertext come from different setups.
  i128 decrypt(const FunctionKey& key, const Ciphertext& ct) const;
  /// Also throws if either is not of `mpk`. Only this overload refuses a key that was stored without a fingerprint.
  i128 decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return concat("selective lwe ", a_.label(), ", ", shape_.label()); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  /// Fingerprints from the first rows of Uy, of Ak, and of the first column of AS. Entries of y that are left out are
  /// zero.
  Fingerprint fingerprint_of(const PublicKey& mpk, View y) const;
  Fingerprint fingerprint_of(const bigint::Integers& k) const;
  Fingerprint fingerprint_of(const SecretKey& msk) const;
  u64 row_bytes() const { return shape_.length() * a_.residues().bytes(); }

  InnerProduct shape_;
  Sizes sizes_;
  LweMatrix a_;
};

}  // namespace cryptosweep::fentec
