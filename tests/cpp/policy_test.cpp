#include "kernels/policy/policy.hpp"

#include <bit>

#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace policy;

/// A 1 for each assignment that satisfies it, counting up with the first attribute as the lowest bit.
std::string truth_table(const Formula& formula, u64 attributes) {
  std::string table;
  for (u64 bits = 0; bits < u64{1} << attributes; ++bits) {
    std::vector<bool> have;
    for (u64 i = 0; i < attributes; ++i) have.push_back((bits >> i & 1) != 0);
    table += formula.holds(have) ? '1' : '0';
  }
  return table;
}

std::string truth_table(std::string_view text) {
  const Policy policy = parse(text);
  return truth_table(policy.formula, policy.names.size());
}

std::string threshold(u64 needed, u64 count) {
  std::string text = concat(needed, " of (x0");
  for (u64 i = 1; i < count; ++i) text += concat(", x", i);
  return text + ")";
}

TEST(Policy, NotBindsTighterThanAndAndThatThanOr) {
  EXPECT_EQ(truth_table("a or b and c"), "01010111");
  EXPECT_EQ(truth_table("(a or b) and c"), "00000111");
  EXPECT_EQ(truth_table("not a and b"), "0010");
  EXPECT_EQ(truth_table("not (a and b)"), "1110");
  EXPECT_EQ(truth_table("not not a"), "01");
}

