#include <csignal>
#include <set>

#include "kernels/lanes/arithmetic.hpp"
#include "kernels/pairing/window_table.hpp"
#include "tests/cpp/bfe_support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace bfe;
using namespace pairing;

constexpr std::array constructions{Construction::thesis, Construction::compact, Construction::broadcast};
constexpr Filter small{40, 3};

using Kernels = OnCurve;

TEST_P(Kernels, AScalarIsStoredInTheBytesOfItsOwnCurve) {
  const ScalarCodec codec;
  EXPECT_EQ(codec.bytes(), (std::array<u64, 6>{32, 32, 48, 56, 38, 80}.at(static_cast<u64>(GetParam()))));
  std::vector<u8> stored(codec.bytes());
  for (const Fr& k : {Fr(0), Fr(1), Fr(-1), inverse(Fr(3))}) {
    codec.encode(k, stored.data());
    EXPECT_EQ(codec.decode(stored.data()), k);
  }
  std::ranges::fill(stored, 0xff);
  EXPECT_REFUSAL(CorruptObject, codec.decode(stored.data()), "out of range");
}
using Bloom = OnCurve;
using BloomDeathTest = OnCurve;
INSTANTIATE_TEST_SUITE_P(Curves, Kernels, curves, curve_name);
INSTANTIATE_TEST_SUITE_P(Curves, Bloom, curves, curve_name);
INSTANTIATE_TEST_SUITE_P(Curves, BloomDeathTest, curves, curve_name);

TEST_P(Kernels, TheWindowTableAgreesWithDoublingAndAdding) {
  const G1 base = curve.g1.times(random_scalar(random));
  Scalars ks = random_scalars(random, WindowTable::batch + 9);
  std::ranges::copy(Scalars{0, 1, -1, 2, -2, 128, 32768, 1, 1}, ks.begin());
  std::vector<G1> starts = curve.g1.times_each(random_scalars(random, ks.size()));
  // A sum that is zero, the entry itself, or its negative has no chord.
  starts[0] = starts[3] = group1.zero();
  starts[7] = base;
  starts[8] = -base;
  group1.normalize(starts);
  std::vector<G1> expected(ks.size());
  for (u64 i = 0; i < ks.size(); ++i)
    expected[i] = starts[i] + groups::reference_multiple(group1, base, words_of(ks[i]));
  for (const lanes::Arithmetic arithmetic : {lanes::Arithmetic::scalar, lanes::chosen_arithmetic()})
    for (const lanes::Choice choice(arithmetic); const u64 uses : {0, 100, 30000}) {
      std::vector<G1> sums = starts;
      WindowTable(base, uses).add_multiples(sums, ks);
      EXPECT_EQ(sums, expected) << uses;
    }
}

TEST_P(Kernels, DrawnPointsAreDistinctAndOfPrimeOrder) {
  const auto order_less_one = words_of(-1);
  std::set<std::string> seen;
  for (u64 i = 0; i < 12; ++i) {
    const G1 p = draw_g1("tag", concat(i));
    const G2 q = draw_g2("tag", concat(i));
    EXPECT_TRUE(p.isValid() && q.isValid() && !p.isZero() && !q.isZero());
    EXPECT_EQ(groups::reference_multiple(group1, p, order_less_one), -p);
    EXPECT_EQ(groups::reference_multiple(group2, q, order_less_one), -q);
    seen.insert({p.getStr(), q.getStr(), draw_scalar("tag", concat(i)).getStr()});
  }
  EXPECT_EQ(seen.size(), 36);
  EXPECT_EQ(mcl::Fp::getBitSize(), field_bits(GetParam()));
}

TEST(Curves, ThoseOfAnotherWidthAreRefused) {
  for (const Curve other : {Curve::bn_254, Curve::bls_446, Curve::bn_638}) {
    if (width_of(other) == build_width) continue;
    EXPECT_REFUSAL(BadInput, Generators{other}, concat("needs the ", name_of(width_of(other)), " build"));
  }
}

TEST(Filter, HasTheThesisSizes) {
  const Filter filter = Filter::for_punctures(50000, 0.001);
  EXPECT_EQ(std::pair(filter.bits, filter.hashes), std::pair(u64{718882}, u64{10}));
  EXPECT_NEAR(filter.failure_rate(50000), 0.001, 1e-6);
  EXPECT_EQ(Filter::of_size(1 << 18, 0.001).capacity(0.001), 18233);
  EXPECT_EQ(Filter::of_size(1 << 22, 0.001).capacity(0.001), 291725);
  EXPECT_REFUSAL(BadInput, Filter::of_size(9, 0.001), "too small");
}

