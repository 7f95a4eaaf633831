#include "drivers/peers/common/ddh.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;
using bigint::Integer;
using bigint::Integers;

/// Of the entries of x, as in the default point of an inner-product scheme.
constexpr i64 entry_bound = 1000;

Bytes points_of(const PlainCurve& curve, const Integers& logarithms) {
  Bytes bytes;
  for (const Integer& k : logarithms)
    std::ranges::copy(curve.multiple(bigint::reduced(k, curve.order)), std::back_inserter(bytes));
  return bytes;
}

Bytes scalars_of(const PlainCurve& curve, const Integers& ks) {
  const bigint::ResidueCodec codec{curve.order};
  Bytes bytes(ks.size() * codec.bytes());
  for (u64 i = 0; i < ks.size(); ++i) codec.encode(ks[i], &bytes[i * codec.bytes()]);
  return bytes;
}

void measure_repeat(Run& run, const PlainCurve& curve, const Implementation& implementation, const Prg& coins) {
  const u64 length = run.params().integer("length");
  const auto time = [&](const char* metric, const std::vector<Bytes>& inputs, const Bytes& expected) {
    check_result(run, metric, timed_result(run, metric, implementation(metric, inputs), length), expected);
  };
  WordStream random(coins, 0);
  const Integers s = bigint::random_below(random, curve.order, length);
  const Integer r = bigint::random_below(random, curve.order);
  const Bytes h = points_of(curve, s);

  std::vector<i64> x;
  Integers encrypted;
  for (const u64 drawn : coins.uniform(1, length, 2 * entry_bound + 1)) {
    x.push_back(static_cast<i64>(drawn) - entry_bound);
    encrypted.emplace_back(r * s[encrypted.size()] + x.back());
  }
  const Bytes ciphertext = points_of(curve, encrypted);
  for (const char* metric : {"encrypt", "key_tables", "encrypt_with_tables"})
    time(metric, {h, scalars_of(curve, {r}), bytes_of_numbers<i64>(x)}, ciphertext);

  const Integers ks = bigint::random_below(random, curve.order, length);
  time("sum", {h, scalars_of(curve, ks)}, points_of(curve, {bigint::inner_product(s, ks)}));

  time("decode", {h}, h);
  Bytes damaged = h;
  std::ranges::copy(curve.no_point, &damaged[random.next() % length * curve.no_point.size()]);
  run.check(
      untimed_result(implementation("decode", {damaged})).empty() ? "refused" : "that decode takes what is no point",
      "refused");
}

Estimate estimate(const Params& params) {
  const auto length = static_cast<double>(params.integer("length"));
  const double with_tables = std::min(length, 500.0);  // longer keys share a fixed number of entries
  return {static_cast<double>(params.integer("repeats")) * (0.02 + 1.5e-3 * length + 3e-3 * with_tables),
          3e7 + 7e4 * length + 4e5 * with_tables};
}

}  // namespace

Experiment ddh_experiment(std::string name, const std::string& curve_and_library, PlainCurve (*plain_curve)(),
                          Implementation implementation) {
  return {.name = std::move(name),
          .summary = "The primitives of inner products from DDH, on " + curve_and_library,
          .is_scheme = false,
          .parameters = {integer("length", 100, 1, 10'000, "elements in one call; each time is for one of them")},
          .metrics = {{"encrypt", "s", "r h + x g, for a small x and with no table of h"},
                      {"key_tables", "s", "making the table of h"},
                      {"encrypt_with_tables", "s", "r h + x g, with that table"},
                      {"sum", "s", "a term of a sum of multiples by full scalars"},
                      {"decode", "s", "reading a compressed point, with its check"}},
          .estimate = estimate,
          .run = [plain_curve, implementation = std::move(implementation)](Run& run) {
            const PlainCurve curve = plain_curve();
            run.repeat([&](u64 number) { measure_repeat(run, curve, implementation, run.coins("inputs", number)); });
          }};
}

}  // namespace cryptosweep::peers
