#include "drivers/bfe/schemes/identity_kems.hpp"

#include "drivers/bfe/schemes/sum_of_multiples.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using namespace pairing;

namespace {

Scalars hashed_names(std::string_view oracle, std::span<const std::string> names) {
  Scalars scalars;
  for (const std::string& name : names) scalars.push_back(draw_scalar(oracle, name));
  return scalars;
}

Scalars hashed_levels(std::span<const std::string> path) { return hashed_names("CRYPTOSWEEP-V01-HIBE-NAME", path); }
Scalars hashed_members(const Names& list) { return hashed_names("CRYPTOSWEEP-V01-IBBE-NAME", list); }

/// prod bases[k]^(parts[k]), over the first bases.
G1 product_of_powers(std::span<const G1> bases, std::span<const Fr> parts) {
  require(parts.size() <= bases.size(), "the key has too few levels below it");
  if (parts.empty()) return group1.zero();
  return group1.multi_scalar_mul({bases.begin(), bases.begin() + std::ssize(parts)}, parts);
}

groups::FixedBases<Group2> f_bases_of(const BonehBoyenGoh& elements) {
  groups::FixedBases<Group2> bases{{group2, elements.bases_hat.g3}};
  for (const G2& h_hat : elements.bases_hat.h) bases.emplace_back(group2, h_hat);
  return bases;
}

}  // namespace

void BonehBoyenGohKem::PublicKey::prepare() {
  elements.prepare();
  prepare_sums(f_bases);
}

std::pair<BonehBoyenGohKem::PublicKey, G1> BonehBoyenGohKem::setup(WordStream& random) const {
  PublicKey mpk;
  const NodeKey master = mpk.elements.generate(curve, depth, random);
  mpk.f_bases = f_bases_of(mpk.elements);
  return {std::move(mpk), master.a()};
}

NodeKey BonehBoyenGohKem::extract(const PublicKey& mpk, const G1& msk, const Names& identity,
                                  WordStream& random) const {
  // With s = 0 the master secret is a key of any identity, and needs only its randomness.
  NodeKey bare{SecretVector<G1>(2 + depth - identity.size(), group1.zero())};
  bare.a() = msk;
  return delegate(mpk, bare, identity, random);
}

NodeKey BonehBoyenGohKem::delegate(const PublicKey& mpk, const NodeKey& ancestor, const Names& identity,
                                   WordStream& random) const {
  const Scalars parts = hashed_levels(identity);
  const auto& [g3, h] = mpk.elements.bases;
  const G1 descent = product_of_powers(ancestor.c(), std::span(parts).subspan(depth - ancestor.c().size()));
  return mpk.elements.delegate(curve, ancestor, identity.size(), g3 + product_of_powers(h, parts), descent, random);
}

std::pair<BonehBoyenGohKem::Header, GT> BonehBoyenGohKem::encapsulate(const PublicKey& mpk, const Names& to,
                                                                      const Fr& t) const {
  Scalars exponents{t};
  for (const Fr& part : hashed_levels(to)) exponents.push_back(t * part);
  return {{.b_prime = mpk.elements.g_hat.times(t), .c_prime = sum_of_multiples(mpk.f_bases, exponents)},
          mpk.elements.z.times(t)};
}

// An ancestor descends first. That key is never seen, so it needs no fresh randomness.
GT BonehBoyenGohKem::decapsulate(const PublicKey&, const Names& identity, const NodeKey& key, const Names& to,
                                 const Header& header) const {
  const G1 descent = product_of_powers(key.c(), hashed_levels(std::span(to).subspan(identity.size())));
  return BonehBoyenGoh::paired({key.a() + descent, key.b()}, header.b_prime, header.c_prime);
}

bool BonehBoyenGohKem::is_made_with(const PublicKey& mpk, const Header& header, const GT& value, const Fr& t) const {
  return header.b_prime == mpk.elements.g_hat.times(t) && value == mpk.elements.z.times(t);
}

void BonehBoyenGohKem::visit(Archive& archive, PublicKey& mpk) const {
  mpk.elements.visit(archive, curve, depth);
  if (archive.is_reading()) mpk.f_bases = f_bases_of(mpk.elements);
}

void BonehBoyenGohKem::visit(Archive& archive, NodeKey& key, const Names& identity) const {
  if (archive.is_reading()) key.points.resize(2 + depth - identity.size());
  key.visit(archive);
  require<CorruptObject>(!key.b().isZero(), "the key is damaged");
}

void BonehBoyenGohKem::visit(Archive& archive, Header& header) const {
  archive.item(group2, header.b_prime);
  archive.item(group2, header.c_prime);
}

std::pair<Delerablee, DelerableeKem::SecretKey> DelerableeKem::setup(WordStream& random) const {
  const SecretKey msk{.gamma = random_scalar(random), .g = curve.g1.times(random_scalar(random))};
  return {Delerablee::of(curve, msk.gamma, msk.g, recipients), msk};
}

G1 DelerableeKem::extract(const Delerablee&, const SecretKey& msk, const Names& identity, WordStream&) const {
  return msk.g * inverse(msk.gamma + hashed_members(identity).at(0));
}

std::pair<Delerablee::Header, GT> DelerableeKem::encapsulate(const Delerablee& mpk, const Names& to,
                                                             const Fr& k) const {
  return {mpk.header_for(hashed_members(to), k), mpk.v.times(k)};
}

GT DelerableeKem::decapsulate(const Delerablee& mpk, const Names& identity, const G1& key, const Names& to,
                              const Header& header) const {
  return mpk.value_of(header, hashed_members(to), std::ranges::find(to, identity.at(0)) - to.begin(), key);
}

bool DelerableeKem::is_made_with(const Delerablee& mpk, const Header& header, const GT& value, const Fr& k) const {
  return header.c1 == -mpk.w.times(k) && value == mpk.v.times(k);
}

void DelerableeKem::visit(Archive& archive, SecretKey& msk) const {
  archive.item(ScalarCodec{}, msk.gamma);
  archive.item(group1, msk.g);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