TEST(Policy, OperatorsTakeAnyCaseAndNamesKeepTheirs) {
  EXPECT_EQ(truth_table("a OR b And NOT c"), truth_table("a or b and not c"));
  EXPECT_EQ(parse("(DOCTOR or doctor)\tAND JHU_Staff and android or 2fa or DOCTOR").names,
            (std::vector<std::string>{"DOCTOR", "doctor", "JHU_Staff", "android", "2fa"}));
  EXPECT_EQ(parse_names(" a,b  c "), (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_TRUE(parse_names("").empty());
}

TEST(Policy, AThresholdAndItsExpansionCount) {
  for (u64 count = 1; count <= 7; ++count)
    for (u64 needed = 1; needed <= count; ++needed) {
      std::string expected;
      for (u64 bits = 0; bits < u64{1} << count; ++bits) expected += u64(std::popcount(bits)) >= needed ? '1' : '0';
      const Formula formula = parse(threshold(needed, count)).formula;
      EXPECT_EQ(truth_table(formula, count), expected);
      EXPECT_EQ(truth_table(without_thresholds(formula), count), expected);
    }
  EXPECT_EQ(truth_table("2 OF (a and b, not b, 1 of (c))"), "00001101");
}

TEST(Policy, SignsMeanWhatTheWordsDo) {
  for (const char* text : {"a && (b || !c)", "a&(b|~c)", "a AND [b || not c]", "a&&{b or!c}"})
    EXPECT_EQ(truth_table(text), "01010001") << text;
  for (const char* text : {"a || b && c", "a | b & c", "a or b && c", "a || b & c", "1 of (a || a, b and c)"})
    EXPECT_EQ(truth_table(text), "01010111") << text;
  for (const char* text : {"a || b and c", "a and b | c", "a && b | c", "d or (a and b || c)"})
    EXPECT_REFUSAL(BadInput, parse(text), "add brackets") << text;
  EXPECT_EQ(truth_table(parse_formula("a | b and c").formula, 3), "01010111");
  EXPECT_EQ(truth_table(parse_formula("a || b && c").formula, 3), "01010111");
  EXPECT_THROW(parse_formula("a >= 3"), BadInput);
}

TEST(Policy, QuotesMakeANameOfAnything) {
  EXPECT_EQ(parse(R"("Head Nurse" and 'R&D (north)' or "and" or "a" or a or O'Brien or "2of3")").names,
            (std::vector<std::string>{"Head Nurse", "R&D (north)", "and", "a", "O'Brien", "2of3"}));
  EXPECT_REFUSAL(BadInput, parse("Head Nurse and a"), "put quotes around");
  EXPECT_REFUSAL(BadInput, parse("a and \"Head Nurse"), "close the quote");
  for (const char* text : {R"("")", R"('a"b')", "\"a\nb\""}) EXPECT_THROW(parse(text), BadInput) << text;
}

TEST(Policy, APostfixThresholdIsTheInfixOne) {
  for (u64 count = 1; count <= 5; ++count)
    for (u64 needed = 1; needed <= count; ++needed) {
      std::string text;
      for (u64 i = 0; i < count; ++i) text += concat("x", i, " ");
      EXPECT_EQ(truth_table(concat(text, needed, "of", count)), truth_table(threshold(needed, count)));
    }
  EXPECT_EQ(truth_table("a b c 2of3 d 1OF2"), truth_table("2 of (a, b, c) or d"));
  EXPECT_EQ(truth_table("a and !(b c 1of2)"), truth_table("a and not (b or c)"));
  for (const char* text : {"a b 2of3", "a b c 1of2", "a b 3of2", "a b 0of2", "a b 1of2 c", "not a b 1of2"})
    EXPECT_THROW(parse(text), BadInput) << text;
}

TEST(Policy, WhatLooksLikeAKeywordOrANumberIsANameWhereItStandsAlone) {
  EXPECT_EQ(parse("2of3 and in and between and 2027-13-45 and 5 and xor and a∧b and “c”").names,
            (std::vector<std::string>{"2of3", "in", "between", "2027-13-45", "5", "xor", "a∧b", "“c”"}));
}

std::string bracketed(u64 names, bool leans_left, const std::function<const char*(u64)>& gate) {
  std::string text = leans_left ? std::string(names - 1, '(') + "x0" : "";
  for (u64 i = 1; i < names; ++i) text += leans_left ? concat(gate(i), "(x", i, "))") : concat("(x", i - 1, gate(i));
  return leans_left ? text : concat(text, "x", names - 1, std::string(names - 1, ')'));
}

TEST(Policy, BracketsMayBeAsDeepAsProgramsPrintThem) {
  for (const bool leans_left : {true, false}) {
    for (const u64 names : {u64{300}, max_leaves})
      for (const bool is_and : {true, false}) {
        const Formula formula =
            parse(bracketed(names, leans_left, [&](u64) { return is_and ? " and " : " or "; })).formula;
        EXPECT_EQ(formula.children.size(), names);
        EXPECT_EQ(formula.needed, is_and ? names : 1);
      }
    const auto alternating = [](u64 i) { return i % 2 == 0 ? " and " : " or "; };
    const Formula formula = parse(bracketed(1000, leans_left, alternating)).formula;
    for (u64 seed = 0; seed < 20; ++seed) {
      const std::vector<u64> bits = coins(seed).uniform(0, 1000, 2);
      const std::vector<bool> have(bits.begin(), bits.end());
      bool expected = leans_left ? have.front() : have.back();
      for (u64 step = 1; step < 1000; ++step) {
        const u64 i = leans_left ? step : 1000 - step;
        const bool other = have[leans_left ? i : i - 1];
        expected = i % 2 == 0 ? expected && other : expected || other;
      }
      EXPECT_EQ(formula.holds(have), expected) << seed;
    }
    EXPECT_REFUSAL(BadInput, parse(bracketed(2000, leans_left, alternating)), "deeper than 1024");
  }
}

// A stored key or ciphertext holds its policy's text, and its shares follow the formula's shape.
TEST(Policy, BracketsUpTo200DeepKeepTheirShape) {
  const Formula formula = parse(bracketed(201, false, [](u64) { return " and "; })).formula;
  u64 depth = 0;
  for (const Formula* node = &formula; !node->children.empty(); node = &node->children.at(1)) ++depth;
  EXPECT_EQ(depth, 200U);
}

TEST(Policy, MalformedTextIsRefused) {
  for (const char* text : {"", "a b", "a and", "and a", "(a or b", "a or b)", "()", "a &&& b", "a, b", "not", "2 of a",
                           "2 of (a)", "0 of (a, b)", "2 of (a, b,)", "99999999999999999999999 of (a, b)", "a or $(b)"})
    EXPECT_THROW(parse(text), BadInput) << text;
}

TEST(Policy, WhatPassesALimitIsRefused) {
  EXPECT_THROW(parse(std::string(100'000, '(')), BadInput);
  std::string negations;
  for (u64 i = 0; i < 100'000; ++i) negations += "not ";
  EXPECT_THROW(parse(negations + "a"), BadInput);
  EXPECT_EQ(parse(threshold(1, max_leaves)).formula.leaves(), max_leaves);
  EXPECT_REFUSAL(BadInput, parse(threshold(1, max_leaves + 1)), "4096");
  EXPECT_REFUSAL(BadInput, without_thresholds(parse(threshold(500, 1000)).formula), "4096");
}

}  // namespace
}  // namespace cryptosweep::testing
