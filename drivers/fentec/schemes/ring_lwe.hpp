#pragma once

// Inner products from ring-LWE (Bermudo Mera, Karmakar, Marc and Soleimanian, 2021, Section 4). Selective.
// A ciphertext holds up to n vectors, and a key opens the products of all with its y.

#include "drivers/fentec/schemes/fingerprint.hpp"
#include "kernels/bigint/facct.hpp"
#include "kernels/ring/cpu_engine.hpp"

namespace cryptosweep::fentec {

class RingLwe {
 public:
  /// The sizes with the smallest n that is secure at its modulus. Throws BadInput if there is none.
  struct Sizes {
    explicit Sizes(const InnerProduct& shape);

    u64 n = 0;
    u32 modulus_bits = 0;
    std::array<double, 3> deviations{};  ///< sigma_1 of s_i and e_i, sigma_2 of r and f_0, and sigma_3 of the other f_i
  };

  struct PublicKey : PublicKeyKind {
    ring::Row u;  ///< u_i = a s_i + e_i
  };
  struct SecretKey : SecretKeyKind {
    Vector s;                ///< n coefficients for each coordinate
    Fingerprint setup = {};  ///< not stored
  };
  struct FunctionKey : FunctionKeyKind {
    Vector y;
    ring::Row k;  ///< sum_i y_i s_i
    Fingerprint setup = {};
  };
  struct Ciphertext : CiphertextKind {
    ring::Row c_0;  ///< a r + f_0
    /// c_i = u_i r + f_i + delta x_i, but only the coefficients that hold a vector, one vector after another.
    bigint::Integers c;
    Fingerprint setup = {};
  };

  RingLwe(const InnerProduct& shape, u64 vectors, Block seed, Backend backend);

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View y) const;
  /// `x` is the vectors, end to end.
  Ciphertext encrypt(const PublicKey& mpk, View x, const Prg& coins) const;
  /// Throws DecryptionFailed if the key and the ciphertext come from different setups.
  std::vector<i128> decrypt(const FunctionKey& key, const Ciphertext& ct) const;
  /// Also throws if either is not of `mpk`. Only this overload refuses a key that was stored without a fingerprint.
  std::vector<i128> decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const {
    return concat("ring-lwe ", vectors_, " of ", shape_.label(), " from ", seed_.lo, " ", seed_.hi);
  }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  /// A multiplier for products of one polynomial with others of at most `bits` bits.
  std::unique_ptr<ring::Multiplier> times(const ring::Row& poly, u32 bits) const;
  /// One polynomial of sigma_2, whose coefficients may pass a word.
  ring::Row gaussian_2(const Prg& coins, u64 stream) const;
  /// The bound on a function key's coefficients.
  bigint::Integer key_bound() const { return chi_1_.largest() * shape_.length() * shape_.y.bound; }
  /// Fingerprints from the first coefficients of the sum of y_i u_i, of ak, and of a s_1. Entries of y that are left
  /// out are zero.
  Fingerprint fingerprint_of(const PublicKey& mpk, View y) const;
  Fingerprint fingerprint_of(const ring::Row& k) const;
  Fingerprint fingerprint_of(const SecretKey& msk) const;
  void visit(Archive& archive, ring::Row& row, u64 polys) const;

  InnerProduct shape_;
  u64 vectors_;
  Block seed_;
  Sizes sizes_;
  ring::CpuEngine engine_;
  ring::Row a_;
  bigint::ResidueCodec residues_;
  bigint::Integer delta_;
  bigint::Facct chi_1_, chi_2_, chi_3_;  ///< the Gaussians of sigma_1, sigma_2 and sigma_3
};

}  // namespace cryptosweep::fentec