TEST_P(Bloom, EverySlotOpensACiphertextUntilAllAreErased) {
  for (const Construction construction : constructions)
    for (const Filter filter : {small, Filter{2, 1}, Filter{3, 3}}) {
      const auto [pk, sk] = setup(curve, construction, filter, coins(1));
      const Encapsulation sent = pk->encrypt(coins(2));
      pk->prepare();
      EXPECT_EQ(pk->encrypt(coins(2)).ciphertext, sent.ciphertext);
      EXPECT_NE(pk->encrypt(coins(3)).key, sent.key);
      for (const u64 slot : pk->slots_of(sent.ciphertext)) {
        EXPECT_EQ(sk->decrypt(*pk, sent.ciphertext), sent.key);
        EXPECT_TRUE(sk->puncture({&slot, 1}));
      }
      EXPECT_EQ(sk->decrypt(*pk, sent.ciphertext), std::nullopt);
    }
}

TEST_P(Bloom, NoKeyThatIsLeftOpensAPuncturedCiphertext) {
  for (const Construction construction : constructions) {
    const auto [pk, sk] = setup(curve, construction, {8, 2}, coins(1));
    const Encapsulation sent = pk->encrypt(coins(2));
    ASSERT_EQ(sk->decrypt_once(*pk, sent.ciphertext), sent.key);
    for (u64 slot = 0; slot < 8; ++slot)
      for (const u64 position : {0, 1})
        EXPECT_EQ(pk->open(sent.ciphertext, position, &sk->slots()[slot * pk->slot_bytes()]), std::nullopt);
  }
}

TEST_P(Bloom, AChangedCiphertextIsRejectedAndPuncturesNothing) {
  for (const Construction construction : constructions) {
    const auto [pk, sk] = setup(curve, construction, small, coins(1));
    const Encapsulation sent = pk->encrypt(coins(2));
    const Bytes before(sk->slots().begin(), sk->slots().end());
    for (u64 byte = sent.ciphertext.size() - 1; byte < sent.ciphertext.size(); byte -= 8) {
      Bytes changed = sent.ciphertext;
      changed[byte] ^= 0x80;  // at the end of a point, its sign
      EXPECT_EQ(sk->decrypt_once(*pk, changed), std::nullopt) << byte;
    }
    const Bytes foreign = setup(curve, construction, small, coins(9)).pk->encrypt(coins(2)).ciphertext;
    Bytes longer = sent.ciphertext;
    longer.push_back(0);
    for (const Bytes& other :
         {foreign, longer, Bytes(), Bytes(sent.ciphertext.size()), Bytes(sent.ciphertext.size(), 0xff)})
      EXPECT_EQ(sk->decrypt_once(*pk, other), std::nullopt);
    EXPECT_TRUE(std::ranges::equal(before, sk->slots()));
  }
}

TEST_P(Bloom, RacingThreadsOpenACiphertextOnce) {
  const auto [pk, sk] = setup(curve, Construction::broadcast, {2000, 3}, coins(1));
  for (u64 round = 0; round < 10; ++round) {
    const Encapsulation sent = pk->encrypt(coins(round));
    EXPECT_EQ(winners_of_race(2 + round % 3, [&] { return sk->decrypt_once(*pk, sent.ciphertext) == sent.key; }), 1);
  }
}

TEST_P(BloomDeathTest, APunctureOutlivesAKillAndLeavesNoBytesInTheFile) {
  for (const Construction construction : constructions) {
    const ScratchFile file;
    const auto pk = setup(curve, construction, small, coins(1), file.path).pk;
    const Encapsulation sent = pk->encrypt(coins(2));
    const Bytes before = file.bytes();
    const auto open_and_die = [&] {
      const auto sk = SecretKey::open(KeyLayout::of(*pk), file.path);
      if (sk->decrypt_once(*pk, sent.ciphertext) == sent.key) std::raise(SIGKILL);
    };
    EXPECT_EXIT(open_and_die(), ::testing::KilledBySignal(SIGKILL), "");

    const Bytes after = file.bytes();
    const std::vector<u64> erased = pk->slots_of(sent.ciphertext);
    const auto slots = std::span(before).last(small.bits * pk->slot_bytes());
    for (u64 slot = 0; slot < small.bits; ++slot)
      EXPECT_EQ(contains(after, slots.subspan(slot * pk->slot_bytes(), 16)), !std::ranges::binary_search(erased, slot));
    const auto sk = SecretKey::open(KeyLayout::of(*pk), file.path);
    EXPECT_EQ(sk->decrypt_once(*pk, sent.ciphertext), std::nullopt);
    EXPECT_EQ(sk->decrypt_once(*pk, pk->encrypt(coins(3)).ciphertext), pk->encrypt(coins(3)).key);
  }
}

