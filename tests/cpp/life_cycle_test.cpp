#include "drivers/harness/life_cycle.hpp"

#include <set>
#include <thread>

#include "drivers/classes/inner_products.hpp"
#include "drivers/classes/puncturable_kem.hpp"
#include "drivers/classes/quadratic_forms.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace harness;
using namespace std::string_literals;
using Values = std::map<std::string, Value>;

Result run(const Request& request) { return Run::execute(request, World()); }

/// Hides nothing. With `loses_sign`, its stored form does not give back what was stored.
struct Clear {
  struct SecretKey : NotStored {};
  struct FunctionKey : NotStored {
    vectors::Vector y;
  };
  struct Ciphertext {
    static constexpr std::string_view kind = "clear.ct";
    vectors::Vector x;
  };

  SecretKey setup(const Prg&) const { return {}; }
  FunctionKey keygen(const SecretKey&, const vectors::Vector& y) const { return {{}, y}; }
  Ciphertext encrypt(const SecretKey&, const vectors::Vector& x, const Prg&) const { return {x}; }
  i128 decrypt(const FunctionKey& key, const Ciphertext& ct) const { return inner_product(ct.x, key.y); }

  std::string label() const { return "clear"; }
  void visit(Archive& archive, Ciphertext& ct) const {
    domain.visit(archive, ct.x);
    if (loses_sign && archive.is_reading()) ct.x[0] = std::abs(ct.x[0]);
  }

  vectors::Domain domain;
  bool loses_sign;
};

struct WithoutDecrypt : Clear {
  void decrypt() const {}
};
struct WithoutStoredForm : Clear {
  void visit() const {}
};
static_assert(SchemeFor<Clear, InnerProducts>);
static_assert(!SchemeFor<Clear, QuadraticForms>);
static_assert(!SchemeFor<WithoutDecrypt, InnerProducts>);
static_assert(!SchemeFor<WithoutStoredForm, InnerProducts>);

const Registration clear({.name = "clear",
                          .summary = "",
                          .parameters = InnerProducts::parameters() + std::vector{boolean("loses_sign", false, "")},
                          .metrics = metrics_of<Clear>(),
                          .run = [](Run& run) {
                            const InnerProducts products(run.params());
                            measure_scheme(run, products, [&](const Prg&) {
                              return Clear{products.shape.x, run.params().flag("loses_sign")};
                            });
                          }});

TEST(LifeCycle, DecryptsWhatIsReadBackFromTheBytes) {
  Values params{{"length", 2}, {"x", "-3,2"s}, {"y", "1,1"s}};
  EXPECT_EQ(run({"clear", params}).output, Value("-1"));
  params["loses_sign"] = true;
  const Result result = run({"clear", params});
  EXPECT_EQ(result.status, "wrong");
  EXPECT_TRUE(result.metrics.empty());
}

/// The size of its ciphertext depends on its coins, as that of a Paillier key depends on the modulus.
struct OfRandomSize : Clear {
  void prepare() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }
  void visit(Archive& archive, Ciphertext& ct) const {
    Clear::visit(archive, ct);
    archive.constant(std::vector<u8>(padding));
  }

  u64 padding;
};

const Registration of_random_size({.name = "of-random-size",
                                   .summary = "",
                                   .parameters = InnerProducts::parameters() + std::vector{boolean("tables", true, "")},
                                   .metrics = metrics_of<OfRandomSize>(),
                                   .run = [](Run& run) {
                                     const InnerProducts products(run.params());
                                     const auto make = [&](const Prg& coins) {
                                       return OfRandomSize{{products.shape.x, false}, coins.block(0).lo % 1000};
                                     };
                                     measure_scheme(run, products, make,
                                                    run.params().flag("tables") ? Tables::shared : Tables::none);
                                   }});

TEST(LifeCycle, TheFirstRepeatsSchemeServesAllRepeats) {
  const Result shared = run({"of-random-size"});
  ASSERT_EQ(shared.status, "ok") << shared.reason;
  EXPECT_EQ(shared.metrics.at("precompute").samples.size(), 1U);
  EXPECT_EQ(shared.metrics.at("paramgen").samples.size(), 5U);

  const Result without = run({"of-random-size", {{"tables", false}}});
  ASSERT_EQ(without.status, "ok") << without.reason;
  EXPECT_EQ(without.digests, shared.digests);

  Request to_a_precision{"of-random-size", {{"precision", 0.5}}};
  to_a_precision.seconds = 2;
  const Result precise = run(to_a_precision);
  ASSERT_EQ(precise.status, "ok") << precise.reason;
  EXPECT_GT(precise.metrics.at("precompute").samples.size(), 1U);
}

