#include "drivers/kpabe/schemes/trapdoor.hpp"

#include "kernels/core/parallel.hpp"

namespace cryptosweep::kpabe {
namespace {

using ring::Row;

/// The ordinary digits of a number below 2^(32 words), which are `stride` words apart.
void write_digits(const u32* number, u64 stride, u64 words, u32 bits, std::span<double> digits) {
  for (u64 h = 0; h < digits.size(); ++h) {
    const u64 word = h * bits / 32;
    const u64 window = number[word * stride] | (word + 1 < words ? u64{number[(word + 1) * stride]} << 32 : 0);
    digits[h] = static_cast<u32>(window >> h * bits % 32 & ((u64{1} << bits) - 1));
  }
}

/// A complex product without the checks for infinity that make operator* slow.
std::complex<double> times(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace

void begin_public_row(const ring::CpuEngine& engine, const Row& a, const Row& row) {
  Integers unit(engine.ring().n);
  unit[0] = 1;
  engine.combine(row.slice(0, 1), {{a}});
  engine.combine(row.slice(1, 1), {{engine.from_integers(unit)}});
}

Row public_row(const ring::CpuEngine& engine, const Sizes& sizes, const Row& a, const Trapdoor& trapdoor) {
  Row row = engine.row(sizes.m());
  begin_public_row(engine, a, row);
  const Row one = row.slice(1, 1);
  const u32 bits = engine.significant_bits(trapdoor.rho);
  engine.multiplier({a}, ring::Digits::balanced(bits, bits))
      ->multiply(trapdoor.rho, {{row.slice(2, sizes.k()),
                                 -1,
                                 {{engine.times_powers(one, sizes.digits(), sizes.k())}, {trapdoor.upsilon, -1}}}});
  return row;
}

Integers wide_gaussian(u64 n, u64 count, double deviation, const Prg& coins) {
  Integers drawn(count * n);
  parallel_for(count, [&](u64 i) {
    GaussianStream random(coins, i);
    for (double& each : std::span(drawn).subspan(i * n, n)) each = random.integer(0, deviation);
  });
  return drawn;
}

PreimageSampler::PreimageSampler(const ring::CpuEngine& engine, const Sizes& sizes, const Trapdoor& trapdoor, double s)
    : engine_(engine),
      sizes_(sizes),
      s_(s),
      slots_(sizes.n),
      rho_(slots_of(engine.to_reals(trapdoor.rho))),
      upsilon_(slots_of(engine.to_reals(trapdoor.upsilon))),
      l00_(sizes.n / 2),
      l01_(sizes.n / 2),
      l11_(sizes.n / 2) {
  const double gadget_variance = std::pow(sizes.gadget_deviation(), 2);
  const double eta = gadget_variance * s * s / (s * s - gadget_variance);
  constexpr double r = GaussianStream::smoothing;
  std::vector<double> e(sizes.n / 2, s * s - r * r);
  std::vector<double> h = e;
  Values f(sizes.n / 2);
  for (u64 i = 0; i < sizes.k(); ++i)
    for (u64 j = 0; j < f.size(); ++j) {
      const auto rho = rho_[i][j];
      const auto upsilon = upsilon_[i][j];
      e[j] -= eta * times(rho, std::conj(rho)).real();
      f[j] -= eta * times(rho, std::conj(upsilon));
      h[j] -= eta * times(upsilon, std::conj(upsilon)).real();
    }
  for (u64 j = 0; j < f.size(); ++j) {
    hides_trapdoor_ = hides_trapdoor_ && eta > 0 && h[j] > 0 && e[j] * h[j] > std::norm(f[j]);
    l11_[j] = std::sqrt(h[j]);
    l01_[j] = f[j] / l11_[j];
    l00_[j] = std::sqrt(e[j] - std::norm(l01_[j]));
  }
}

std::vector<ring::Slots::Values> PreimageSampler::slots_of(std::span<const double> polys) const {
  std::vector<Values> all(polys.size() / sizes_.n);
  parallel_for(all.size(), [&](u64 i) { all[i] = slots_.of(polys.subspan(i * sizes_.n, sizes_.n)); });
  return all;
}

std::array<ring::Slots::Values, 2> PreimageSampler::times_trapdoor(std::span<const double> z) const {
  const std::vector<Values> factors = slots_of(z);
  std::array<Values, 2> sums;
  parallel_for(2, [&](u64 row) {
    const std::vector<Values>& t = row == 0 ? rho_ : upsilon_;
    sums[row].resize(sizes_.n / 2);
    for (u64 i = 0; i < factors.size(); ++i)
      for (u64 j = 0; j < sizes_.n / 2; ++j) sums[row][j] += times(t[i][j], factors[i][j]);
  });
  return sums;
}

Integers PreimageSampler::perturbation(const Prg& coins) const {
  const u64 n = sizes_.n;
  const double gadget_variance = std::pow(sizes_.gadget_deviation(), 2);
  const double bottom_variance = s_ * s_ - gadget_variance;
  const Integers bottom = wide_gaussian(n, sizes_.k(), std::sqrt(bottom_variance), coins);

  GaussianStream random(coins, sizes_.k());
  Integers p(2 * n);
  for (double& each : p) each = random.normal();
  const std::vector<Values> w = slots_of(p);
  std::array<Values, 2> top = times_trapdoor(bottom);
  for (u64 j = 0; j < n / 2; ++j) {
    top[0][j] = -gadget_variance / bottom_variance * top[0][j] + l00_[j] * w[0][j] + times(l01_[j], w[1][j]);
    top[1][j] = -gadget_variance / bottom_variance * top[1][j] + l11_[j] * w[1][j];
  }
  p.clear();
  p.reserve(2 * n + bottom.size());
  for (Values& slots : top)
    for (const double centre : slots_.coefficients_of(std::move(slots))) p.push_back(random.near(centre));
  p.insert(p.end(), bottom.begin(), bottom.end());
  return p;
}

Integers PreimageSampler::gadget_preimage(const Row& u, const Prg& coins) const {
  const ring::Ring& ring = engine_.ring();
  const u64 k = sizes_.k();
  std::vector<double> q(k);
  write_digits(ring.q, 1, ring.words, sizes_.base_bits, q);
  const GadgetSampler gadget(sizes_.base(), q);
  const Row residues = engine_.row(1);
  engine_.transform().cpu_kernels().prepare_bits(ring, ring::Digits::Kind::binary, u.poly(0), residues.poly(0));

  Integers z(k * ring.n);
  constexpr u64 run = ring::Ring::min_n;
  parallel_for(ring.n / run, [&](u64 stream) {
    GaussianStream random(coins, stream);
    std::vector<double> digits(k);
    std::vector<double> sample(k);
    for (u64 j = stream * run; j < (stream + 1) * run; ++j) {
      write_digits(residues.poly(0) + j, ring.n, ring.words, sizes_.base_bits, digits);
      gadget.sample(digits, random, sample);
      for (u64 i = 0; i < k; ++i) z[i * ring.n + j] = sample[i];
    }
  });
  return z;
}

Integers PreimageSampler::preimage(const Row& a_row, const Row& t, Integers p, const Prg& coins) const {
  const Integers z = gadget_preimage(engine_.sum(1, {{t}, {engine_.dot(a_row, engine_.from_integers(p)), -1}}), coins);
  auto next = p.begin();
  // T z stays below 2^43, so the transform's error is far from 1/2.
  for (Values& slots : times_trapdoor(z))
    for (const double coefficient : slots_.coefficients_of(std::move(slots))) *next++ += std::round(coefficient);
  for (const double coefficient : z) *next++ += coefficient;
  return p;
}

}  // namespace cryptosweep::kpabe
