// One broadcast encryption (Delerablee, Asiacrypt 2007) reaches all of a tag's slots, as in Derler, Gellert, Jager,
// Slamanig and Striecks (Journal of Cryptology, 2021). The master secret is a scalar gamma and a point g. The public
// key is w = g^gamma, v = e(g, h), and h^(gamma^i) for i from 0 to the number of hashes.

#include "drivers/bfe/schemes/batches.hpp"
#include "drivers/bfe/schemes/constructions.hpp"
#include "kernels/pairing/window_table.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

using namespace pairing;

Fr scalar_of(u64 slot) { return draw_scalar("CRYPTOSWEEP-V01-BFE-SLOT", name_of_slot(slot)); }

/// The coefficients of prod (X + H(j)), from the constant up.
SecretVector<Fr> product_over(std::span<const u64> slots) {
  SecretVector<Fr> coefficients(slots.size() + 1, Fr(0));
  coefficients[0] = 1;
  for (u64 degree = 0; degree < slots.size(); ++degree) {
    const Fr root = scalar_of(slots[degree]);
    for (u64 i = degree + 1; i > 0; --i) coefficients[i] = coefficients[i] * root + coefficients[i - 1];
    coefficients[0] *= root;
  }
  return coefficients;
}

struct Ciphertext {
  void visit(Archive& archive) {
    archive.raw(tag);
    archive.item(group1, c1);
    archive.item(group2, c2);
    archive.raw(masked);
  }

  Block tag;
  G1 c1;         ///< w^-k
  G2 c2;         ///< h^(k prod (gamma + H(j))), over the tag's slots j
  Block masked;  ///< the secret, masked by v^k
};

class BroadcastKey final : public BasicPublicKey {
 public:
  BroadcastKey(const Generators& curve, Filter filter) : BasicPublicKey(curve, Construction::broadcast, filter) {}
  BroadcastKey(const Generators& curve, Filter filter, const Fr& gamma, const G1& g) : BroadcastKey(curve, filter) {
    G2 power = curve.g2.value();
    w_ = {group1, g * gamma};
    v_ = {target, pair({&g, 1}, {&power, 1})};
    for (u64 i = 0; i <= filter.hashes; ++i, power *= gamma) {
      power.normalize();
      h_powers_.emplace_back(group2, power);
    }
    identify();
  }

  u64 slot_bytes() const override { return group1.bytes(); }
  u64 tag_bytes() const override { return sizeof(Block); }
  u64 ciphertext_bytes() const override { return tag_bytes() + group1.bytes() + group2.bytes() + sizeof(Block); }

  void prepare(Backend) override {
    w_.prepare(Fr::getBitSize(), groups::key_entries);
    v_.prepare(Fr::getBitSize(), groups::key_entries);
    groups::prepare_each(h_powers_, Fr::getBitSize());
  }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return pair(std::array{group1.decode(slot_key)}, std::array{h_to(product_over({&slot, 1}), 1)}) == v_.value();
  }

 private:
  void visit(Archive& archive) override {
    archive.item(groups::FixedBaseCodec<Group1>{}, w_);
    archive.item(groups::FixedBaseCodec<TargetGroup>{}, v_);
    archive.items(groups::FixedBaseCodec<Group2>{}, h_powers_, filter().hashes + 1);
  }

  /// h^(factor * polynomial(gamma)).
  G2 h_to(std::span<const Fr> polynomial, const Fr& factor) const {
    G2 sum = group2.zero();
    if (h_powers_[0].is_prepared()) {
      for (u64 i = 0; i < polynomial.size(); ++i) sum += h_powers_[i].times(polynomial[i] * factor);
      return sum;
    }
    std::vector<G2> bases;
    SecretVector<Fr> ks;
    for (u64 i = 0; i < polynomial.size(); ++i) {
      bases.push_back(h_powers_[i].value());
      ks.push_back(polynomial[i] * factor);
    }
    return ks.empty() ? sum : group2.multi_scalar_mul(std::move(bases), ks);
  }

  Bytes seal(Block secret, WordStream& random) const override {
    const Block tag{random.next(), random.next()};
    const Fr k = random_scalar(random);
    const std::vector<u64> slots = filter().slots_of({bytes_of(&tag), sizeof tag});
    const Ciphertext ct{
        .tag = tag, .c1 = -w_.times(k), .c2 = h_to(product_over(slots), k), .masked = secret ^ mask_of(v_.times(k))};
    return Archive::of(ct).written();
  }

  // v^k = (e(C1, h^p(gamma)) e(key, C2))^(1 / prod H(j)) over the other slots, where
  // gamma p(gamma) = prod (gamma + H(j)) - prod H(j). The outer power is cheaper inside the pairings.
  Block unseal(std::span<const u8> ciphertext, std::span<const u64> slots, u64 position,
               const u8* slot_key) const override {
    Ciphertext ct{};
    Archive::read_into(ct, ciphertext);
    std::vector<u64> others(slots.begin(), slots.end());
    others.erase(others.begin() + static_cast<i64>(position));
    const SecretVector<Fr> product = product_over(others);
    const Fr root = inverse(product[0]);
    const GT v_to_k = pair(std::array{ct.c1, group1.decode(slot_key) * root},
                           std::array{h_to(std::span(product).subspan(1), root), ct.c2});
    return ct.masked ^ mask_of(v_to_k);
  }

  groups::FixedBase<Group1> w_;
  groups::FixedBase<TargetGroup> v_;
  groups::FixedBases<Group2> h_powers_;  ///< h^(gamma^i)
};

class BroadcastMaster final : public Issuer {
 public:
  BroadcastMaster(const Generators& curve, Filter filter, const Prg& coins) {
    WordStream random(coins, 0);
    gamma_ = random_scalar(random);
    g_ = curve.g1.times(random_scalar(random));  // whoever knows g decrypts everything
    pk = std::make_shared<BroadcastKey>(curve, filter, gamma_, g_);
  }
  ~BroadcastMaster() override {
    wipe(gamma_);
    wipe(g_);
  }

  /// The key of slot i is g^(1 / (gamma + H(i))).
  void issue(u64 first, std::span<u8> keys, Backend) const override {
    const u64 slots = keys.size() / group1.bytes();
    const WindowTable multiples_of_g(g_, slots);
    in_batches(slots, WindowTable::batch, [&](u64 done, u64 count) {
      SecretVector<Fr> ks(count);
      for (u64 i = 0; i < count; ++i) ks[i] = gamma_ + scalar_of(first + done + i);
      mcl::invVec(ks.data(), ks.data(), count);
      SecretVector<G1> points(count, group1.zero());
      multiples_of_g.add_multiples(points, ks);
      for (u64 i = 0; i < count; ++i) group1.encode(points[i], &keys[(done + i) * group1.bytes()]);
    });
  }

 private:
  Fr gamma_;
  G1 g_;
};

}  // namespace

const Factory broadcast_factory = factory_of<BroadcastMaster, BroadcastKey>;

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