/// Its prepared key is for the zero vector, so a result tells which key decrypted.
struct SpoiledByTables : Clear {
  u64 prepare(FunctionKey& key) const {
    std::ranges::fill(key.y, 0);
    return 77;
  }
};

const Registration spoiled_by_tables({
    .name = "spoiled-by-tables",
    .summary = "",
    .parameters = InnerProducts::parameters() + std::vector{boolean("tables", true, "")},
    .metrics = metrics_of<SpoiledByTables>(),
    .run =
        [](Run& run) {
          const InnerProducts products(run.params());
          const auto make = [&](const Prg&) { return SpoiledByTables{{products.shape.x, false}}; };
          measure_scheme(run, products, make, run.params().flag("tables") ? Tables::shared : Tables::none);
        },
});

TEST(LifeCycle, DecryptsWithAPreparedKeyOnlyWithTablesAndRecordsTheirCost) {
  Values params{{"length", 2}, {"x", "3,2"s}, {"y", "1,1"s}};
  EXPECT_EQ(run({"spoiled-by-tables", params}).status, "wrong");
  params["tables"] = false;
  const Result cold = run({"spoiled-by-tables", params});
  ASSERT_EQ(cold.status, "ok") << cold.reason;
  EXPECT_FALSE(cold.metrics.contains("function_key_tables") || cold.metrics.contains("function_key_memory"));

  const Result warm = run({"spoiled-by-tables", {{"length", 2}, {"x", "3,2"s}, {"y", "0,0"s}}});
  ASSERT_EQ(warm.status, "ok") << warm.reason;
  EXPECT_EQ(warm.metrics.at("function_key_tables").samples.size(), 5U);
  EXPECT_EQ(warm.metrics.at("function_key_memory").value, Value(77));
}

TEST(LifeCycle, SamplingToAPrecisionDoesNotOverfillAKey) {
  Request request{"tls13-bfe", {{"punctures", 8}, {"precision", 0.001}}};
  request.scratch = std::filesystem::temp_directory_path();
  request.seconds = 600;
  const Result result = run(request);
  ASSERT_EQ(result.status, "ok") << result.reason;
  EXPECT_EQ(result.metrics.at("encrypt").samples.size(), 8U);
}

/// Its key has one slot, which opens every ciphertext and which it forgets to erase.
struct Forgetful {
  struct SecretKey : Streamed {};
  struct Ciphertext : Streamed {};

  SecretKey setup(const Prg&) const { return {}; }
  void open(auto&) const {}
  Encapsulated<Ciphertext> encapsulate(NoKey, const Prg&) const {
    const Ciphertext ct{{std::make_shared<Storage>()}};
    Envelope{"empty", 0, 0, {}}.write(*ct.bytes);
    return {ct, {}};
  }
  std::optional<SharedKey> decapsulate(const auto&, const Ciphertext&) const { return SharedKey{}; }
  Tag tag_of(NoKey, const Ciphertext&) const { return Tag(20); }
  std::vector<u64> slots_of(NoKey, const Tag&) const { return {0}; }
  void puncture(auto&, const Tag&) const {}
  Work restorer(auto&, const Tag&) const {
    return [] {};
  }
};

const Registration forgetful(
    {.name = "forgetful", .summary = "", .metrics = kem_metrics_of<Forgetful>(), .run = [](Run& run) {
       measure_kem(run, 1, [](const Prg&) { return Forgetful(); }, Tables::none);
     }});

TEST(LifeCycle, APuncturedKeyThatStillOpensIsWrong) {
  const Result result = run({"forgetful"});
  EXPECT_EQ(result.status, "wrong");
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "in the clear it is refused", result.reason);
}

/// It erases its one slot, and notes each tag that found the slot still there.
struct Erasing : Forgetful {
  std::optional<SharedKey> decapsulate(const auto&, const Ciphertext&) const {
    return is_erased ? std::nullopt : std::optional(SharedKey{});
  }
  void puncture(auto&, const Tag& tag) const {
    if (!std::exchange(is_erased, true)) erasing_tags.insert(tag);
  }
  Work restorer(auto&, const Tag&) const {
    return [this, was = is_erased] { is_erased = was; };
  }

  mutable bool is_erased = false;
  static inline std::set<Tag> erasing_tags;
};

const Registration erasing(
    {.name = "erasing", .summary = "", .metrics = kem_metrics_of<Erasing>(), .run = [](Run& run) {
       measure_kem(run, 1, [](const Prg&) { return Erasing(); }, Tables::none);
     }});

