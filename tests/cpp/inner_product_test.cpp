// The FENTEC schemes that need no pairing.

#include <set>

#include "drivers/fentec/schemes/ddh.hpp"
#include "drivers/fentec/schemes/decentralized_ddh.hpp"
#include "drivers/fentec/schemes/lwe_adaptive.hpp"
#include "drivers/fentec/schemes/lwe_selective.hpp"
#include "drivers/fentec/schemes/paillier.hpp"
#include "drivers/fentec/schemes/ring_coefficients.hpp"
#include "drivers/fentec/schemes/ring_lwe.hpp"
#include "drivers/fentec/schemes/wide_paillier.hpp"
#include "kernels/bigint/primes.hpp"
#include "kernels/groups/long_sums.hpp"
#include "kernels/lattice/estimate.hpp"
#include "kernels/ring/moduli.hpp"
#include "tests/cpp/fentec_support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace fentec;
using namespace bigint;
using groups::QuadraticResidues;

QuadraticResidues toy_group() { return {random_safe_prime(256, fastest_backend(), coins(1)), fastest_backend()}; }

TEST(Ddh, ComputesInnerProductsInBothGroupsAndVariants) {
  for (const bool is_adaptive : {true, false}) {
    expect_inner_products(Ddh(toy_group(), two_within_ten, is_adaptive));
    expect_inner_products(Ddh(groups::P256(), two_within_ten, is_adaptive));
  }
}

TEST(Ddh, AResultOneBeyondTheBoundIsAnErrorAndNoNumber) {
  const QuadraticResidues group = toy_group();
  const Ddh scheme(group, two_within_ten, true);
  Authority own(scheme);
  auto ct = own.encrypt({10, 10});
  ASSERT_EQ(own.open(own.keygen({1, 10}), ct), "110");
  group.add(ct.E[0], ct.E[0], groups::short_multiple(group, group.generator(), 90));
  EXPECT_EQ(own.open(own.keygen({1, 10}), ct), "200");
  group.add(ct.E[0], ct.E[0], group.generator());
  EXPECT_EQ(own.open(own.keygen({1, 10}), ct), "refused");
  EXPECT_REFUSAL(BadInput, Ddh(group, InnerProduct(2, 1 << 26), true), "at most 2^52");
}

TEST(Paillier, ComputesInnerProductsOfWords) {
  const auto modulus = Paillier::Modulus::generate(512, fastest_backend(), coins(1));
  expect_inner_products(Paillier(modulus, two_within_ten, fastest_backend()));
  const Paillier small(modulus, two_within_ten, fastest_backend());
  const groups::Units units(modulus.n * modulus.n, fastest_backend());
  Authority own(small);
  for (const auto& [more, result] : {std::pair{90, "200"}, {91, "refused"}}) {
    auto ct = own.encrypt({10, 10});
    units.add(ct.C[0], ct.C[0], units.element_of(1 + more * modulus.n));
    EXPECT_EQ(own.open(own.keygen({1, 10}), ct), result);
  }
  const i64 maximum = Domain::max_bound;
  const Paillier wide(modulus, InnerProduct(2, maximum), fastest_backend());
  EXPECT_EQ(Authority(wide).compute({maximum, maximum}, {-maximum, -maximum}), "-2417851639229258349412352");
}

TEST(Paillier, KeysAreWideAndUnreducedAndOthersNeedNoFactors) {
  auto modulus = Paillier::Modulus::generate(512, fastest_backend(), coins(1));
  const Paillier scheme(modulus, InnerProduct(200, 10), fastest_backend());
  Authority own(scheme);
  const Integers& s = own.keys.msk.s;
  EXPECT_NEAR(log2_of(inner_product(s, s) / 200) / 2, 3.5 + 2.5 * log2_of(modulus.n), 0.3);
  const auto key = own.keygen(Vector(200, 1));
  EXPECT_TRUE(key.s_y == inner_product(s, Vector(200, 1)));
  modulus.factors.clear();
  const Paillier stranger(modulus, InnerProduct(200, 10), fastest_backend());
  EXPECT_EQ(format_value(stranger.decrypt(key, stranger.encrypt(own.keys.mpk, Vector(200, -2), coins(2)))), "-400");
  EXPECT_REFUSAL(BadInput, stranger.setup(coins(1)), "needs the factors");
}

