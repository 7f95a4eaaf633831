#include "drivers/harness/probe.hpp"

#include <gmp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "drivers/harness/stopwatch.hpp"

namespace cryptosweep::harness {
namespace {

constexpr double quiet_ratio = 1.05;
/// A best time that no process has come near for this long is forgotten, as on a laptop that has gone on battery.
constexpr std::chrono::minutes memory{10};
constexpr double renewal_ratio = 1.02;
/// How long a process looks for a best time where it finds none in the file.
constexpr double calibration_seconds = 0.02;

/// The least of three runs of 40 products, so that an interrupt or a cold cache does not count.
double time_products() {
  constexpr u64 limbs = 32;
  std::array<mp_limb_t, 2 * limbs> factors{};
  std::array<mp_limb_t, 2 * limbs> product{};
  for (u64 i = 0; i < factors.size(); ++i) factors[i] = 0x9e3779b97f4a7c15 * (i + 1);
  double least = INFINITY;
  for (int run = 0; run < 3; ++run) {
    const double start = now();
    for (int i = 0; i < 40; ++i) mpn_mul_n(product.data(), factors.data(), factors.data() + limbs, limbs);
    least = std::min(least, now() - start);
  }
  return least;
}

double remembered(const std::filesystem::path& file) {
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(file, missing);
  if (missing || std::chrono::abs(std::chrono::file_clock::now() - written) > memory) return INFINITY;
  double seconds = 0;
  std::ifstream(file) >> seconds;
  return seconds > 0 ? seconds : INFINITY;
}

}  // namespace

void cryptosweep_plain_product(u64* product, const u64* a, const u64* b, i64 limbs) {
  std::fill_n(product, limbs, 0);
  for (i64 i = 0; i < limbs; ++i) {
    u128 sum = 0;
    for (i64 j = 0; j < limbs; ++j) {
      sum = u128{a[i]} * b[j] + product[i + j] + (sum >> 64);
      product[i + j] = static_cast<u64>(sum);
    }
    product[i + limbs] = static_cast<u64>(sum >> 64);
  }
}

Probe::Probe(std::filesystem::path file)
    : file_(std::move(file)), best_(remembered(file_)), own_best_(INFINITY), previous_(INFINITY) {
  const double end = now() + (!file_.empty() && std::isinf(best_) ? calibration_seconds : 0);
  measure();  // a best time takes two
  do measure();
  while (now() < end);
}

double Probe::measure() {
  double slowest = 0;
#pragma omp parallel reduction(max : slowest)
  slowest = time_products();
  // It takes two in a row, so that one freak cannot make all later samples seem disturbed.
  own_best_ = std::min(own_best_, std::max(slowest, previous_));
  best_ = std::min(best_, own_best_);
  previous_ = slowest;
  return slowest;
}

double Probe::measure_until_quiet(double patience) {
  const double end = now() + patience;
  double seconds = measure();
  while (!is_quiet(seconds) && now() < end) seconds = measure();
  return seconds;
}

bool Probe::is_quiet(double seconds) const { return seconds <= quiet_ratio * best_; }

void Probe::share() {
  if (file_.empty()) return;
  best_ = std::min(best_, remembered(file_));
  if (own_best_ > renewal_ratio * best_) return;
  const std::filesystem::path partial = file_.string() + "." + std::to_string(getpid());
  std::ofstream(partial) << best_;
  std::error_code ignored;  // without the file, each process goes by its own best
  std::filesystem::rename(partial, file_, ignored);
}

}  // namespace cryptosweep::harness
