#include <csignal>
#include <set>

#include "drivers/bfe/schemes/timed_key.hpp"
#include "tests/cpp/bfe_support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace bfe;
using namespace pairing;

constexpr std::array both_leaves{Leaves::tree, Leaves::flat};
constexpr Filter interval_filter{21, 2};

class Timed : public OnCurve {
 protected:
  Hierarchy hierarchy(Leaves leaves, u64 intervals, Filter filter = interval_filter) {
    return {curve, {filter, intervals, leaves}, coins(1), root};
  }

  TimeKeys root;
};
using TimedDeathTest = Timed;
INSTANTIATE_TEST_SUITE_P(Curves, Timed, curves, curve_name);
INSTANTIATE_TEST_SUITE_P(Curves, TimedDeathTest, curves, curve_name);

TEST_P(Timed, AnyLaterIntervalCanBeReachedAndNoEarlierOne) {
  const Hierarchy pk = hierarchy(Leaves::flat, 7);
  for (u64 first = 0; first < 7; ++first) {
    const TimeKeys later = pk.step(root, first, coins(2)).later;
    for (u64 depth = 0; depth < later.by_depth.size(); ++depth)
      EXPECT_EQ(!later.by_depth[depth].empty(), pk.covers_with(first + 1, depth));
    for (u64 second = first + 1; second < 7; ++second) {
      const NodeKey key = pk.step(later, second, coins(3)).interval;
      EXPECT_TRUE(pk.is_key_of(second, key)) << first << " to " << second;
      EXPECT_FALSE(pk.is_key_of(first, key));
    }
    EXPECT_REFUSAL(BadInput, pk.step(later, first, coins(3)), "is past");
    EXPECT_REFUSAL(BadInput, pk.step(later, 7, coins(3)), "from 0 to 6");
  }
}

TEST_P(Timed, EveryLeafIsItsSlotsKeyAcrossBatches) {
  for (const Leaves leaves : both_leaves)
    for (const u64 intervals : {1, 5}) {
      const Hierarchy pk = hierarchy(leaves, intervals, {530, 2});
      TimedKey sk(pk, root);
      sk.puncture_interval(intervals - 1, coins(2));
      const auto current = pk.at(intervals - 1);
      const auto key_of = [&](u64 slot) { return &sk.slots().slots()[slot * pk.slot_bytes()]; };
      for (const u64 slot : {0, 1, 2, 3, 4, 255, 256, 511, 512, 513, 529})
        EXPECT_TRUE(current->is_key_of(slot, key_of(slot))) << slot;
      EXPECT_FALSE(current->is_key_of(1, key_of(0)));
    }
}

TEST_P(Timed, OnlyTheCurrentIntervalOpensAndEachCiphertextOnce) {
  for (const Leaves leaves : both_leaves) {
    Hierarchy pk = hierarchy(leaves, 8);
    std::vector<Encapsulation> sent;
    for (u64 interval = 0; interval < 8; ++interval) sent.push_back(pk.at(interval)->encrypt(coins(interval)));
    pk.prepare();
    TimedKey sk(pk, root);
    EXPECT_EQ(sk.decrypt_once(sent[0].ciphertext), std::nullopt);
    for (const u64 now : {1, 2, 6}) {
      sk.puncture_interval(now, coins(20));
      for (u64 interval = 0; interval < now; ++interval) {
        const auto past = pk.at(interval);
        EXPECT_EQ(sk.decrypt_once(sent[interval].ciphertext), std::nullopt);
        EXPECT_EQ(sk.slots().decrypt(*past, sent[interval].ciphertext), std::nullopt);
      }
      EXPECT_EQ(winners_of_race(2, [&] { return sk.decrypt_once(sent[now].ciphertext) == sent[now].key; }), 1);
      EXPECT_REFUSAL(BadInput, sk.puncture_interval(now, coins(21)), "is past");
    }
  }
}

TEST_P(Timed, AChangedCiphertextIsRejected) {
  const Hierarchy pk = hierarchy(Leaves::flat, 2);
  TimedKey sk(pk, root);
  sk.puncture_interval(0, coins(2));
  const Encapsulation sent = pk.at(0)->encrypt(coins(3));
  for (u64 byte = 15; byte < sent.ciphertext.size(); byte += 16) {
    Bytes changed = sent.ciphertext;
    changed[byte] ^= 0x80;
    EXPECT_EQ(sk.decrypt_once(changed), std::nullopt) << byte;
  }
  EXPECT_EQ(sk.decrypt_once(sent.ciphertext), sent.key);
}

// With shared randomness the leaves of both layouts are affine in their identity: the fourth is third + second - first.
TEST_P(Timed, LeavesDoNotGiveEachOtherAway) {
  for (const Leaves leaves : both_leaves) {
    const Hierarchy pk = hierarchy(leaves, 2, {1100, 2});
    TimedKey sk(pk, root);
    sk.puncture_interval(0, coins(2));
    const auto part = [&](u64 slot, u64 which) {
      return sk.slots().slots().subspan((2 * slot + which) * group1.bytes(), group1.bytes());
    };
    std::set<Bytes> bs;
    for (u64 slot = 0; slot < 1100; ++slot) bs.emplace(part(slot, 1).begin(), part(slot, 1).end());
    EXPECT_EQ(bs.size(), 1100);
    std::vector<G1> guess;
    for (const u64 which : {0, 1}) {
      const auto point = [&](u64 slot) { return group1.decode(part(slot, which).data()); };
      guess.push_back(point(2) + point(1) - point(0));
    }
    EXPECT_FALSE(pk.at(0)->is_key_of(3, slot_key_of(guess).data()));
  }
}