// The page cache outlives a killed process, so only this shows that the disk has it.
TEST_P(Bloom, APunctureIsOnTheDiskBeforeTheKeyIsReturned) {
  if (!scratch_can_sync()) GTEST_SKIP() << "the temporary folder is in memory";
  const ScratchFile file;
  const auto [pk, sk] = setup(curve, Construction::broadcast, small, coins(1), file.path);
  EXPECT_EQ(unsynced(sk->mapping()), 0);
  ASSERT_TRUE(sk->decrypt_once(*pk, pk->encrypt(coins(2)).ciphertext));
  EXPECT_EQ(unsynced(sk->mapping()), 0);
  ASSERT_TRUE(sk->puncture(pk->slots_of(pk->encrypt(coins(3)).ciphertext)));
  EXPECT_GT(unsynced(sk->mapping()), 0);
}

[[gnu::noinline]] SecretSearch open_and_forget(const PublicKey& pk, SecretKey& sk, const Prg& sender_coins) {
  Encapsulation sent = pk.encrypt(sender_coins);
  SecretSearch search;
  search.add(sent.key.data());
  wipe(sent.key);
  for (const u64 slot : pk.slots_of(sent.ciphertext)) search.add(&sk.slots()[slot * pk.slot_bytes()]);
  EXPECT_GE(search.copies(), pk.filter().hashes);
  auto key = sk.decrypt_once(pk, sent.ciphertext);
  EXPECT_TRUE(key);
  wipe(key);
  return search;
}

TEST_P(Bloom, NeitherASlotsKeyNorTheSharedKeyIsLeftInMemory) {
  for (const Construction construction : constructions) {
    const auto [pk, sk] = setup(curve, construction, small, coins(7200 + static_cast<u64>(construction)));
    const SecretSearch search = open_and_forget(*pk, *sk, coins(2));
    wipe_stack<4096>();  // the caller's own frames
    EXPECT_EQ(search.copies(), 0) << static_cast<int>(construction);
  }
}

TEST_P(Bloom, AKeyFileIsNeverReplacedSharedOrTakenForAnother) {
  const ScratchFile file;
  auto [pk, sk] = setup(curve, Construction::broadcast, small, coins(1), file.path);
  const KeyLayout layout = KeyLayout::of(*pk);
  EXPECT_EQ(status(file.path).permissions(), std::filesystem::perms(0600));
  EXPECT_REFUSAL(std::system_error, SecretKey::open(layout, file.path), "only user");
  EXPECT_REFUSAL(std::system_error, SecretKey::create(layout, file.path), "exists");
  sk.reset();
  const auto other = setup(curve, Construction::broadcast, small, coins(2)).pk;
  EXPECT_REFUSAL(CorruptObject, SecretKey::open(KeyLayout::of(*other), file.path), "another public key");
  for (const u64 size : {layout.bytes() - 1, u64{0}}) {
    resize_file(file.path, size);
    EXPECT_REFUSAL(CorruptObject, SecretKey::open(layout, file.path), "damaged");
  }
  const ScratchFile unfinished;
  SecretKey::create(layout, unfinished.path);
  EXPECT_REFUSAL(CorruptObject, SecretKey::open(layout, unfinished.path), "unfinished");
}

TEST_P(Bloom, APublicKeyIsReadBackForItsOwnParametersOnly) {
  for (const Construction construction : constructions) {
    const auto pk = Issuer::make(curve, construction, small, coins(1))->pk;
    Storage stored;
    pk->store(stored);
    EXPECT_EQ(BasicPublicKey::load(curve, construction, small, stored)->encrypt(coins(2)).ciphertext,
              pk->encrypt(coins(2)).ciphertext);
    EXPECT_REFUSAL(CorruptObject, BasicPublicKey::load(curve, construction, {41, 3}, stored), "other parameters");
  }
}

