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

TEST(Policy, MalformedTextIsRefused) {
  for (const char* text : {"", "a b", "a and", "and a", "(a or b", "a or b)", "()", "a & b", "a, b", "not", "2 of a",
                           "2 of (a)", "0 of (a, b)", "2 of (a, b,)", "99999999999999999999999 of (a, b)", "a or $(b)"})
    EXPECT_THROW(parse(text), BadInput) << text;
}

TEST(Policy, WhatPassesALimitIsRefused) {
  EXPECT_THROW(parse(std::string(100'000, '(')), BadInput);
  std::string negations;
  for (u64 i = 0; i < 100'000; ++i) negations += "not ";
  EXPECT_THROW(parse(negations + "a"), BadInput);
  EXPECT_EQ(parse(threshold(1, most_leaves)).formula.leaves(), most_leaves);
  EXPECT_REFUSAL(BadInput, parse(threshold(1, most_leaves + 1)), "4096");
  EXPECT_REFUSAL(BadInput, without_thresholds(parse(threshold(500, 1000)).formula), "4096");
}

}  // namespace
}  // namespace cryptosweep::testing