TEST_P(TimedDeathTest, BothKindsOfPunctureOutliveAKill) {
  const Hierarchy pk = hierarchy(Leaves::flat, 8);
  const ScratchFile file;
  const auto reopened = [&] { return TimedKey(pk, SecretKey::open(TimedKey::layout_of(pk), file.path)); };
  TimedKey(pk, root, file.path).puncture_interval(1, coins(2));
  const Bytes before = file.bytes();
  const Encapsulation past = pk.at(1)->encrypt(coins(3));
  const Encapsulation used = pk.at(4)->encrypt(coins(3));
  const auto move_on_and_die = [&] {
    omp_set_num_threads(1);  // a forked child has no other
    TimedKey sk = reopened();
    sk.puncture_interval(4, coins(4));
    if (sk.decrypt_once(used.ciphertext) == used.key) std::raise(SIGKILL);
  };
  EXPECT_EXIT(move_on_and_die(), ::testing::KilledBySignal(SIGKILL), "");

  const Bytes after = file.bytes();
  for (u64 at = TimedKey::layout_of(pk).header().size() - TimedKey::layout_of(pk).state_bytes + 9;
       at + 32 <= before.size(); at += 32)
    if (const auto piece = std::span(before).subspan(at, 32); std::ranges::count(piece, 0) < 8) {
      EXPECT_FALSE(contains(after, piece)) << at;
    }
  TimedKey sk = reopened();
  EXPECT_EQ(sk.decrypt_once(past.ciphertext), std::nullopt);
  EXPECT_EQ(sk.decrypt_once(used.ciphertext), std::nullopt);
  EXPECT_REFUSAL(BadInput, sk.puncture_interval(4, coins(5)), "is past");
  sk.puncture_interval(7, coins(5));
  EXPECT_EQ(sk.decrypt_once(pk.at(7)->encrypt(coins(6)).ciphertext), pk.at(7)->encrypt(coins(6)).key);
}

TEST_P(Timed, ACrashAtAnySyncOfAnIntervalChangeLeavesAUsableKey) {
  const Hierarchy pk = hierarchy(Leaves::flat, 4);
  const ScratchFile file;
  TimedKey sk(pk, root, file.path);
  sk.puncture_interval(0, coins(2));
  std::vector<Bytes> crashes;
  sk.slots().around_sync = [&](const auto& sync) {
    crashes.push_back(file.bytes());
    sync();
  };
  sk.puncture_interval(2, coins(3));
  ASSERT_EQ(crashes.size(), 3);
  if (scratch_can_sync()) {
    EXPECT_EQ(unsynced(sk.slots().mapping()), 0);
  }
  const Encapsulation sent = pk.at(2)->encrypt(coins(4));
  for (u64 crash = 0; crash < crashes.size(); ++crash) {
    const ScratchFile copy;
    copy.write(crashes[crash]);
    TimedKey again(pk, SecretKey::open(TimedKey::layout_of(pk), copy.path));
    if (crash == 0) {
      EXPECT_EQ(again.decrypt_once(sent.ciphertext), std::nullopt);
      again.puncture_interval(2, coins(5));
    } else {
      EXPECT_EQ(copy.bytes(), file.bytes()) << "the old time keys are left";
    }
    EXPECT_EQ(again.decrypt_once(sent.ciphertext), sent.key);
  }
}

[[gnu::noinline]] SecretSearch search_for_setup(const Prg& setup_coins, u64 scalars) {
  WordStream random(setup_coins, 0);
  SecretSearch search;
  for (u64 i = 0; i < scalars; ++i) {
    const Fr secret = random_scalar(random);
    search.add(&secret);
    search.add(words_of(secret).data());
  }
  return search;
}

TEST_P(Timed, AChangeOfIntervalWipesAllOfTheStackThatItUses) {
  const Hierarchy pk = hierarchy(Leaves::tree, 2);
  TimedKey key(pk, root);
  key.puncture_interval(0, coins(2));  // the first call of a shared library's function saves registers
  // The check of the new key has enough pairings for vector lanes, which go deepest.
  EXPECT_LT(bytes_left_on_stack([&] { key.puncture_interval(1, coins(3)); }), 256);
}

TEST_P(Timed, NoScalarOfSetupIsLeftInMemory) {
  const Prg setup_coins = coins(7100);
  const SecretSearch search = search_for_setup(setup_coins, 5);
  wipe_stacks();
  const Hierarchy pk(curve, {interval_filter, 2, Leaves::flat}, setup_coins, root);
  EXPECT_EQ(search.copies(), 0);
  WordStream again(setup_coins, 0);
  Scalars planted = random_scalars(again, 1);
  EXPECT_GT(search.copies(), 0);
  wipe(planted[0]);
  wipe(again);
}

}  // namespace
}  // namespace cryptosweep::testing