// With the standard generator as g, e(g, C2) would give v^k away: C2 = h^(k Q(gamma)), and
// e(C1, h^((Q(gamma) - Q(0)) / gamma)) cancels all of it but k Q(0).
TEST_P(Bloom, OnlyTheSecretPointOpensEveryBroadcast) {
  const auto pk = Issuer::make(curve, Construction::broadcast, small, random_coins)->pk;
  const Fr gamma = random_scalar(random);
  const G1 g = curve.g1.times(random_scalar(random));
  const Encapsulation sent = pk->encrypt(coins(2));
  const u64 slot = pk->slots_of(sent.ciphertext)[0];
  const Fr root = gamma + draw_scalar("CRYPTOSWEEP-V01-BFE-SLOT", name_of_slot(slot));
  const Bytes key = slot_key_of({g * inverse(root)});
  ASSERT_TRUE(pk->is_key_of(slot, key.data()));

  Storage stored;
  pk->store(stored);
  const Bytes elements = contents(stored);
  const auto h_to_gamma_to = [&](u64 i) {
    return group2.decode(&elements[elements.size() - (small.hashes + 1 - i) * group2.bytes()]);
  };
  Scalars q{1};
  for (const u64 each : pk->slots_of(sent.ciphertext)) {
    const Fr h = draw_scalar("CRYPTOSWEEP-V01-BFE-SLOT", name_of_slot(each));
    q.insert(q.begin(), 0);
    for (u64 i = 0; i + 1 < q.size(); ++i) q[i] += h * q[i + 1];
  }
  G2 quotient = group2.zero();
  for (u64 i = 1; i < q.size(); ++i) quotient += h_to_gamma_to(i - 1) * q[i];
  const u8* const c1 = &sent.ciphertext[pk->tag_bytes()];
  const u8* const c2 = c1 + group1.bytes();
  const auto attack_with = [&](const G1& guess) {
    const GT value = pair(std::array{guess, group1.decode(c1)}, std::array{group2.decode(c2), quotient});
    return (Block::load(c2 + group2.bytes()) ^ mask_of(target.multiple(value, inverse(q[0])))) == coins(2).block(0);
  };
  EXPECT_TRUE(attack_with(g));
  EXPECT_FALSE(attack_with(curve.g1.value()));
}

TEST_P(Bloom, SetupAndDecryptionWipeAllOfTheStackThatTheyUse) {
  for (const Construction construction : constructions) {
    const KeyPair keys = setup(curve, construction, {12, 9}, random_coins);
    const Encapsulation sent = keys.pk->encrypt(coins(2));
    const auto decrypt = [&] { EXPECT_EQ(keys.sk->decrypt(*keys.pk, sent.ciphertext), sent.key); };
    decrypt();  // the first call of a shared library's function saves registers
    // The wiping has frames of its own.
    EXPECT_LT(bytes_left_on_stack(decrypt), 256) << static_cast<int>(construction);
    EXPECT_LT(bytes_left_on_stack([&] { setup(curve, construction, {12, 9}, random_coins); }), 256)
        << static_cast<int>(construction);
  }
}

[[gnu::noinline]] SecretSearch search_for_master(const Generators& curve, const Prg& master_coins) {
  WordStream random(master_coins, 0);
  const SecretVector<Fr> secrets{random_scalar(random), random_scalar(random)};
  SecretSearch search;
  for (const Fr& secret : secrets) {
    search.add(&secret);
    search.add(words_of(secret).data());
  }
  G1 g = curve.g1.times(secrets[1]);
  search.add(&g.x);
  g.normalize();
  search.add(&g.x);  // without lanes, also the first entry of its table
  return search;
}

TEST_P(Bloom, NothingOfTheMasterSecretIsLeftInMemory) {
  for (const lanes::Arithmetic arithmetic : {lanes::Arithmetic::scalar, lanes::chosen_arithmetic()})
    for (const lanes::Choice choice(arithmetic); const Construction construction : constructions) {
      const Prg master_coins = coins(7000 + static_cast<u64>(construction));
      const SecretSearch search = search_for_master(curve, master_coins);
      wipe_stacks();
      auto issuer = Issuer::make(curve, construction, {60, 3}, master_coins);
      Bytes keys(60 * issuer->pk->slot_bytes());
      issuer->issue(0, keys);
      EXPECT_GT(search.copies(), 0);
      issuer.reset();
      EXPECT_EQ(search.copies(), 0) << static_cast<int>(construction);
    }
}

}  // namespace
}  // namespace cryptosweep::testing