TEST(WidePaillier, IsExactAtTheLargestEntriesThatTheModulusAllows) {
  const auto modulus = Paillier::Modulus::generate(512, fastest_backend(), coins(1));
  for (const auto& [length, bits] : {std::pair<u64, u64>{1, 255}, {2, 254}, {4, 254}, {5, 253}}) {
    const WideDomain domain{length, bits};
    EXPECT_REFUSAL(BadInput, WidePaillier(modulus, {length, bits + 1}, fastest_backend()),
                   concat("up to bound_bits=", bits));
    const WidePaillier scheme(modulus, domain, fastest_backend());
    const auto [mpk, msk] = scheme.setup(coins(1));
    const Integer bound = Integer(1) << bits;
    for (const Integer& x : Integers{bound, -bound, bound - 1, 0})
      for (const Integer& y : Integers{bound, 1 - bound, 0}) {
        const auto ct = scheme.encrypt(mpk, Integers(length, x), coins(2));
        EXPECT_EQ(scheme.decrypt(scheme.keygen(msk, Integers(length, y)), ct).get_str(),
                  Integer(length * x * y).get_str());
      }
    EXPECT_REFUSAL(BadInput, scheme.encrypt(mpk, Integers(length, bound + 1), coins(2)),
                   concat("needs bound_bits=", bits + 1));
    EXPECT_THROW(scheme.keygen(msk, Integers(length, -bound - 1)), BadInput);
    EXPECT_THROW(scheme.keygen(msk, Integers(length + 1)), BadInput);
  }
}

TEST(WidePaillier, RefusesForeignChangedAndDamagedObjects) {
  const auto modulus = Paillier::Modulus::generate(512, fastest_backend(), coins(1));
  const WidePaillier scheme(modulus, {2, 200}, fastest_backend());
  const auto [mpk, msk] = scheme.setup(coins(1));
  const Integer bound = Integer(1) << 200;
  const Integers y{1, bound};
  auto key = scheme.keygen(msk, y);
  auto ct = scheme.encrypt(mpk, Integers{0, bound}, coins(2));
  expect_damage_to_be_refused(scheme, mpk);
  expect_damage_to_be_refused(scheme, msk);
  expect_damage_to_be_refused(scheme, key);
  expect_damage_to_be_refused(scheme, ct);
  EXPECT_THROW(scheme.decrypt(scheme.keygen(scheme.setup(coins(2)).msk, y), ct), DecryptionFailed);

  const groups::Units units(modulus.n * modulus.n, fastest_backend());
  units.add(ct.C[0], ct.C[0], units.element_of(1 + bound * bound * modulus.n));
  EXPECT_TRUE(scheme.decrypt(key, ct) == 2 * bound * bound);
  units.add(ct.C[0], ct.C[0], units.element_of(1 + modulus.n));
  EXPECT_REFUSAL(DecryptionFailed, scheme.decrypt(key, ct), "beyond its bound");
  key.y[1] -= 1;
  EXPECT_REFUSAL(DecryptionFailed, scheme.decrypt(key, ct), "does not open");
}

