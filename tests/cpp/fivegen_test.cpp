#include "drivers/fivegen/schemes/basic_ore.hpp"
#include "drivers/fivegen/schemes/mife.hpp"
#include "drivers/fivegen/schemes/obfuscator.hpp"
#include "drivers/fivegen/schemes/reachable_outputs.hpp"
#include "drivers/fivegen/schemes/zimmerman.hpp"
#include "tests/cpp/fivegen_support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace fivegen;

std::vector<bool> bits_of(u64 number, u64 count) {
  std::vector<bool> bits;
  for (u64 i = 0; i < count; ++i) bits.push_back((number >> i & 1) == 1);
  return bits;
}

std::string order_of(u64 x, u64 y) { return x < y ? "<" : x == y ? "=" : ">"; }

TEST(Programs, ComparisonsHaveThePapersEncodings) {
  for (u64 d = 2; d <= 12; ++d)
    for (u64 digits = 2; digits <= 7; ++digits) {
      EXPECT_EQ(comparison(d, digits, Variant::dc).encodings(),
                d * d * (digits - 1) + (d + 1) * (4 * (digits + 1) - 6));
      EXPECT_EQ(comparison(d, digits, Variant::mc).encodings(), 3 * (2 * digits - 2) * (d + 2) + 4 * d);
    }
  const Mife dnf(three_dnf(4, 8));
  EXPECT_EQ(dnf.requirements().kappa, 17U);
  EXPECT_EQ(dnf.encodings_of({true, false, false}), 89U);
  EXPECT_EQ(dnf.encodings_of({false, true, false}), 191U);
  EXPECT_EQ(dnf.encodings_of({false, false, true}), 95U);
  EXPECT_EQ(Mife(comparison(4, 20, Variant::dc)).requirements().top.size(), 1541U);
  EXPECT_EQ(Obfuscator(point_function(6, std::vector<u64>(16, 3))).encodings(), 360U);
}

TEST(Programs, ASurveyCountsTheInputsOfEachOutput) {
  const Program program = comparison(3, 2, Variant::dc).with_separate_reads();
  std::map<std::string, u64> counts;
  for (const auto& [pattern, outcome] : reachable_outputs(program).outcomes) {
    EXPECT_EQ(program.evaluate(outcome.example), pattern);
    counts[program.outputs[column_of(pattern).value()]] = outcome.inputs.get_ui();
  }
  EXPECT_EQ(counts, (std::map<std::string, u64>{{"<", 36}, {"=", 9}, {">", 36}}));
  EXPECT_EQ(reachable_outputs(formula_program(policy::parse_formula("a and not a"))).outcomes.size(), 1U);
}

TEST(Programs, ASurveyThatCannotFinishSaysSoAndStillFindsARareAnswer) {
  std::string all = "x0";
  for (u64 i = 1; i < 300; ++i) all += concat(" and x", i);
  const ReachableOutputs found = reachable_outputs(formula_program(policy::parse_formula(all + " and " + all)));
  EXPECT_FALSE(found.is_complete);
  EXPECT_EQ(found.outcomes.size(), 2U);
}

TEST(Programs, FixedVariablesFoldAway) {
  for (const bool y : {false, true}) {
    const Program program = formula_program(policy::parse_formula("(y xor a) or (b and not y)"), {{0, y}});
    ASSERT_EQ(program.steps.size(), 2U);
    for (u64 x = 0; x < 4; ++x) {
      const std::array<u64, 3> bits{0, x % 2, x / 2};
      EXPECT_EQ(program.evaluate({bits[program.steps[0].position], bits[program.steps[1].position]})[0],
                y != (x % 2 == 1) || (x > 1 && !y));
    }
  }
}

class Schemes : public OnEachMap {};

/// A full ciphertext of each value, as the paper's users make them.
struct Encrypted {
  Encrypted(const Mife& scheme, const MapChoice& map, u64 values, u64 seed)
      : mife(scheme),
        key(mife.setup(map, ring::fastest_cpu_backend(), coins(seed))),
        public_key(public_key_of(*key.map)) {
    const u64 positions = mife.program().positions.size();
    for (u64 value = 0; value < values; ++value)
      mife.encrypt(key, mife.program().input_of(Integers(positions, value)), std::vector(positions, true),
                   coins(seed).derive("value", value), *all.emplace_back(std::make_unique<Storage>()));
  }

