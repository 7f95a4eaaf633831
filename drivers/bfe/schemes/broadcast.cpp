// One broadcast encryption (Delerablee, Asiacrypt 2007) reaches all of a tag's slots, as in Derler, Gellert, Jager,
// Slamanig and Striecks (Journal of Cryptology, 2021).

#include "drivers/bfe/schemes/batches.hpp"
#include "drivers/bfe/schemes/constructions.hpp"
#include "drivers/bfe/schemes/delerablee.hpp"
#include "kernels/pairing/window_table.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

using namespace pairing;

Fr scalar_of(u64 slot) { return draw_scalar("CRYPTOSWEEP-V01-BFE-SLOT", name_of_slot(slot)); }

Scalars receivers_of(std::span<const u64> slots) {
  Scalars receivers(slots.size());
  std::ranges::transform(slots, receivers.begin(), scalar_of);
  return receivers;
}

struct Ciphertext {
  void visit(Archive& archive) {
    archive.raw(tag);
    header.visit(archive);
    archive.raw(masked);
  }

  Block tag;
  Delerablee::Header header;  ///< for the tag's slots
  Block masked;               ///< the secret, masked by v^k
};

class BroadcastKey final : public BasicPublicKey {
 public:
  BroadcastKey(const Generators& curve, Filter filter) : BasicPublicKey(curve, Construction::broadcast, filter) {}
  BroadcastKey(const Generators& curve, Filter filter, const Fr& gamma, const G1& g) : BroadcastKey(curve, filter) {
    pk_ = Delerablee::of(curve, gamma, g, filter.hashes);
    identify();
  }

  u64 slot_bytes() const override { return group1.bytes(); }
  u64 tag_bytes() const override { return sizeof(Block); }
  u64 ciphertext_bytes() const override { return tag_bytes() + group1.bytes() + group2.bytes() + sizeof(Block); }

  void prepare() override { pk_.prepare(); }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return pk_.is_key_of(scalar_of(slot), group1.decode(slot_key));
  }

 private:
  void visit(Archive& archive) override { pk_.visit(archive, filter().hashes); }

  Bytes seal(Block secret, WordStream& random) const override {
    const Block tag{random.next(), random.next()};
    const Fr k = random_scalar(random);
    const std::vector<u64> slots = filter().slots_of({bytes_of(&tag), sizeof tag});
    const Ciphertext ct{
        .tag = tag, .header = pk_.header_for(receivers_of(slots), k), .masked = secret ^ mask_of(pk_.v.times(k))};
    return Archive::of(ct).written();
  }

  Block unseal(std::span<const u8> ciphertext, std::span<const u64> slots, u64 position,
               const u8* slot_key) const override {
    Ciphertext ct{};
    Archive::read_into(ct, ciphertext);
    return ct.masked ^ mask_of(pk_.value_of(ct.header, receivers_of(slots), position, group1.decode(slot_key)));
  }

  Delerablee pk_;
};

class BroadcastMaster final : public Issuer {
 public:
  BroadcastMaster(const Generators& curve, Filter filter, const Prg& coins, u64 ranks) {
    WordStream random(coins, 0);
    gamma_ = random_scalar(random);
    const G1 g = curve.g1.times(random_scalar(random));  // whoever knows g decrypts everything
    pk = std::make_shared<BroadcastKey>(curve, filter, gamma_, g);
    multiples_of_g_.emplace(g, filter.bits / ranks);
  }
  ~BroadcastMaster() override { wipe(gamma_); }

  /// The key of slot i is g^(1 / (gamma + H(i))).
  void issue(u64 first, std::span<u8> keys) const override {
    in_shrinking_batches(keys.size() / group1.bytes(), WindowTable::batch, [&](u64 done, u64 count) {
      SecretVector<Fr> ks(count);
      for (u64 i = 0; i < count; ++i) ks[i] = gamma_ + scalar_of(first + done + i);
      mcl::invVec(ks.data(), ks.data(), count);
      SecretVector<G1> points(count, group1.zero());
      multiples_of_g_->add_multiples(points, ks);
      for (u64 i = 0; i < count; ++i) group1.encode(points[i], &keys[(done + i) * group1.bytes()]);
    });
  }

 private:
  Fr gamma_;
  std::optional<WindowTable> multiples_of_g_;
};

}  // namespace

const Factory broadcast_factory = factory_of<BroadcastMaster, BroadcastKey>;

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