TEST(LongSums, AgreeWithDoubleAndAddAcrossRuns) {
  const QuadraticResidues group = toy_group();
  const Prg random = coins(1);
  WordStream words(random, 0);
  std::vector<QuadraticResidues::Element> bases;
  Integers ks;
  auto expected = group.zero();
  for (u64 count = 0; count <= 600; ++count) {
    if (count < 3 || (count >= 255 && count <= 257) || count == 600) {
      EXPECT_TRUE(group.equal(groups::multi_scalar_mul_long(group, bases, ks), expected)) << count;
    }
    bases.push_back(group.element_of(1 + random_below(words, group.order())));
    const Integer size = random_bits(words, count % 150);
    ks.push_back(count % 3 == 1 ? Integer(-size) : size);
    const auto term = groups::reference_multiple(group, bases.back(), words_of(size));
    group.add(expected, expected, count % 3 == 1 ? group.negated(term) : term);
  }
}

TEST(Lwe, ComputesInnerProductsAndKeepsTheExtremesApart) {
  expect_inner_products(SelectiveLwe(two_within_ten, 32, {1, 2}, fastest_backend()));
  expect_inner_products(AdaptiveLwe(two_within_ten, 16, {1, 2}, fastest_backend()));
  expect_inner_products(RingLwe(two_within_ten, 1, {1, 2}, ring::fastest_cpu_backend()));
}

template <class Scheme, class Object>
Object reloaded(const Scheme& scheme, const Object& object) {
  Storage stored;
  store_object(scheme, object, stored);
  return load_object<Object>(scheme, stored);
}

/// For one entry within 1, where a wrong key's residue would round to a result most often, and the noise is widest.
template <class Scheme>
void expect_setups_to_be_kept_apart(const Scheme& scheme, u64 setups) {
  std::vector<typename Scheme::PublicKey> mpks;
  std::vector<typename Scheme::FunctionKey> keys;
  std::vector<typename Scheme::Ciphertext> cts;
  for (u64 seed = 0; seed < setups; ++seed) {
    const auto [mpk, msk] = scheme.setup(coins(seed));
    mpks.push_back(reloaded(scheme, mpk));
    keys.push_back(reloaded(scheme, scheme.keygen(seed % 2 == 0 ? msk : reloaded(scheme, msk), Vector{-1})));
    cts.push_back(reloaded(scheme, scheme.encrypt(mpks.back(), Vector{1}, coins(seed).derive("encrypt"))));
  }
  for (u64 i = 0; i < setups; ++i)
    for (u64 j = 0; j < setups; ++j)
      if (i == j)
        EXPECT_TRUE(std::vector<i128>{scheme.decrypt(mpks[i], keys[i], cts[i])} == std::vector<i128>{-1}) << i;
      else
        EXPECT_REFUSAL(DecryptionFailed, scheme.decrypt(keys[i], cts[j]), "another setup");
}

TEST(Lwe, EveryOtherSetupsKeyIsRefused) {
  const InnerProduct smallest(1, 1);
  expect_setups_to_be_kept_apart(SelectiveLwe(smallest, 16, {1, 2}, fastest_backend()), 60);
  expect_setups_to_be_kept_apart(AdaptiveLwe(smallest, 16, {1, 2}, fastest_backend()), 20);
  expect_setups_to_be_kept_apart(RingLwe(smallest, 1, {1, 2}, ring::fastest_cpu_backend()), 20);
}