  std::string eval(const std::vector<Storage*>& chosen) const {
    return mife.program().outputs[mife.eval(*public_key, chosen)];
  }
  Storage* operator[](u64 value) const { return all[value].get(); }

  const Mife& mife;
  Mife::Key key;
  std::unique_ptr<PublicKey> public_key;
  std::vector<std::unique_ptr<Storage>> all;
};

TEST_P(Schemes, OreComparesAllPairs) {
  for (const Variant variant : {Variant::dc, Variant::mc})
    for (const auto& [base, digits, values] :
         std::vector<std::array<u64, 3>>{{2, 1, 2}, {2, 4, 16}, {3, 3, 27}, {5, 2, 25}}) {
      const Mife mife(comparison(base, digits, variant));
      const Encrypted ct(mife, toy(), values, base);
      for (u64 x = 0; x < values; ++x)
        for (u64 y = 0; y < values; ++y)
          ASSERT_EQ(ct.eval({ct[x], ct[y]}), order_of(x, y)) << x << " " << y << " base " << base;
    }
}

TEST_P(Schemes, AStoredSecretKeyEncryptsAsItsOriginalDoes) {
  const Mife mife(comparison(2, 2, Variant::dc));
  const Encrypted ct(mife, toy(), 2, 1);
  Storage stored;
  mife.store_key(toy(), ct.key, stored);
  Storage three;
  mife.encrypt(mife.load_key(toy(), Backend::portable, stored), mife.program().input_of(Integers(2, 3)), {true, true},
               coins(2), three);
  EXPECT_EQ(ct.eval({&three, ct[1]}), ">");
  EXPECT_REFUSAL(CorruptObject, Mife(comparison(2, 3, Variant::dc)).load_key(toy(), Backend::portable, stored),
                 "other parameters");
  for (u64 offset = stored.size() - sizeof(Block) - sizeof(Sha256Digest); offset < stored.size(); ++offset) {
    flip(stored, offset);
    EXPECT_THROW(mife.load_key(toy(), Backend::portable, stored), CorruptObject) << offset;
    flip(stored, offset);
  }
}

TEST_P(Schemes, OreIsRightOnManySeedsAndAtEighteenSteps) {
  const Mife brief(comparison(2, 2, Variant::dc));
  const Mife lengthy(comparison(4, 17, Variant::dc));
  for (u64 seed = 0; seed < 104; ++seed) {
    const Encrypted ct(seed < 100 ? brief : lengthy, toy(), 2, seed);
    for (u64 pair = 0; pair < 4; ++pair)
      ASSERT_EQ(ct.eval({ct[pair / 2], ct[pair % 2]}), order_of(pair / 2, pair % 2)) << seed;
  }
}

TEST_P(Schemes, ThreeDnfIsRightOnAllTriples) {
  for (const auto& [base, digits, values] : std::vector<std::array<u64, 3>>{{2, 3, 8}, {4, 2, 16}}) {
    const Mife mife(three_dnf(base, digits));
    const Encrypted ct(mife, toy(), values, 1);
    for (u64 x = 0; x < values; ++x)
      for (u64 y = 0; y < values; ++y)
        for (u64 z = 0; z < values; ++z) ASSERT_EQ(ct.eval({ct[x], ct[y], ct[z]}), (x & y & z) != 0 ? "1" : "0");
  }
}

TEST_P(Schemes, ASplicedCiphertextIsRejected) {
  const Mife mife(comparison(2, 4, Variant::dc));
  const Encrypted ct(mife, toy(), 3, 1);
  const std::vector<u8> own = contents(*ct[1]);
  const std::vector<u8> other = contents(*ct[2]);
  u64 offset = Envelope::read(*ct[1]).header_bytes;
  for (const u64 position : {0, 1})
    for (const u64 j : mife.program().steps_of(position)) {
      const u64 bytes = mife.program().steps[j].encodings() * ct.public_key->encoding_bytes();
      ct[1]->overwrite(offset, {&other[offset], bytes});
      EXPECT_THROW(ct.eval({ct[1], ct[1]}), DecryptionFailed) << "step " << j;
      ct[1]->overwrite(offset, {&own[offset], bytes});
      offset += bytes;
    }
  EXPECT_EQ(ct.eval({ct[1], ct[1]}), "=");
}

