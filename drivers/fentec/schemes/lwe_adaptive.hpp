#pragma once

// Inner products from LWE, adaptively secure (Agrawal, Libert and Stehle, 2016), with GoFE's constants.
// The paper encrypts y and makes keys for x.

#include "drivers/fentec/schemes/lwe_matrix.hpp"
#include "kernels/bigint/facct.hpp"

namespace cryptosweep::fentec {

/// What has an entry for each row of A is spread over the ranks, as those rows are.
class AdaptiveLwe {
 public:
  /// Dimensions and moduli that ensure correctness, and not hardness.
  struct Sizes {
    Sizes(const InnerProduct& shape, u64 dimension);

    u64 n;
    u64 m = 0;
    bigint::Integer q;
    bigint::Integer delta;  ///< what a message is multiplied by
    double deviation = 0;
    std::array<double, 2> secret_deviations{};  ///< of each half of Z
  };

  struct PublicKey : PublicKeyKind {
    bigint::Integers U;  ///< ZA, row by row
  };
  struct SecretKey : SecretKeyKind {
    bigint::Integers Z;      ///< column by column
    Fingerprint setup = {};  ///< not stored
  };
  struct FunctionKey : FunctionKeyKind {
    Vector y;
    bigint::Integers k;  ///< Z^T y
    Fingerprint setup = {};
  };
  struct Ciphertext : CiphertextKind {
    bigint::Integers c_0;  ///< As + e_0
    bigint::Integers c_1;  ///< Us + e_1 + delta x
    Fingerprint setup = {};
  };

  AdaptiveLwe(const InnerProduct& shape, u64 n, Block seed, Backend backend, Communicator comm = {});

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y) const;
  Ciphertext encrypt(const PublicKey& mpk, View x, const Prg& coins) const;
  /// Throws DecryptionFailed if the key and the ciphertext come from different setups.
  i128 decrypt(const FunctionKey& key, const Ciphertext& ct) const;
  /// Also throws if either is not of `mpk`. Only this overload refuses a key that was stored without a fingerprint.
  i128 decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return concat("adaptive lwe ", a_.label(), ", ", shape_.label()); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  /// Fingerprints from the first columns of y^T U, of k^T A, and of the first row of ZA. Entries of y that are left out
  /// are zero.
  Fingerprint fingerprint_of(const PublicKey& mpk, View y) const;
  Fingerprint fingerprint_of(const bigint::Integers& k) const;
  Fingerprint fingerprint_of(const SecretKey& msk) const;
  template <class Codec>
  void visit_rows(Archive& archive, const Codec& codec, bigint::Integers& entries, u64 for_each_row) const;

  InnerProduct shape_;
  Sizes sizes_;
  LweMatrix a_;
  std::array<bigint::Facct, 2> secrets_;
};

}  // namespace cryptosweep::fentec
