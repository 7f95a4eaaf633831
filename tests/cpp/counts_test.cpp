#include "drivers/bfe/experiments/counts.hpp"

#include <gtest/gtest.h>

namespace cryptosweep::bfe {
namespace {

TEST(Counts, GiveTheThesisEstimatesFromItsOwnTimes) {
  const std::map<std::string, double> ms{{"g1_multiply", 0.466}, {"g2_multiply", 1.556}, {"g1_add", 0.002},
                                         {"g2_add", 0.006},      {"pairing", 6.758},     {"gt_multiply", 0.019}};
  const auto basic = lower_bounds({718882, 10}, 16, ms);
  EXPECT_NEAR(basic.at("bfe_keygen") / 60000, 18.64, 0.005);
  EXPECT_NEAR(basic.at("bfe_encrypt"), 77.37, 0.005);
  EXPECT_NEAR(basic.at("bfe_decrypt"), 84.12, 0.005);
  const auto timed = lower_bounds({1 << 18, 10}, 16, ms);
  EXPECT_NEAR(timed.at("tbbfe_puncture_interval_bloom") / 60000, 18.98, 0.005);
  EXPECT_NEAR(timed.at("tbbfe_puncture_interval_time"), 19.61, 0.02);  // the thesis keeps half a multiple
  EXPECT_NEAR(timed.at("tbbfe_encrypt"), 105.40, 0.005);
  EXPECT_NEAR(timed.at("tbbfe_decrypt"), 13.54, 0.006);
}

}  // namespace
}  // namespace cryptosweep::bfe
