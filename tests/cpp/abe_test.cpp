#include "drivers/fentec/schemes/fame.hpp"
#include "drivers/fentec/schemes/gpsw.hpp"
#include "kernels/lanes/arithmetic.hpp"
#include "tests/cpp/fentec_support.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing {
namespace {

using namespace fentec;
using namespace pairing;

class Abe : public OnCurve {};
INSTANTIATE_TEST_SUITE_P(, Abe, curves, curve_name);

const Bytes payload{'h', 0, 'i', 255};
constexpr std::array policies{"a",
                              "a AND b OR c",
                              "(a and b) or (c and b)",
                              "2 of (a, b, c)",
                              "DOCTOR and (b or c and d)",
                              "3 of (a, b and c, a or d, 2 of (b, c, d))"};

void for_each_subset(const char* text, const std::function<void(const Attributes&, bool)>& check) {
  const policy::Policy parsed = policy::parse(text);
  for (u64 bits = 0; bits < u64{1} << parsed.names.size(); ++bits) {
    SCOPED_TRACE(concat(text, ", subset ", bits));
    Attributes subset;
    std::vector<bool> have;
    for (u64 i = 0; i < parsed.names.size(); ++i) {
      have.push_back((bits >> i & 1) != 0);
      if (have.back()) subset.push_back(parsed.names[i]);
    }
    check(subset, parsed.formula.holds(have));
  }
}

std::vector<Scalars> matrix_of(const SpanProgram& program) {
  std::vector<Scalars> rows(program.rows().size());
  for (u64 j = 0; j < program.columns(); ++j) {
    Scalars unit(program.columns(), 0);
    unit[j] = 1;
    const Scalars column = program.times<Fr>(unit);
    for (u64 i = 0; i < rows.size(); ++i) rows[i].push_back(column.at(i));
  }
  return rows;
}

u64 rank_of(std::vector<Scalars> rows) {
  u64 rank = 0;
  for (u64 i = 0; i < rows.size(); ++i) {
    const u64 pivot = std::ranges::find_if_not(rows[i], &Fr::isZero) - rows[i].begin();
    if (pivot == rows[i].size()) continue;
    ++rank;
    for (u64 below = i + 1; below < rows.size(); ++below) {
      const Fr factor = rows[below][pivot] / rows[i][pivot];
      for (u64 j = 0; j < rows[i].size(); ++j) rows[below][j] -= factor * rows[i][j];
    }
  }
  return rank;
}

TEST_P(Abe, ExactlyTheSatisfyingRowsSpanTheTarget) {
  EXPECT_EQ(matrix_of(SpanProgram("A and (B or C and D)")),
            (std::vector<Scalars>{{1, 1, 0}, {0, -1, 0}, {0, -1, 1}, {0, 0, -1}}));
  for (const char* text : policies) {
    const SpanProgram program(text);
    const auto matrix = matrix_of(program);
    Scalars target_row(program.columns(), 0);
    target_row[0] = 1;
    for_each_subset(text, [&](const Attributes& subset, bool holds) {
      std::vector<Scalars> rows;
      for (u64 i = 0; i < matrix.size(); ++i)
        if (std::ranges::count(subset, program.names()[program.rows()[i].attribute]) > 0) rows.push_back(matrix[i]);
      const u64 rank = rank_of(rows);
      rows.push_back(target_row);
      EXPECT_EQ(rank_of(rows) == rank, holds);
      EXPECT_EQ(program.reconstruction(subset).has_value(), holds);
    });
  }
  EXPECT_EQ(SpanProgram("(a and b and c) or d").reconstruction(Attributes{"a", "b", "c", "d"})->size(), 1U);
  EXPECT_REFUSAL(BadInput, SpanProgram("a and not b"), "'not'");
}

TEST_P(Abe, BothSchemesOpenForExactlyTheSatisfyingSets) {
  for (const char* text : policies) {
    const SpanProgram program(text);
    const Fame fame(GetParam(), program.max_uses());
    const Gpsw gpsw(GetParam(), program.names());
    const auto fame_keys = fame.setup(coins(1));
    const auto gpsw_keys = gpsw.setup(coins(1));
    const auto ct = fame.encrypt(fame_keys.mpk, fame.hashed(text), payload, coins(2));
    EXPECT_EQ(fame.encrypt(fame_keys.mpk, fame.hashed_for_one_use(text), payload, coins(2)).ct, ct.ct);
    const auto key = gpsw.keygen(gpsw_keys.msk, text, coins(2));
    auto prepared = key;
    gpsw.prepare(prepared);
    for_each_subset(text, [&](const Attributes& subset, bool holds) {
      const auto expected = holds ? std::optional(payload) : std::nullopt;
      EXPECT_EQ(fame.decrypt(fame.keygen(fame_keys.msk, subset, coins(3)), ct), expected);
      const auto for_subset = gpsw.encrypt(gpsw_keys.mpk, subset, payload, coins(3));
      EXPECT_EQ(gpsw.decrypt(key, for_subset), expected);
      EXPECT_EQ(gpsw.decrypt(prepared, for_subset), expected);
    });
  }
}

TEST_P(Abe, FameRefusesPooledRelabelledAndForeignKeys) {
  const Fame fame(GetParam(), 1);
  const auto [mpk, msk] = fame.setup(coins(1));
  const auto ct = fame.encrypt(mpk, fame.hashed("a and b"), payload, coins(2));
  auto pooled = fame.keygen(msk, {"a"}, coins(3));
  const auto second = fame.keygen(msk, {"b"}, coins(4));
  pooled.attributes.emplace_back("b");
  pooled.sk.push_back(second.sk[0]);
  EXPECT_THROW(fame.decrypt(pooled, ct), DecryptionFailed);
  auto relabelled = fame.keygen(msk, {"a", "c"}, coins(3));
  relabelled.attributes[1] = "b";
  EXPECT_THROW(fame.decrypt(relabelled, ct), DecryptionFailed);
  EXPECT_THROW(fame.decrypt(fame.keygen(fame.setup(coins(5)).msk, {"a", "b"}, coins(3)), ct), DecryptionFailed);
  expect_damage_to_be_refused(fame, ct);
  expect_damage_to_be_refused(fame, second);
}

// If a name hashed as the first column, K' less its component would open every ciphertext.
TEST_P(Abe, NoNameHashesAsAColumnOfFame) {
  const Fame fame(GetParam(), 1);
  const auto [mpk, msk] = fame.setup(coins(1));
  const auto ct = fame.encrypt(mpk, fame.hashed("a"), payload, coins(2));
  for (const char* name : {"", "0", "1", "0 0", "00", "000"}) {
    const auto key = fame.keygen(msk, {name}, coins(3));
    std::vector<G1> difference;
    for (u64 t = 0; t < 3; ++t) difference.push_back(key.sk_prime[t] - key.sk[0][t]);
    const Prg replayed = coins(2);
    WordStream replay(replayed, 0);
    const Scalars s = random_scalars(replay, 2);
    const GT secret = mpk.T[0].times(s[0]) * mpk.T[1].times(s[1]);
    ASSERT_EQ(pair(curve.g1.times_each(msk.d), ct.ct_0), secret);
    EXPECT_NE(pair(difference, ct.ct_0), secret) << name;
  }
}

TEST_P(Abe, FameGivesEachUseOfAnAttributeItsOwnCopy) {
  EXPECT_REFUSAL(BadInput, Fame(GetParam(), 1).hashed("(a and b) or (c and b)"), "more than max_uses=1");
  const Fame fame(GetParam(), 2);
  const auto [mpk, msk] = fame.setup(coins(1));
  const auto ct = fame.encrypt(mpk, fame.hashed("b or b"), payload, coins(2));
  EXPECT_NE(ct.ct[0][0], ct.ct[1][0]);  // with plain reuse the two rows would be equal
  EXPECT_EQ(fame.keygen(msk, {"b"}, coins(3)).sk.size(), 2U);
}

TEST_P(Abe, GpswRefusesPooledRowsAndStrangers) {
  const Gpsw gpsw(GetParam(), {"a", "b", "c", "d"});
  const auto [mpk, msk] = gpsw.setup(coins(1));
  const auto ct = gpsw.encrypt(mpk, {"a", "d"}, payload, coins(2));
  const auto first = gpsw.keygen(msk, "a and b", coins(3));
  const auto second = gpsw.keygen(msk, "c and d", coins(4));
  EXPECT_THROW(gpsw.decrypt({{}, "a and d", {first.D[0], second.D[1]}}, ct), DecryptionFailed);
  EXPECT_THROW(gpsw.decrypt({{}, "a", {first.D[0]}}, ct), DecryptionFailed);
  EXPECT_THROW(gpsw.decrypt(gpsw.keygen(gpsw.setup(coins(5)).msk, "a", coins(3)), ct), DecryptionFailed);
  EXPECT_EQ(gpsw.decrypt(gpsw.keygen(msk, "b or c", coins(3)), ct), std::nullopt);
  EXPECT_REFUSAL(BadInput, gpsw.keygen(msk, "a or e", coins(3)), "outside the universe");
  EXPECT_REFUSAL(BadInput, gpsw.encrypt(mpk, {"e"}, payload, coins(3)), "outside the universe");
  expect_damage_to_be_refused(gpsw, ct);
  expect_damage_to_be_refused(gpsw, first);
}

TEST_P(Abe, AGpswKeyHasLinesOnlyWhereTheyRepayAndIsStoredWithoutThem) {
  const lanes::Choice choice(lanes::Arithmetic::emulated);
  const Gpsw gpsw(GetParam(), {"a", "b", "c", "d", "e"});
  const auto [mpk, msk] = gpsw.setup(coins(1));
  for (const auto& [policy, repays] :
       {std::pair{"a or b or c or d or e", false}, {"a and a", false}, {"a and a and b", true}}) {
    auto key = gpsw.keygen(msk, policy, coins(2));
    const Archive cold = archived(gpsw, key);
    EXPECT_EQ(gpsw.prepare(key) > 0, repays) << policy;
    EXPECT_EQ(archived(gpsw, key).written(), cold.written());
    const auto ct = gpsw.encrypt(mpk, {"a", "b"}, payload, coins(3));
    EXPECT_EQ(gpsw.decrypt(key, ct), payload);
    const Archive other = archived(gpsw, gpsw.keygen(msk, "b", coins(4)));
    Archive reader(other.written());
    gpsw.visit(reader, key);
    EXPECT_EQ(gpsw.decrypt(key, ct), payload) << "a key was read over one for " << policy;
  }
}

TEST_P(Abe, AnyChangeToACiphertextIsNoticed) {
  const Fame fame(GetParam(), 1);
  const auto [mpk, msk] = fame.setup(coins(1));
  const auto key = fame.keygen(msk, {"a"}, coins(3));
  EXPECT_EQ(fame.decrypt(key, fame.encrypt(mpk, fame.hashed("a"), {}, coins(2))), Bytes());
  const auto ct = fame.encrypt(mpk, fame.hashed("a or b"), payload, coins(2));
  std::vector changed(4, ct);
  changed[0].sealed[0] ^= 1;
  changed[1].sealed.pop_back();
  changed[2].policy = "a or c";
  changed[3].ct[1][2] = curve.g1.value();  // of a row that this key does not use
  for (const auto& each : changed) EXPECT_THROW(fame.decrypt(key, each), DecryptionFailed);

  const Gpsw gpsw(GetParam(), {"a", "b", "c"});
  const auto keys = gpsw.setup(coins(1));
  auto other = gpsw.encrypt(keys.mpk, {"a", "b"}, payload, coins(2));
  other.attributes[1] = "c";
  EXPECT_THROW(gpsw.decrypt(gpsw.keygen(keys.msk, "a", coins(3)), other), DecryptionFailed);
}

}  // namespace
}  // namespace cryptosweep::testing
