#include "tests/gpu/table_seven.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <istream>
#include <map>
#include <ostream>

#include "kernels/core/errors.hpp"

namespace cryptosweep::testing {
namespace {

using namespace kpabe;

constexpr u64 max_compared_attributes = 64;
constexpr u64 repeats = 3;

struct PublishedRow {
  Sizes sizes;
  std::map<std::string, double> milliseconds;
};

/// For a composite modulus, which are the paper's faster times.
std::map<u64, PublishedRow> titan_xp_rows(std::istream& published) {
  std::map<u64, PublishedRow> rows;
  for (std::string line; std::getline(published, line);) {
    unsigned attributes = 0, bits = 0, n = 0;
    std::array<char, 32> metric{};
    double value = 0;
    if (std::sscanf(line.c_str(), "table-VII,kpabe,titan-xp,attributes=%u;k=%u;n=%u;modulus=composite,%31[^,],%lf",
                    &attributes, &bits, &n, metric.data(), &value) != 5)
      continue;
    rows[attributes].sizes = {n, bits};
    rows[attributes].milliseconds[metric.data()] = value;
  }
  require(!rows.empty(), "the published values have no table VII");
  return rows;
}

/// Medians, in milliseconds.
std::map<std::string, double> times_of(const Scheme& scheme, const Circuit& f) {
  const auto& [sizes, ring, attributes] = scheme.parameters();
  const Prg coins(fastest_aes_backend(), {attributes, 7});
  const auto keys = scheme.setup(coins.derive("setup"));
  const PublicKey& mpk = keys.first;
  const auto bits = coins.uniform(0, sizes.n, 2);
  const Message message(bits.begin(), bits.end());
  const std::vector<bool> x = satisfying_attributes(f, attributes, nullptr);
  Storage ciphertext;
  Storage gate_rows;
  ciphertext.keep_in_memory((attributes + 5) * (scheme.codec().row_bytes() + 64));
  gate_rows.keep_in_memory((f.decomposed_gates() + 1) * (scheme.codec().row_bytes() + 64));
  const FunctionKey key = scheme.keygen(mpk, keys.second, scheme.eval_pk(mpk, f, &gate_rows), coins.derive("keygen"));
  const WireRows rows = scheme.codec().read_wire_rows(WireRows::gate_rows, gate_rows);

  std::map<std::string, std::vector<double>> samples;
  const auto time = [&](const char* step, const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    samples[step].push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  };
  for (u64 repeat = 0; repeat < repeats; ++repeat) {
    time("encrypt", [&] { scheme.encrypt(mpk, x, message, coins.derive("encrypt", repeat), ciphertext); });
    const Ciphertext ct = scheme.codec().read_ciphertext(ciphertext);
    std::array<ring::Row, 2> c_f;
    time("eval_ct_pk", [&] { c_f[0] = scheme.eval_ct_pk(mpk, f, ct).c; });
    time("eval_ct", [&] { c_f[1] = scheme.eval_ct(mpk, f, rows, ct); });
    for (const ring::Row& c : c_f)
      require<std::runtime_error>(scheme.decrypt(key, ct, c) == message, "decryption failed at ", attributes,
                                  " attributes");
  }
  std::map<std::string, double> medians;
  for (auto& [step, times] : samples) {
    std::ranges::sort(times);
    medians[step] = times[repeats / 2];
  }
  return medians;
}

}  // namespace

void time_table_seven(const MakeEngine& make, std::istream& published, u64 max_attributes, std::ostream& out) {
  out << "attributes,n,modulus_bits,step,measured_ms,published_titan_xp_ms,ratio\n";
  for (auto [attributes, row] : titan_xp_rows(published)) {
    if (attributes > max_attributes) break;
    const Circuit f = Circuit::nand_tree(attributes);
    while (!row.sizes.decrypts(f)) ++row.sizes.modulus_bits;
    // The kernels treat every odd modulus of one size alike.
    const Parameters parameters{row.sizes, ring_below(row.sizes.n, row.sizes.modulus_bits, 12345), attributes};
    const Backend cpu = ring::fastest_cpu_backend();
    if (attributes <= max_compared_attributes)
      for (const std::string& step : scheme_differences(make, parameters, cpu))
        throw std::runtime_error(concat(step, " differs from the CPU's at ", attributes, " attributes"));
    for (const auto& [step, ours] : times_of(Scheme(parameters, cpu, make(parameters.ring)), f))
      out << attributes << ',' << row.sizes.n << ',' << row.sizes.modulus_bits << ',' << step << ',' << ours << ','
          << row.milliseconds.at(step) << ',' << row.milliseconds.at(step) / ours << std::endl;
  }
}

}  // namespace cryptosweep::testing