TEST_P(Schemes, ACiphertextOfAnotherKeyProgramOrPositionIsRejected) {
  const Mife mife(comparison(2, 2, Variant::dc));
  const Encrypted ct(mife, toy(), 1, 1);
  const Encrypted foreign(mife, toy(), 1, 2);
  EXPECT_REFUSAL(CorruptObject, ct.eval({ct[0], foreign[0]}), "another key");
  const std::vector twice{ct[0], ct[0]};
  EXPECT_REFUSAL(CorruptObject, Mife(comparison(3, 2, Variant::dc)).eval(*ct.public_key, twice), "another program");
  Storage left;
  mife.encrypt(ct.key, {1, 0, 1}, {true, false}, coins(9), left);
  EXPECT_EQ(ct.eval({&left, ct[0]}), ">");
  EXPECT_REFUSAL(DecryptionFailed, ct.eval({ct[0], &left}), "no component");
}

struct Obfuscated {
  Obfuscated(Program program, const MapChoice& map, u64 seed) : obfuscator(std::move(program)) {
    const auto key = setup(map, obfuscator.requirements(), ring::fastest_cpu_backend(), coins(seed));
    obfuscator.obfuscate(*key, coins(seed).derive("test"), stored);
    public_key = public_key_of(*key);
  }

  bool is_zero(const Program::Input& input) { return !obfuscator.eval(*public_key, stored, input)[0]; }

  Obfuscator obfuscator;
  Storage stored;
  std::unique_ptr<PublicKey> public_key;
};

TEST_P(Schemes, APointFunctionIsZeroOnlyAtItsSecret) {
  for (u64 secret = 0; secret < 27; ++secret) {
    const auto digits_of = [](u64 x) { return Program::Input{x / 9, x / 3 % 3, x % 3}; };
    Obfuscated point(point_function(3, digits_of(secret)), toy(), secret);
    for (u64 x = 0; x < 27; ++x) ASSERT_EQ(point.is_zero(digits_of(x)), x == secret) << secret;
  }
}

const std::vector<std::pair<std::string, std::function<bool(bool, bool, bool)>>> formulas{
    {"a and b and c", [](bool a, bool b, bool c) { return a && b && c; }},
    {"a or b xor not c & a", [](bool a, bool b, bool c) { return a || (b != (!c && a)); }},
    {"!((a ^ b) & (c | ~a)) ^ (b | c) & (a ^ c ^ b)",
     [](bool a, bool b, bool c) { return !(a != b && (c || !a)) != ((b || c) && ((a != c) != b)); }},
    {"2 of (a, b, c)", [](bool a, bool b, bool c) { return int{a} + int{b} + int{c} >= 2; }}};

TEST_P(Schemes, AFormulaIsRightOnAllInputs) {
  for (const auto& [text, function] : formulas) {
    const policy::Policy formula = policy::parse_formula(text);
    Obfuscated program(formula_program(formula), toy(), 1);
    for (u64 x = 0; x < 8; ++x) {
      Program::Input input;
      for (const Program::Step& step : program.obfuscator.program().steps) input.push_back(x >> step.position & 1);
      const std::vector<bool> bits = bits_of(x, 3);
      EXPECT_EQ(formula.formula.holds(bits), function(bits[0], bits[1], bits[2])) << text;
      EXPECT_EQ(program.is_zero(input), !function(bits[0], bits[1], bits[2])) << text << " at " << x;
    }
  }
}

