#pragma once

// Bloom filter encryption (Derler, Jager, Slamanig and Striecks, Eurocrypt 2018), in three constructions.

#include <functional>

#include "drivers/bfe/schemes/secret_key.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

enum class Construction : u8 { thesis, compact, broadcast };
inline constexpr std::array<std::string_view, 3> construction_names{"thesis", "compact", "broadcast"};

/// The public key of any of the three constructions.
class BasicPublicKey : public PublicKey {
 public:
  /// Reads a stored key. Throws CorruptObject unless it is valid, and was made for these parameters.
  static std::unique_ptr<BasicPublicKey> load(const pairing::Generators& curve, Construction construction,
                                              Filter filter, Storage& in);
  void store(Storage& out) const;
  /// Builds tables that speed up encrypt and decrypt, and change no result.
  virtual void prepare() = 0;

 protected:
  BasicPublicKey(const pairing::Generators& curve, Construction construction, Filter filter);
  virtual void visit(Archive& archive) = 0;
  /// Computes the fingerprint, once the elements are set.
  void identify();

  const pairing::Generators& curve_;

 private:
  friend Archive;

  std::string label_;
};

/// The master secret. It and all that was computed from it are wiped at its end, from every thread's stack too.
/// Whoever keeps the coins that it was made from can make it again.
class Issuer {
 public:
  /// Tables are sized for one of `ranks` processes that share the slots.
  static std::unique_ptr<Issuer> make(const pairing::Generators& curve, Construction construction, Filter filter,
                                      const Prg& coins, u64 ranks = 1);
  virtual ~Issuer() { wipe_stacks(); }

  /// Writes the keys of the slots from `first` on, as many as fit, on all threads.
  virtual void issue(u64 first, std::span<u8> keys) const = 0;

  std::shared_ptr<BasicPublicKey> pk;
};

struct KeyPair {
  std::shared_ptr<BasicPublicKey> pk;
  std::unique_ptr<SecretKey> sk;
};

/// All of key generation in one process. The secret key is in memory unless a new file is named.
/// `on_created` runs once that file exists, before any secret is in it.
KeyPair setup(const pairing::Generators& curve, Construction construction, Filter filter, const Prg& coins,
              const std::filesystem::path& file = {}, const std::function<void()>& on_created = {});

/// How a construction is made: with a fresh master secret, or as a public key whose elements are yet to be read.
struct Factory {
  std::unique_ptr<Issuer> (*issuer)(const pairing::Generators&, Filter, const Prg&, u64 ranks);
  std::unique_ptr<BasicPublicKey> (*blank_key)(const pairing::Generators&, Filter);
};
extern const Factory thesis_factory, compact_factory, broadcast_factory;

template <class IssuerType, class KeyType>
inline constexpr Factory factory_of{
    [](const pairing::Generators& curve, Filter filter, const Prg& coins, u64 ranks) -> std::unique_ptr<Issuer> {
      return std::make_unique<IssuerType>(curve, filter, coins, ranks);
    },
    [](const pairing::Generators& curve, Filter filter) -> std::unique_ptr<BasicPublicKey> {
      return std::make_unique<KeyType>(curve, filter);
    }};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