TEST(Lwe, AFingerprintToleratesNoiseAcrossABoundaryAndNoMore) {
  const Integer q = 256'000;
  const auto with_last = [&](i64 last) {
    Integers residues(Fingerprint::entries);
    residues.back() = last;
    return Fingerprint(residues, q);
  };
  for (const i64 near : {-999, -1, 999, 1999}) EXPECT_NO_THROW(with_last(0).require_match(with_last(near), "they"));
  for (const i64 far : {-1001, 2000, 128'000})
    EXPECT_THROW(with_last(0).require_match(with_last(far), "they"), DecryptionFailed);
}

TEST(Lwe, TheAdaptiveSchemeHasRoomForItsNoiseAtTheSmallestBound) {
  const AdaptiveLwe scheme(InnerProduct(1, 1), 16, {1, 2}, fastest_backend());
  Authority own(scheme);
  const auto key = own.keygen({1});
  for (u64 trial = 0; trial < 100; ++trial) ASSERT_EQ(own.open(key, own.encrypt({1})), "1") << trial;
}

TEST(RingLwe, EveryRingHas128BitsByTheLabelsModel) {
  std::set<std::pair<u64, u32>> rings;
  for (u64 length = 1; length <= 100'000; length += length / 4 + 1)
    for (i64 bound = 1; bound <= Domain::max_bound; bound += bound / 4 + 1) {
      const RingLwe::Sizes sizes(InnerProduct(length, bound));
      rings.emplace(sizes.n, sizes.modulus_bits);
    }
  ASSERT_TRUE(rings.contains({4096, 81}));  // the most for that n
  EXPECT_FALSE(rings.contains({4096, 82}));
  for (const auto& [n, bits] : rings)
    EXPECT_GE(lattice::estimate_hardness({n, static_cast<double>(bits), 1}).bits(), 128) << n << ", " << bits;
}

/// `first_of` finds the entry of a ciphertext to which a multiple of x_1 was added.
template <class Scheme>
void expect_the_bound_to_be_the_last_result(const Scheme& scheme, const auto& first_of) {
  Authority own(scheme);
  for (const i64 sign : {1, -1}) {
    auto ct = scheme.encrypt(own.keys.mpk, Vector{10 * sign, 10 * sign}, coins(1));
    auto less = scheme.encrypt(own.keys.mpk, Vector{9 * sign, 10 * sign}, coins(1));
    const Integer step = first_of(ct) - first_of(less);
    first_of(ct) += 90 * step;
    EXPECT_EQ(own.open(own.keygen({1, 10}), ct), format_value(200 * sign));
    first_of(ct) += step;
    EXPECT_EQ(own.open(own.keygen({1, 10}), ct), "refused");
  }
}

TEST(Lwe, AResultOneBeyondTheBoundIsAnErrorAndNoNumber) {
  expect_the_bound_to_be_the_last_result(SelectiveLwe(two_within_ten, 32, {1, 2}, fastest_backend()),
                                         [](auto& ct) -> Integer& { return ct.c_1[0]; });
  expect_the_bound_to_be_the_last_result(AdaptiveLwe(two_within_ten, 16, {1, 2}, fastest_backend()),
                                         [](auto& ct) -> Integer& { return ct.c_1[0]; });
  expect_the_bound_to_be_the_last_result(RingLwe(two_within_ten, 1, {1, 2}, ring::fastest_cpu_backend()),
                                         [](auto& ct) -> Integer& { return ct.c[0]; });
}

TEST(Lwe, HasTheSizesOfItsFormulas) {
  const SelectiveLwe::Sizes sizes(InnerProduct(10, 1000), 512);
  EXPECT_EQ(std::tuple(bit_length(sizes.p), bit_length(sizes.q), sizes.m), std::tuple(26U, 98U, 52279U));
  EXPECT_NEAR(std::log2(sizes.deviation), 46.6, 0.1);
  for (const auto& [length, bits] : {std::pair{1, 93U}, {10, 104U}, {200, 119U}}) {
    const RingLwe::Sizes ring(InnerProduct(length, 1000));
    EXPECT_EQ(std::pair(ring.n, ring.modulus_bits), std::pair(u64{8192}, bits));
  }
}

// tests/python/test_fentec_labels.py expects the same of old records with these sizes.
TEST(Lwe, TheAdaptiveVariantNeedsTheLargerDimension) {
  const auto bits_of = [](const auto& sizes) {
    return lattice::estimate_hardness({sizes.n, log2_of(sizes.q), sizes.deviation}).bits();
  };
  const InnerProduct usual(10, 1000);
  EXPECT_NEAR(bits_of(SelectiveLwe::Sizes(usual, 1024)), 120.4, 0.1);
  EXPECT_NEAR(bits_of(AdaptiveLwe::Sizes(usual, 2048)), 70.8, 0.1);
  EXPECT_GE(bits_of(SelectiveLwe::Sizes(usual, 1280)), 128);
  EXPECT_GE(bits_of(AdaptiveLwe::Sizes(usual, 4096)), 128);
}

// A scheme without its noise would decrypt just as well.
void expect_deviation(const std::vector<double>& errors, double deviation) {
  const auto count = static_cast<double>(errors.size());
  double mean_square = 0;
  for (const double error : errors) mean_square += std::pow(error / deviation, 2) / count;
  EXPECT_NEAR(mean_square, 1, 5 * std::sqrt(2 / count));
}

TEST(Lwe, AnAdaptiveCiphertextHasItsNoise) {
  const InnerProduct shape(100, 10);
  const AdaptiveLwe::Sizes sizes(shape, 16);
  const AdaptiveLwe scheme(shape, 16, {1, 2}, fastest_backend());
  const auto mpk = scheme.setup(coins(1)).mpk;
  const auto ct = scheme.encrypt(mpk, Vector(100), coins(2));
  const LweMatrix a(sizes.m, 16, sizes.q, {1, 2}, Backend::portable, {});
  LimbRows rows = a.zeros(2, 16);
  rows.draw(0, coins(2).derive("s"), 0);
  const auto error_of = [&](Integer entry) {
    entry = -entry;
    rows.add_dot(entry, 0, rows, 1);
    return centred(entry, sizes.q).get_d();
  };
  std::array<std::vector<double>, 2> errors;
  for (u64 i = 0; i < sizes.m; ++i) {
    a.expand(i, rows, 1);
    errors[0].push_back(error_of(ct.c_0[i]));
  }
  for (u64 i = 0; i < 100; ++i) {
    for (u64 j = 0; j < 16; ++j) rows.set(1, j, mpk.U[16 * i + j]);
    errors[1].push_back(error_of(ct.c_1[i]));
  }
  for (const auto& each : errors) expect_deviation(each, sizes.deviation);
}

TEST(RingLwe, KeysAndCiphertextsHaveTheirNoise) {
  const RingLwe::Sizes sizes(two_within_ten);
  const RingLwe scheme(two_within_ten, sizes.n, {1, 2}, Backend::portable);
  const ring::CpuEngine engine(ring::ring_with(sizes.n, sizes.modulus_bits, ring::ModulusKind::prime),
                               Backend::portable);
  const auto [mpk, msk] = scheme.setup(coins(1));
  const auto ct = scheme.encrypt(mpk, Vector(2 * sizes.n), coins(2));
  const ring::Row a = engine.uniform(1, Prg(Backend::portable, {1, 2}), 0);
  const auto less_product = [&](const ring::Row& row, const ring::Row& factor, const std::vector<double>& small) {
    return engine.to_reals(engine.sum(1, {{row}, {engine.dot(factor, engine.from_integers(small)), -1}}));
  };
  const std::vector<double> s(msk.s.begin(), msk.s.begin() + static_cast<i64>(sizes.n));
  expect_deviation(s, sizes.deviations[0]);
  expect_deviation(less_product(mpk.u.slice(0, 1), a, s), sizes.deviations[0]);

  Vector drawn(sizes.n);
  Facct(Integer(std::round(sizes.deviations[1] / Facct::unit_deviation))).draw(drawn, coins(2), 0);
  const std::vector<double> r(drawn.begin(), drawn.end());
  expect_deviation(less_product(ct.c_0, a, r), sizes.deviations[1]);
  Integer q;
  mpz_import(q.get_mpz_t(), engine.ring().words, -1, sizeof(u32), 0, 0, engine.ring().q);
  const ring::Row c = engine.row(1);
  for (u64 word = 0; word < engine.ring().words; ++word)
    for (u64 j = 0; j < sizes.n; ++j)
      c.poly(0)[word * sizes.n + j] = Integer(centred(ct.c[2 * j], q) >> 32 * word & 0xffffffffU).get_ui();
  expect_deviation(less_product(c, mpk.u.slice(0, 1), r), sizes.deviations[2]);
}

// At this bound the secrets end near 2^11, and a later one is one bit wider than the first.
TEST(RingLwe, EveryPolynomialOfThePublicKeyIsExactOnAnyThreads) {
  constexpr u64 length = 7;
  const InnerProduct shape(length, 90);
  const RingLwe::Sizes sizes(shape);
  const RingLwe scheme(shape, 1, {1, 2}, ring::fastest_cpu_backend());
  const ring::CpuEngine engine(ring::ring_with(sizes.n, sizes.modulus_bits, ring::ModulusKind::prime),
                               ring::fastest_cpu_backend());
  const ring::Row a = engine.uniform(1, Prg(Backend::portable, {1, 2}), 0);
  const Facct chi(Integer(std::round(sizes.deviations[0] / Facct::unit_deviation)));
  const auto drawn_from = [&](u64 stream) {
    Vector drawn(sizes.n);
    chi.draw(drawn, coins(1), stream);
    return polynomial_of(engine, drawn.data());
  };
  const ring::Row u = engine.row(length);
  std::vector<u32> widths;
  for (u64 i = 0; i < length; ++i) {
    const ring::Row s = drawn_from(i);
    engine.combine(u.slice(i, 1), {{engine.dot(a, s)}, {drawn_from(length + i)}});
    widths.push_back(engine.significant_bits(s));
  }
  ASSERT_LT(widths[0], std::ranges::max(widths));
  const int saved_threads = omp_get_max_threads();
  for (const int threads : {1, 3, 8}) {
    omp_set_num_threads(threads);
    EXPECT_TRUE(engine.packed(scheme.setup(coins(1)).mpk.u) == engine.packed(u)) << threads;
  }
  omp_set_num_threads(saved_threads);
}

// At 2^24 a key's coefficients pass a double, at 2^30 a word, and at 2^40 so do those of r.
TEST(RingLwe, IsExactAtTheExtremesOfLargeBounds) {
  for (const i64 bound : {i64{1} << 24, i64{1} << 30, Domain::max_bound}) {
    const RingLwe scheme(InnerProduct(2, bound), 1, {1, 2}, ring::fastest_cpu_backend());
    Authority own(scheme);
    const auto key = reloaded(scheme, own.keygen({bound, 1 - bound}));
    EXPECT_EQ(own.open(key, own.encrypt({-bound, bound})), format_value(bound - 2 * i128{bound} * bound));
    EXPECT_EQ(own.open(key, own.encrypt({bound - 1, bound})), "0");
    EXPECT_EQ(own.open(key, Authority(scheme, 2).encrypt({1, 1})), "refused");
    expect_damage_to_be_refused(scheme, key);
  }
}

TEST(RingLwe, NoiseBeyondAWordHasItsWidth) {
  const InnerProduct shape(1, Domain::max_bound);
  const RingLwe::Sizes sizes(shape);
  ASSERT_GT(sizes.deviations[1], 0x1p59);
  const RingLwe scheme(shape, 1, {1, 2}, ring::fastest_cpu_backend());
  const ring::CpuEngine engine(ring::ring_with(sizes.n, sizes.modulus_bits, ring::ModulusKind::prime),
                               ring::fastest_cpu_backend());
  const auto ct = scheme.encrypt(scheme.setup(coins(1)).mpk, Vector(1), coins(2));
  const Integers drawn =
      Facct(Integer(std::round(sizes.deviations[1] / Facct::unit_deviation))).draw(sizes.n, coins(2), 0);
  const ring::Row r = engine.row(1);
  for (u64 word = 0; word < engine.ring().words; ++word)
    for (u64 j = 0; j < sizes.n; ++j)
      r.poly(0)[word * sizes.n + j] = Integer(drawn[j] >> 32 * word & 0xffffffffU).get_ui();
  const ring::Row a = engine.uniform(1, Prg(Backend::portable, {1, 2}), 0);
  expect_deviation(engine.to_reals(r), sizes.deviations[1]);
  expect_deviation(engine.to_reals(engine.sum(1, {{ct.c_0}, {engine.dot(a, r), -1}})), sizes.deviations[1]);
}

TEST(Lwe, ThePublicKeyHasItsNoiseAndTheCiphertextIsReduced) {
  const SelectiveLwe::Sizes sizes(two_within_ten, 32);
  const SelectiveLwe scheme(two_within_ten, 32, {1, 2}, fastest_backend());
  Authority own(scheme);
  const LweMatrix a(sizes.m, 32, sizes.q, {1, 2}, Backend::portable, {});
  LimbRows row = a.zeros(1, 32);
  std::vector<double> errors;
  for (u64 i = 0; i < sizes.m; ++i) {
    a.expand(i, row, 0);
    Integer error = a.residues().decode(&own.keys.mpk.U[2 * i * a.residues().bytes()]);
    for (u64 j = 0; j < 32; ++j) error -= row.at(0, j) * own.keys.msk.S[j][0];
    errors.push_back(centred(error, sizes.q).get_d());
  }
  expect_deviation(errors, sizes.deviation);
  const auto ct = own.encrypt({1, 2});
  for (const Integer& entry : joined<Integer>(ct.c_0, ct.c_1)) EXPECT_TRUE(entry >= 0 && entry < sizes.q);
}

TEST(Lwe, TheAdaptiveSecretChangesItsWidthHalfway) {
  const AdaptiveLwe::Sizes sizes(two_within_ten, 16);
  const AdaptiveLwe scheme(two_within_ten, 16, {1, 2}, fastest_backend());
  const Integers z = Authority(scheme).keys.msk.Z;
  for (u64 half = 0; half < 2; ++half) {
    const auto part = std::span(z).subspan(half * sizes.m, sizes.m);
    EXPECT_NEAR(log2_of(inner_product(part, part) / sizes.m) / 2, std::log2(sizes.secret_deviations[half]), 0.15);
  }
  EXPECT_GT(sizes.secret_deviations[0], 401 * std::sqrt(16));  // from the larger of m and K^2
}

TEST(RingLwe, SingleCoefficientsAreThoseOfTheWholeProduct) {
  constexpr u64 n = 128;
  for (const u32 bits : {128, 159}) {  // the top word has only the sign, and is full
    const ring::CpuEngine engine(ring::ring_with(n, bits, ring::ModulusKind::prime), Backend::portable);
    Integer q;
    mpz_import(q.get_mpz_t(), engine.ring().words, -1, sizeof(u32), 0, 0, engine.ring().q);
    const ring::Row u = engine.uniform(1, coins(bits), 0);
    for (const i128 largest : {i128{0}, i128{1}, (i128{1} << 63) - 1, i128{1} << 63, (i128{1} << 126) - 1}) {
      std::vector<i128> coefficients(n, largest);
      for (u64 j = 0; j < n; j += 3) coefficients[j] = -largest >> j % 5;
      const ring::Row r = polynomial_of(engine, coefficients.data());
      ASSERT_TRUE(short_coefficients(engine.ring(), r.poly(0)) == coefficients);
      const ring::Row whole = engine.dot(u, r);
      const ShortFactor factor(engine.ring(), r.poly(0));
      for (u64 v = 0; v < n; ++v)
        ASSERT_EQ(centred(factor.coefficient_of_product(u.poly(0), v), q),
                  coefficient_of(engine.ring(), whole.poly(0), v));
    }
  }
}

// Few vectors take single coefficients, and many take whole products.
TEST(RingLwe, AVectorIsEncryptedAlikeHoweverManyFollowIt) {
  const RingLwe few(two_within_ten, 2, {1, 2}, ring::fastest_cpu_backend());
  const RingLwe many(two_within_ten, 100, {1, 2}, ring::fastest_cpu_backend());
  const auto mpk = few.setup(coins(1)).mpk;
  Integers c = many.encrypt(mpk, Vector(200, -7), coins(2)).c;
  c.resize(4);
  EXPECT_EQ(few.encrypt(mpk, Vector(4, -7), coins(2)).c, c);
}

TEST(RingLwe, OneKeyOpensEveryVectorOfAFullCiphertext) {
  const u64 n = RingLwe::Sizes(two_within_ten).n;
  const RingLwe scheme(two_within_ten, n, {1, 2}, ring::fastest_cpu_backend());
  Authority own(scheme);
  Vector x;
  for (const u64 draw : coins(1).uniform(0, 2 * n, 21)) x.push_back(static_cast<i64>(draw) - 10);
  const std::vector<i128> results = scheme.decrypt(own.keygen({10, -7}), own.encrypt(x));
  for (u64 v = 0; v < n; ++v) ASSERT_EQ(format_value(results.at(v)), format_value(10 * x[2 * v] - 7 * x[2 * v + 1]));
}

TEST(DecentralizedDdh, NeedsEveryClientInItsPlace) {
  const QuadraticResidues group = toy_group();
  const DecentralizedDdh scheme(group, InnerProduct(6, 10), 3);
  const auto keys = client_keys(scheme, 3);
  const Vector x{1, -2, 3, 10, -10, 0};
  const Vector y{4, 5, -6, 10, 1, 9};
  std::vector<DecentralizedDdh::Ciphertext> cts;
  for (u64 i = 0; i < 3; ++i) cts.push_back(scheme.encrypt(keys[i], View(x).subspan(2 * i, 2), coins(i)));
  const auto shares = key_shares(scheme, keys, y);
  EXPECT_EQ(scheme.decrypt(y, shares, cts), 66);
  for (const auto& key : keys) EXPECT_GT(bit_length(key.v[0]), 200U);

  const DecentralizedDdh::KeyShare no_share{0, 0, 0};
  const DecentralizedDdh::Ciphertext no_ciphertext{group.zero(), group.zero(), std::vector(2, group.zero())};
  const Vector other_y{4, 5, -6, 10, 1, 8};
  EXPECT_THROW(scheme.decrypt(y, std::vector{shares[0], shares[1], no_share}, cts), DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(y, shares, std::vector{cts[0], no_ciphertext, cts[2]}), DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(y, shares, std::vector{cts[1], cts[0], cts[2]}), DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(y, std::vector{scheme.keygen(keys[0], other_y), shares[1], shares[2]}, cts),
               DecryptionFailed);
  EXPECT_THROW(
      scheme.decrypt(y, std::vector{shares[0], no_share, no_share}, std::vector{cts[0], no_ciphertext, no_ciphertext}),
      DecryptionFailed);
  const auto strangers = client_keys(scheme, 3, 2);
  EXPECT_THROW(scheme.decrypt(y, key_shares(scheme, strangers, y), cts), DecryptionFailed);
  EXPECT_THROW(
      scheme.decrypt(y, shares, std::vector{cts[0], cts[1], scheme.encrypt(strangers[2], View(x).last(2), coins(2))}),
      DecryptionFailed);
  EXPECT_THROW(scheme.decrypt(y, std::span(shares).first(2), cts), BadInput);
  EXPECT_THROW(scheme.encrypt(keys[0], Vector{11, 0}, coins(1)), BadInput);
  EXPECT_REFUSAL(BadInput,
                 scheme.second_round(0, scheme.first_round(coins(1)),
                                     std::vector<DecentralizedDdh::Announcement>(3, {group.zero()}), coins(1)),
                 "announced the identity");
}

}  // namespace
}  // namespace cryptosweep::testing