TEST(LifeCycle, ASampleOfPunctureHasSeveralTagsThatEachFindTheirSlots) {
  const Result result = run({"erasing", {{"repeats", 1}}});
  ASSERT_EQ(result.status, "ok") << result.reason;
  EXPECT_EQ(result.metrics.at("puncture").samples.size(), 1U);
  EXPECT_TRUE(Erasing::erasing_tags.contains(Tag(20)));  // the ciphertext's own, which comes last
  EXPECT_GT(Erasing::erasing_tags.size(), 2U);
}

TEST(LifeCycle, TimingPuncturesErasesNoSlotOfARealKey) {
  // Each of the 1024 tags has 10 of this key's 231 slots, so a decryption would fail if their erasures stayed.
  for (const char* key_store : {"memory", "file"}) {
    const Result result =
        run({"bfe", {{"punctures", 16}, {"operations", 3}, {"repeats", 1}, {"key_store", std::string(key_store)}}});
    ASSERT_EQ(result.status, "ok") << result.reason;
    EXPECT_EQ(result.metrics.at("puncture").samples.size(), 3U);
  }
}

TEST(LifeCycle, TheManualsExamplesRun) {
  const Result products = run({"padded-products", {{"length", 3}, {"x", "1,2,-3"s}, {"y", "4,5,6"s}}});
  EXPECT_EQ(products.output, Value("-4"));
  EXPECT_EQ(products.status, "ok") << products.reason;
  const Result pad = run({"pad"});
  EXPECT_EQ(pad.status, "ok") << pad.reason;
  EXPECT_EQ(pad.metrics.at("encrypt").samples.size(), 5U);
}

struct Case {
  std::string experiment;
  Values params;
  bool is_streamed;
};

class EveryFamily : public ::testing::TestWithParam<Case> {};

TEST_P(EveryFamily, HasTotalsOfTheSameWorkAndSaysWhatAStepIncludes) {
  Request request{GetParam().experiment, GetParam().params};
  request.params["repeats"] = 2;
  const Result result = run(request);
  ASSERT_EQ(result.status, "ok") << result.reason;
  const auto& metrics = result.metrics;
  const bool is_streamed = GetParam().is_streamed;
  const std::string decrypt = metrics.contains("eval") ? "eval" : "decrypt";
  for (const auto& [step, total, part, word] :
       {std::tuple("encrypt"s, "encrypt_total", "store", "storing"), {decrypt, "decrypt_total", "load", "loading"}}) {
    EXPECT_EQ(metrics.contains(part), !is_streamed);
    EXPECT_EQ(metrics.at(step).includes, is_streamed ? std::vector<std::string>{word} : std::vector<std::string>{});
    for (u64 i = 0; i < 2; ++i)
      EXPECT_DOUBLE_EQ(metrics.at(total).samples.at(i),
                       metrics.at(step).samples.at(i) + (is_streamed ? 0 : metrics.at(part).samples.at(i)));
  }
  EXPECT_GE(metrics.at("setup_total").samples.at(1), metrics.at("setup").samples.at(1));

  for (const auto& [whole, part] : {std::pair("keygen", "eval_pk"), {"decrypt", "eval_ct"}})
    if (metrics.contains(part)) {
      EXPECT_GT(metrics.at(whole).samples.at(0), metrics.at(part).samples.at(0));
    }
  if (metrics.contains("encrypt_client")) {
    EXPECT_GE(metrics.at("encrypt").samples.at(0), 3 * metrics.at("encrypt_client").samples.at(0));
  }
}

INSTANTIATE_TEST_SUITE_P(
    LifeCycle, EveryFamily,
    ::testing::Values(Case{"ss", {{"length", 1}}, true},
                      Case{"kpabe", {{"attributes", 2}, {"n", 128}, {"gadget_base", 64}}, true},
                      Case{"ipfe-ddh-ec", {{"length", 2}, {"tables", false}}, false},
                      Case{"dmcfe", {{"length", 3}, {"bound", 5}, {"tables", false}}, false},
                      Case{"fame", {{"attributes", 2}, {"tables", false}}, false},
                      Case{"bfe", {{"punctures", 4}, {"operations", 1}, {"tables", false}, {"trials", 0}}, true},
                      Case{"ore", {{"lambda", 20}, {"domain", 4}, {"base", 2}}, true},
                      Case{"ore-basic", {{"domain", 50}}, true}));

}  // namespace
}  // namespace cryptosweep::testing
