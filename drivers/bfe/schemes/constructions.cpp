#include "drivers/bfe/schemes/constructions.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

constexpr std::string_view public_key_kind = "bfe.pk";

const Factory& factory_for(Construction construction) {
  return *std::array{&thesis_factory, &compact_factory, &broadcast_factory}.at(static_cast<u64>(construction));
}

}  // namespace

BasicPublicKey::BasicPublicKey(const pairing::Generators& curve, Construction construction, Filter filter)
    : PublicKey(filter),
      curve_(curve),
      label_(concat("bfe ", construction_names.at(static_cast<u64>(construction)), " ", name_of(curve.curve()), " ",
                    filter.bits, " ", filter.hashes)) {}

void BasicPublicKey::identify() { PublicKey::identify(label_, Archive::of(*this).written()); }

void BasicPublicKey::store(Storage& out) const { Archive::of(*this).store(public_key_kind, label_, out); }

std::unique_ptr<BasicPublicKey> BasicPublicKey::load(const pairing::Generators& curve, Construction construction,
                                                     Filter filter, Storage& in) {
  auto pk = factory_for(construction).blank_key(curve, filter);
  Archive::read_into(*pk, Archive::load(public_key_kind, pk->label_, in));
  pk->identify();
  return pk;
}

std::unique_ptr<Issuer> Issuer::make(const pairing::Generators& curve, Construction construction, Filter filter,
                                     const Prg& coins, u64 ranks) {
  return factory_for(construction).issuer(curve, filter, coins, ranks);
}

KeyPair setup(const pairing::Generators& curve, Construction construction, Filter filter, const Prg& coins,
              const std::filesystem::path& file, const std::function<void()>& on_created) {
  const auto issuer = Issuer::make(curve, construction, filter, coins);
  auto sk = SecretKey::create(KeyLayout::of(*issuer->pk), file);
  if (on_created) on_created();
  issuer->issue(0, sk->slots());
  sk->finish();
  return {issuer->pk, std::move(sk)};
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
