// The pairing groups, and FENTEC's vector schemes on them.

#include <set>

#include "drivers/fentec/schemes/dmcfe.hpp"
#include "drivers/fentec/schemes/encrypted_network.hpp"
#include "drivers/fentec/schemes/fh_multi_ipe.hpp"
#include "drivers/fentec/schemes/fhipe.hpp"
#include "drivers/fentec/schemes/pk_fhipe.hpp"
#include "drivers/fentec/schemes/quad.hpp"
#include "kernels/lanes/arithmetic.hpp"
#include "tests/cpp/fentec_support.hpp"
#include "tests/cpp/group_laws.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing {
namespace {

using namespace fentec;
using namespace pairing;

class Paired : public OnCurve {};
INSTANTIATE_TEST_SUITE_P(, Paired, curves, curve_name);

TEST_P(Paired, TheGroupsObeyTheirLaws) {
  Scalars scalars = random_scalars(random, 10);
  scalars.insert(scalars.end(), {0, 1, -1});
  expect_multiples_to_agree(group1, curve.g1.value(), scalars, Fr::getBitSize());
  expect_multiples_to_agree(group2, curve.g2.value(), scalars, Fr::getBitSize());
  expect_multiples_to_agree(target, curve.gt.value(), scalars, Fr::getBitSize());
  expect_logarithms(group1, curve.g1.value());
  expect_logarithms(target, curve.gt.value());

  Scalars many = random_scalars(random, 40);
  many[3] = 0;
  const Scalars others = random_scalars(random, 40);
  const auto products = groups::each_times(group1, groups::bases_of(group1, curve.g1.times_each(many)), scalars[0]);
  const auto combined =
      group1.each_combination(std::span(others).first(2), std::array{products, curve.g1.times_each(others)});
  for (u64 i = 0; i < many.size(); ++i)
    EXPECT_EQ(combined[i], products[i] * others[0] + curve.g1.value() * others[i] * others[1]);
  EXPECT_FALSE(curve.gt.value().isOne());
  EXPECT_EQ(pair(products, curve.g2.times_each(others)), curve.gt.times(scalars[0] * inner_product(many, others)));
}

TEST_P(Paired, WhatLiesOutsideASubgroupIsRefused) {
  const auto expect_refusal = [&](const auto& group, const auto& element) {
    std::vector<u8> bytes(group.bytes());
    group.encode(element, bytes.data());
    EXPECT_THROW(group.decode(bytes.data()), CorruptObject);
    std::ranges::fill(bytes, 0xff);
    EXPECT_THROW(group.decode(bytes.data()), CorruptObject);
  };
  G2 twisted;
  mcl::ec::tryAndIncMapTo(twisted, mcl::Fp2(5, 1));
  expect_refusal(group2, twisted);
  expect_refusal(target, miller_sum({&curve.g1.value(), 1}, {&curve.g2.value(), 1}));
  expect_refusal(target, GT(0));
  if (GetParam() == Curve::bn_254) return;  // whose G1 is its whole curve
  G1 point;
  mcl::ec::tryAndIncMapTo(point, mcl::Fp(5));
  expect_refusal(group1, point);
}

TEST_P(Paired, OneCurveIsInUseAtATime) {
  EXPECT_REFUSAL(BadInput, Generators(GetParam() == Curve::bn_254 ? Curve::bls_381 : Curve::bn_254), "is in use");
}

TEST_P(Paired, HashesLieInTheirGroupsAndDependOnAllTheirInput) {
  std::set<std::string> seen;
  u64 odd = 0;
  for (u64 i = 0; i < 50; ++i)
    for (const auto& [tag, message] : {std::pair{"a", concat("b", i)}, {"ab", concat(i)}}) {
      G1 p = hash_to_g1(tag, message);
      const G2 q = hash_to_g2(tag, message);
      EXPECT_TRUE(p.isValid() && q.isValid() && p == hash_to_g1(tag, message));
      EXPECT_TRUE(seen.insert(p.getStr()).second && seen.insert(q.getStr()).second);
      p.normalize();
      odd += p.y.isOdd() ? 1 : 0;
    }
  EXPECT_NEAR(odd, 50, 25);
}

TEST(Hashing, GivesTheAnswerOfRfc9380) {
  const Generators curve(Curve::bls_381);
  G1 point = hash_to_g1("QUUX-V01-CS02-with-BLS12381G1_XMD:SHA-256_SSWU_RO_", "abc");
  point.normalize();
  EXPECT_EQ(point.x.getStr(16),
            "3567bc5ef9c690c2ab2ecdf6a96ef1c139cc0b2f284dca0a9a7943388a49a3aee664ba5379a7655d3c68900be2f6903");
}

TEST(Parts, SplitUndoesJoinedAndRefusesAnotherLength) {
  int one = 1;
  std::optional<int> absent;
  std::optional<int> present = 2;
  Rows<int> rows{{3, 4}, {}, {5}};
  EXPECT_EQ(joined<int>(one, absent, present, rows), (std::vector{1, 2, 3, 4, 5}));
  split(std::vector{5, 4, 3, 2, 1}, one, absent, present, rows);
  EXPECT_EQ(std::tuple(one, absent, present, rows), std::tuple(5, std::optional<int>(), 4, Rows<int>{{3, 2}, {}, {1}}));
  for (const u64 length : {2, 4}) EXPECT_REFUSAL(BadInput, split(std::vector<int>(length), rows), "another length");
  EXPECT_THROW(rows_of(std::vector<int>(5), 2), BadInput);
}

TEST_P(Paired, DmcfeNeedsEveryClientUnderOneLabel) {
  const Dmcfe scheme(GetParam(), InnerProduct(3, 10));
  const auto keys = client_keys(scheme, 3);
  const Vector y{10, -10, 10};
  const auto encrypted = [&](const Vector& x, const std::string& label) {
    std::vector<Dmcfe::Ciphertext> cts;
    for (u64 i = 0; i < 3; ++i) cts.push_back(scheme.encrypt(keys[i], Vector{x[i]}, label));
    return cts;
  };
  const std::string label = std::string(200, 'a') + "1";
  const std::string other = std::string(200, 'a') + "2";
  const auto cts = encrypted({-10, 10, -10}, label);
  const auto shares = key_shares(scheme, keys, y);
  EXPECT_EQ(scheme.decrypt(y, shares, cts, label), -300);
  Dmcfe::CombinedKey combined = scheme.combined(y, shares);
  scheme.prepare(combined);
  EXPECT_EQ(scheme.decrypt_combined(y, combined, cts, label), -300);
  EXPECT_THROW(scheme.decrypt_combined(y, combined, cts, other), DecryptionFailed);
  EXPECT_THROW(scheme.decrypt_combined(y, combined, std::span(cts).first(2), label), BadInput);
  for (const auto& key : keys) EXPECT_EQ(std::ranges::count(joined<Fr>(key.T), Fr(0)), 0);

  EXPECT_THROW(scheme.decrypt(y, shares, cts, other), DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(y, shares, std::vector{cts[0], cts[1], encrypted({0, 0, 1}, other)[2]}, label),
               DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(y, std::vector{shares[0], shares[1], {{group2.zero(), group2.zero()}}}, cts, label),
               DecryptionFailed);
  EXPECT_THROW(
      scheme.decrypt(y, std::vector{scheme.keygen(keys[0], Vector{10, -10, 9}), shares[1], shares[2]}, cts, label),
      DecryptionFailed);
  const auto strangers = client_keys(scheme, 3, 2);
  EXPECT_THROW(scheme.decrypt(y, key_shares(scheme, strangers, y), cts, label), DecryptionFailed);
  EXPECT_THROW(
      scheme.decrypt(y, shares, std::vector{cts[0], cts[1], scheme.encrypt(strangers[2], Vector{-10}, label)}, label),
      DecryptionFailed);
  EXPECT_THROW(scheme.encrypt(keys[0], Vector{11}, label), BadInput);
  EXPECT_THROW(scheme.keygen(keys[0], Vector{1, 1, 11}), BadInput);
}

TEST_P(Paired, FhipeHidesZeroAndNeedsBothHalves) {
  const Fhipe scheme(GetParam(), two_within_ten);
  expect_inner_products(scheme);
  Authority own(scheme);
  for (const G1& point : own.encrypt({0, 0}).C_2) EXPECT_FALSE(point.isZero());
  for (const G2& point : own.keygen({0, 0}).K_2) EXPECT_FALSE(point.isZero());
  auto ct = own.encrypt({1, 2});
  auto key = own.keygen({3, 4});
  key.K_1 = own.keygen({3, 4}).K_1;
  EXPECT_EQ(own.open(key, ct), "refused");
  ct.C_1 = own.encrypt({1, 2}).C_1;
  EXPECT_EQ(own.open(own.keygen({3, 4}), ct), "refused");
  ct.C_1 = group1.zero();
  std::ranges::fill(ct.C_2, group1.zero());
  EXPECT_EQ(own.open(own.keygen({3, 4}), ct), "refused");
}

TEST_P(Paired, TheMultiInputSchemeNeedsEverySlotOfOneKey) {
  for (const u64 k : {1, 2})
    for (const u64 clients : {1, 2}) expect_inner_products(FhMultiIpe(GetParam(), two_within_ten, clients, k));
  const FhMultiIpe scheme(GetParam(), InnerProduct(6, 10), 2, 2);
  Authority own(scheme);
  const Vector y{1, 2, 3, 4, 5, 6};
  const auto ct = own.encrypt({1, 1, 1, -1, 0, 2});
  const auto key = own.keygen(y);
  ASSERT_EQ(own.open(key, ct), "14");
  ASSERT_EQ(key.k.size(), 2U);
  ASSERT_EQ(key.k[1].size(), 2U * 3 + 2 * 2 + 1);
  auto changed = ct;
  std::swap(changed.c[0], changed.c[1]);
  EXPECT_EQ(own.open(key, changed), "refused");
  changed = ct;
  std::ranges::fill(changed.c[0], group1.zero());
  EXPECT_EQ(own.open(key, changed), "refused");
  auto mixed = own.keygen(y);
  mixed.k[0] = key.k[0];
  EXPECT_EQ(own.open(mixed, ct), "refused");
}

TEST_P(Paired, ThePublicKeySchemeBoundsMtAndShowsOnlyItsSpan) {
  expect_inner_products(PkFhipe(GetParam(), two_within_ten, {2, 2, {{0, 0, 1}, {1, 1, 1}}}));
  const PkFhipe scheme(GetParam(), two_within_ten, {2, 1, {{0, 0, 1}, {1, 0, -2}}});
  Authority own(scheme);
  EXPECT_EQ(own.compute({5}, {3, 0}), "15");
  EXPECT_EQ(own.compute({5}, {7, 2}), "15");
  EXPECT_REFUSAL(BadInput, own.encrypt({6}), "entry 2 of x is -12");
}

template <class Scheme>
void expect_quadratic_forms(const Scheme& scheme) {
  Authority own(scheme);
  const VectorPair message{{1, -2}, {3, 0, 5}};
  const Vector matrix{1, 2, 3, 4, 5, -5};
  EXPECT_EQ(own.compute(message, matrix), "44");
  EXPECT_EQ(own.compute(VectorPair{{5, 5}, {5, 5, 5}}, Vector(6, -5)), "-750");
  EXPECT_EQ(own.compute(VectorPair{{0, 0}, {0, 0, 0}}, matrix), "0");
  EXPECT_EQ(own.compute(message, Vector(6, 0)), "0");
  EXPECT_THROW(own.encrypt(VectorPair{{6, 0}, {0, 0, 0}}), BadInput);
  EXPECT_THROW(own.encrypt(VectorPair{{0, 0}, {0, 0, -6}}), BadInput);
  EXPECT_THROW(own.keygen({6, 0, 0, 0, 0, 0}), BadInput);
  const auto ct = own.encrypt(message);
  EXPECT_EQ(own.open(Authority(scheme, 2).keygen(matrix), ct), "refused");
  auto key = own.keygen(matrix);
  expect_damage_to_be_refused(scheme, own.keys.mpk);
  expect_damage_to_be_refused(scheme, ct);
  key.F[0] = 2;
  EXPECT_EQ(own.open(key, ct), "refused");
}

const QuadraticForm two_by_three(2, 3, 5, 5);

TEST_P(Paired, SgpComputesFormsAndItsHalvesDoNotMix) {
  const Sgp scheme(GetParam(), two_by_three, true);
  expect_quadratic_forms(scheme);
  Authority own(scheme);
  const VectorPair message{{1, -2}, {3, 0, 5}};
  auto ct = scheme.encrypt(own.keys.msk, message, coins(5));
  EXPECT_EQ(archived(scheme, ct).written(),
            archived(scheme, scheme.encrypt(own.keys.mpk, message, coins(5))).written());
  ct.b = own.encrypt(message).b;
  EXPECT_EQ(own.open(own.keygen(Vector(6, 1)), ct), "refused");
}

TEST_P(Paired, QuadComputesFormsAndItsPartsDoNotMix) {
  const Quad scheme(GetParam(), two_by_three);
  expect_quadratic_forms(scheme);
  Authority own(scheme);
  const VectorPair message{{1, -2}, {3, 0, 5}};
  const auto a = own.encrypt(message);
  const auto b = own.encrypt(message);
  for (const Quad::Ciphertext& mixed :
       {Quad::Ciphertext{{}, b.c_x, a.c_y, a.c}, {{}, a.c_x, b.c_y, a.c}, {{}, a.c_x, a.c_y, b.c}})
    EXPECT_EQ(own.open(own.keygen(Vector(6, 1)), mixed), "refused");
}

/// The result for x and y, by a key that is read over a prepared one. A copy of that one must still work.
template <class Scheme, class Message = Vector>
std::string compute_over_a_prepared_key(const Scheme& scheme, const Message& x, const Vector& y) {
  Authority own(scheme);
  const auto ct = own.encrypt(x);
  auto key = own.keygen(Vector(y.size(), 0));
  const Archive cold = archived(scheme, key);
  EXPECT_GT(scheme.prepare(key), 0);
  EXPECT_EQ(archived(scheme, key).written(), cold.written());
  const auto copy = key;
  const Archive stored = archived(scheme, own.keygen(y));
  Archive reader(stored.written());
  scheme.visit(reader, key);
  EXPECT_GT(copy.lines.size(), 0);
  EXPECT_EQ(own.open(copy, ct), "0");
  return own.open(key, ct);
}

TEST(PreparedKeys, LoseTheirLinesWhenAnotherKeyIsReadOverThem) {
  constexpr Curve curve = Curve::bn_254;
  const lanes::Choice choice(runs_here(lanes::Arithmetic::avx2) ? lanes::Arithmetic::avx2
                                                                : lanes::Arithmetic::emulated);
  const PkFhipe on_a_line(curve, two_within_ten, {2, 1, {{0, 0, 1}, {1, 0, -2}}});
  EXPECT_EQ(compute_over_a_prepared_key(on_a_line, {5}, {7, 2}), "15");
  EXPECT_EQ(compute_over_a_prepared_key(Fhipe(curve, two_within_ten), {1, 2}, {3, 4}), "11");
  EXPECT_EQ(compute_over_a_prepared_key(FhMultiIpe(curve, two_within_ten, 2, 1), {1, 2}, {3, 4}), "11");
  EXPECT_EQ(compute_over_a_prepared_key(Quad(curve, two_by_three), VectorPair{{1, -2}, {3, 0, 5}}, Vector(6, 1)), "-8");
}

// Whoever has VG as scalars takes the masks off c_y with no key.
TEST_P(Paired, QuadsPublicKeyHasOnlyPointsBecauseItsScalarsWouldOpenY) {
  const Quad scheme(GetParam(), two_by_three);
  Authority own(scheme);
  const Prg setup_coins = coins(1).derive("call", 1);
  WordStream replay(setup_coins, 0);
  random_scalars(replay, 2 * 2 + 3 * 3 + (1 + 2 * 14 + 2 * 12) + 1);  // U, V, the inner key and a
  const Scalars gamma = random_scalars(replay, 2);
  std::array<Scalars, 2> vg;
  for (u64 c = 0; c < 2; ++c)
    for (u64 j = 0; j < 3; ++j) vg[c].push_back(own.keys.msk.V[c][j] * gamma[c] + own.keys.msk.V[2][j]);
  Scalars omega;
  for (u64 j = 0; j < 3; ++j)
    omega.push_back(vg[0][(j + 1) % 3] * vg[1][(j + 2) % 3] - vg[0][(j + 2) % 3] * vg[1][(j + 1) % 3]);
  const Vector y{3, 0, 5};
  ASSERT_EQ(group2.multi_scalar_mul(own.encrypt(VectorPair{{1, 2}, y}).c_y, omega),
            curve.g2.times(inner_product(omega, scalars_of(y))));

  const std::vector<u8> stored = archived(scheme, own.keys.mpk).written();
  EXPECT_EQ(stored.size(), (4 + 2 * 7 + 16 + 2 * 9) * group1.bytes() + 6 * group2.bytes());
  for (const Fr& scalar : vg[0])
    EXPECT_TRUE(std::ranges::search(stored, std::bit_cast<std::array<u8, 32>>(words_of(scalar))).empty());
}

TEST_P(Paired, TheNetworkShowsItsScoresAndNoHiddenValue) {
  const QuadraticNetwork network{3, 3, {2, -5, 1, 0, 4, 4}, {1, 1, -3, 2, 0, -7}};
  const EncryptedNetwork scheme(GetParam(), network);
  const auto msk = scheme.setup(coins(1));
  const auto key = scheme.keygen(msk);
  for (u64 number = 0; number < 64; number += 3) {
    const Vector x{i64(number % 4), i64(number / 4 % 4), i64(number / 16)};
    EXPECT_EQ(scheme.decrypt(key, scheme.project(scheme.encrypt(msk, x, coins(number)))), network.scores(x));
  }
  const auto projected = scheme.project(scheme.encrypt(msk, {0, 3, 3}, coins(2)));
  EXPECT_EQ(format_value(scheme.decrypt(key, projected)[2]), format_value(-network.score_bound(2)));
  const GT square =
      pair(std::array{projected.a[0][0], projected.a[1][0]}, std::array{projected.b[0][0], projected.b[1][0]});
  EXPECT_THROW(groups::DiscreteLog(target, curve.gt.value()).of(square, 1 << 20), DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(scheme.keygen(scheme.setup(coins(2))), projected), DecryptionFailed);
}

}  // namespace
}  // namespace cryptosweep::testing