TEST_P(Schemes, ReadsOfOneVariableMustAgree) {
  for (const u64 base : {2, 3}) {
    // Zero on every input, so that only the index sets can tell them apart.
    const Program::Step step{0, 1, 1, std::vector<std::string>(base), std::vector<Program::Matrix>(base)};
    Obfuscated program({{"x"}, {step, step, step}, {"never"}}, toy(), base);
    for (u64 x = 0; x < base * base * base; ++x) {
      const Program::Input reads{x % base, x / base % base, x / base / base};
      const bool agree = reads[0] == reads[1] && reads[1] == reads[2];
      if (is_dummy() && !agree)
        EXPECT_THROW(program.is_zero(reads), DecryptionFailed);
      else
        EXPECT_EQ(program.is_zero(reads), agree);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Schemes, all_maps, map_name);

class Circuits : public OnEachMap {};

TEST_P(Circuits, AreRightForAllInputsAndSecrets) {
  for (const auto& [text, function] : formulas) {
    const Zimmerman obfuscator(circuit_of(policy::parse_formula(text).formula, {false, true, false}));
    for (const u64 b : {0, 1}) {
      const auto key = key_for(obfuscator.requirements(), b);
      Storage stored;
      obfuscator.obfuscate(*key, {b}, coins(2), stored);
      for (u64 x = 0; x < 4; ++x)
        EXPECT_EQ(obfuscator.is_zero(*public_key_of(*key), stored, bits_of(x, 2)), !function(x % 2 == 1, b == 1, x > 1))
            << text;
    }
  }
}

TEST_P(Circuits, APointFunctionHasTwiceTheDegreeOfItsInputs) {
  const Zimmerman obfuscator(point_circuit(4));
  EXPECT_EQ(obfuscator.requirements().kappa, 9U);
  for (u64 secret = 0; secret < 16; ++secret) {
    const auto key = key_for(obfuscator.requirements(), secret);
    Storage stored;
    obfuscator.obfuscate(*key, point_secrets(bits_of(secret, 4)), coins(2), stored);
    for (u64 x = 0; x < 16; ++x)
      ASSERT_EQ(obfuscator.is_zero(*public_key_of(*key), stored, bits_of(x, 4)), x == secret);
  }
}

TEST_P(Circuits, TheCheckSlotStopsAnEvaluatorWhoSwapsTwoSecrets) {
  const Zimmerman obfuscator(point_circuit(2));
  const auto key = key_for(obfuscator.requirements(), 1);
  Storage stored;
  obfuscator.obfuscate(*key, point_secrets({true, true}), coins(2), stored);
  ASSERT_TRUE(obfuscator.is_zero(*public_key_of(*key), stored, {true, true}));
  // y_0 and y_1 have one value and one level.
  const u64 first = Envelope::read(stored).header_bytes + 16 * key->encoding_bytes();
  stored.overwrite(first + key->encoding_bytes(), {&contents(stored)[first], key->encoding_bytes()});
  EXPECT_FALSE(obfuscator.is_zero(*public_key_of(*key), stored, {true, true}));
}

INSTANTIATE_TEST_SUITE_P(TwoSlots, Circuits, ::testing::Values(MapKind::clt, MapKind::dummy), map_name);

TEST(BasicOre, AStoredKeyIsReadBackUnlessItsPermutationIsDamaged) {
  const BasicOre ore(37, 80, fastest_aes_backend());
  const BasicOre::Key key = ore.setup(coins(1));
  Storage stored;
  ore.store_key(key, stored);
  EXPECT_EQ(ore.load_key(stored).k, key.k);
  EXPECT_EQ(ore.load_key(stored).pi_inverse, key.pi_inverse);
  EXPECT_REFUSAL(CorruptObject, BasicOre(37, 64, fastest_aes_backend()).load_key(stored), "other parameters");
  flip(stored, stored.size() - sizeof(u32));
  EXPECT_REFUSAL(CorruptObject, ore.load_key(stored), "permutation is damaged");
}

TEST(BasicOre, ComparesAllPairsAndNothingUnderAnotherKey) {
  constexpr u64 domain = 37;
  const BasicOre ore(domain, 80, fastest_aes_backend());
  const BasicOre::Key key = ore.setup(coins(1));
  const BasicOre::Key other = ore.setup(coins(2));
  Storage left;
  Storage right;
  u64 right_by_luck = 0;
  for (u64 x = 0; x < domain; ++x)
    for (u64 y = 0; y < domain; ++y) {
      ore.encrypt(key, y, coins(3).derive("y", x * domain + y), right);
      ore.encrypt(key, x, coins(4), left);
      ASSERT_EQ(ore.is_less(left, right), x < y);
      ore.encrypt(other, x, coins(4), left);
      right_by_luck += ore.is_less(left, right) == (x < y) ? 1 : 0;
    }
  EXPECT_NEAR(static_cast<double>(right_by_luck) / (domain * domain), 0.5, 0.06);
}

}  // namespace
}  // namespace cryptosweep::testing
