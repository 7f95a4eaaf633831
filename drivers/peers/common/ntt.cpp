#include "drivers/peers/common/ntt.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;
using Polynomial = std::vector<u64>;

/// Both are 1 modulo 2^16. The smaller is that of our lattice ABE.
constexpr u64 prime_of_30_bits = 0x3ffc0001;
constexpr u64 prime_of_50_bits = 0x3ffffffdf0001;

u64 prime_of(const Params& params) {
  const u64 bits = params.integer("modulus_bits");
  require(bits == 30 || bits == 50, "modulus_bits must be 30 or 50, not ", bits);
  return bits == 30 ? prime_of_30_bits : prime_of_50_bits;
}

u64 dimension_of(const Params& params) {
  const u64 n = params.integer("n");
  require(std::has_single_bit(n), "n must be a power of two, not ", n);
  return n;
}

u64 power_of(u64 base, u64 exponent, u64 p) {
  u128 power = 1;
  for (u64 bit = std::bit_width(exponent); bit-- > 0;) power = power * power % p * (exponent >> bit & 1 ? base : 1) % p;
  return static_cast<u64>(power);
}

/// By the schoolbook, and sorted.
Polynomial values_at_roots(const Polynomial& a, u64 p) {
  const u64 order = 2 * a.size();
  u64 non_square = 2;
  while (power_of(non_square, p / 2, p) == 1) ++non_square;
  const u64 root = power_of(non_square, p / order, p);
  Polynomial powers{1};
  while (powers.size() < order) powers.push_back(static_cast<u64>(u128{powers.back()} * root % p));

  Polynomial values;
  for (u64 odd = 1; odd < order; odd += 2) {
    u128 sum = 0;
    for (u64 i = 0; i < a.size(); ++i) sum += u128{a[i]} * powers[odd * i & (order - 1)];
    values.push_back(static_cast<u64>(sum % p));
  }
  std::ranges::sort(values);
  return values;
}

Polynomial schoolbook_product(const Polynomial& a, const Polynomial& b, u64 p) {
  const u64 n = a.size();
  Polynomial product;
  for (u64 k = 0; k < n; ++k) {
    u128 sum = 0;
    for (u64 i = 0; i < n; ++i) sum += u128{a[i]} * (i <= k ? b[k - i] : p - b[n + k - i]);
    product.push_back(static_cast<u64>(sum % p));
  }
  return product;
}

void measure(Run& run, const Implementation& implementation) {
  const u64 p = prime_of(run.params());
  const u64 n = dimension_of(run.params());
  const auto bytes = [](const Polynomial& numbers) { return bytes_of_numbers<u64>(numbers); };
  run.repeat([&](u64 number) {
    const Prg coins = run.coins("inputs", number);
    const Polynomial a = coins.uniform(0, n, p);
    auto values = numbers_of<u64>(timed_result(run, "forward", implementation("forward", {bytes({p}), bytes(a)})));
    std::ranges::sort(values);
    check_result(run, "forward", bytes(values), bytes(values_at_roots(a, p)));
    if (p != prime_of_50_bits) return;

    const Polynomial b = coins.uniform(1, n, p);
    const Bytes product = timed_result(run, "product", implementation("product", {bytes({p}), bytes(a), bytes(b)}));
    check_result(run, "product", product, bytes(schoolbook_product(a, b, p)));
  });
}

Estimate estimate(const Params& params) {
  const double checks = prime_of(params) == prime_of_50_bits ? 2 : 1;
  const auto n = static_cast<double>(dimension_of(params));
  return {static_cast<double>(params.integer("repeats")) * checks * (0.01 + 1.5e-9 * n * n), 3e7};
}

}  // namespace

Experiment ntt_experiment(std::string name, const std::string& library,
                          std::function<Implementation(const Run&)> implementation_for) {
  return {.name = std::move(name),
          .summary = "The negacyclic number-theoretic transform in " + library,
          .is_scheme = false,
          .parameters = {integer("n", 4096, 128, 32768, "the ring's dimension, a power of two"),
                         integer("modulus_bits", 50, 30, 50, "of the prime: 30 or 50")},
          .metrics = {{"forward", "s", "copying a polynomial, and its transform"},
                      {"product", "s", "a product of two polynomials, from and to their coefficients; at 50 bits"}},
          .estimate = estimate,
          .run = [make = std::move(implementation_for)](Run& run) { measure(run, make(run)); }};
}

}  // namespace cryptosweep::peers
