#include "drivers/harness/run.hpp"
#include "drivers/kpabe/experiments/point.hpp"
#include "kernels/ring/buffer.hpp"
#include "kernels/ring/cpu_engine.hpp"

namespace cryptosweep::kpabe {
namespace {

using namespace harness;
using namespace ring;

/// Modulo 2^bits - 1; the time does not depend on which modulus of that size it is.
Ring ring_of(const Params& params) {
  const u64 bits = params.integer("coefficient_bits");
  std::vector<u32> q(bits / 32, ~0U);
  q.push_back((1U << bits % 32) - 1);
  return {params.integer("n"), q};
}

void check_equal(Run& run, bool is_equal) { run.check(is_equal ? "exact" : "different", "exact"); }

void time_ntt(Run& run, const CpuKernels& cpu_kernels, u64 n, const Prg& coins) {
  const Ntt ntt(cpu_kernels, n);
  const std::vector<u64> a = coins.uniform(0, n, ntt_prime);
  const auto memory = aligned_buffer<u32>(n);
  const std::span values(memory.get(), n);
  std::ranges::copy(a, values.begin());
  // Each call works on the last one's result, and all are undone afterwards.
  i64 ahead = 0;
  run.time("ntt", [&] { ntt.forward(values), ++ahead; });
  run.time("inverse_ntt", [&] { ntt.inverse(values), --ahead; });
  for (; ahead > 0; --ahead) ntt.inverse(values);
  for (; ahead < 0; ++ahead) ntt.forward(values);
  check_equal(run, std::ranges::equal(values, a));

  ntt.forward(values);
  for (u32& value : values) value = static_cast<u32>(u64{value} * value % ntt_prime);
  ntt.inverse(values);
  for (const u64 k : coins.uniform(1, 16, n)) {  // some coefficients of the square, by the schoolbook
    u64 sum = 0;
    for (u64 i = 0; i < n; ++i) sum = (sum + a[i] * (i <= k ? a[k - i] : ntt_prime - a[n + k - i])) % ntt_prime;
    check_equal(run, values[k] == sum);
  }
}

void time_fft(Run& run, const CpuEngine& engine, const Row& a) {
  const Transform& fft = engine.transform();
  const u32 n = engine.ring().n;
  const auto memory = aligned_buffer<u8>(2 * fft.spectrum_bytes());
  const auto back = aligned_buffer<double>(n);
  u8* work = memory.get() + fft.spectrum_bytes();
  const Spectrum spectrum{memory.get(), fft.chunk_bytes()};
  const DigitSource digit(engine.ring(), Digits::balanced(8, 8), a.poly(0), nullptr, 0);
  run.time("fft", [&] { fft.kernels().forward(fft.twiddles(), digit, spectrum, work); });
  run.time("inverse_fft", [&] { fft.kernels().inverse(fft.twiddles(), spectrum, back.get(), work); });
  for (u32 j = 0; j < n; ++j) check_equal(run, std::round(back.get()[j]) == digit.at(j));
}

/// One NAND gate of eval_ct_pk in base 2.
std::vector<u8> time_gate(Run& run, const std::string& metric, const CpuEngine& engine, const Prg& coins) {
  const u32 k = engine.ring().bits;
  const std::vector<Row> rows{engine.uniform(k, coins, 0), engine.uniform(k, coins, 1)};
  const Row decomposed = engine.uniform(k + 2, coins, 2);
  const Row out = engine.row(2 * decomposed.count);
  engine.combine(out, {});
  run.time(metric, [&] {
    engine.multiplier(rows, {Digits::Kind::naf, 1, k})
        ->multiply(decomposed, {{out.slice(0, k + 2)}, {out.slice(k + 2, k + 2)}});
  });
  return engine.packed(out);
}

void measure_products(Run& run) {
  const Ring ring = ring_of(run.params());
  const CpuKernels& cpu_kernels = cpu_kernels_for(run.backend(), ring.n);
  const CpuEngine by_fft(ring, cpu_kernels);
  const CpuEngine by_ntt(ring, cpu_kernels, Exactness::modular);
  run.repeat([&](u64 repeat) {
    const Prg coins = run.coins("factors", repeat);
    time_ntt(run, cpu_kernels, ring.n, coins);
    const Row a = by_fft.uniform(1, coins, 3);
    const Row b = by_fft.uniform(1, coins, 4);
    time_fft(run, by_fft, a);
    Row product;
    run.time("multiply", [&] { product = by_fft.dot(a, b); });
    check_equal(run, by_fft.packed(product) == by_ntt.packed(by_ntt.dot(a, b)));
    const std::vector<u8> gate = time_gate(run, "gate_by_fft", by_fft, coins);
    check_equal(run, gate == time_gate(run, "gate_by_ntt", by_ntt, coins));
  });
}

const Registration ring_multiplication({
    .name = "ring-multiplication",
    .summary = "The transforms of Z_q[x]/(x^n + 1), and the products made from them",
    .is_scheme = false,
    .parameters = {integer("n", 2048, min_vector_n, Ring::max_n, "the ring's dimension, a power of two"),
                   integer("coefficient_bits", 24, 8, 256, "of q")},
    .metrics = {{"ntt", "s", "a forward transform modulo one 30-bit prime"},
                {"inverse_ntt", "s", "its inverse"},
                {"fft", "s", "a digit polynomial's extraction and its transform in doubles"},
                {"inverse_fft", "s", "the inverse of that transform"},
                {"multiply", "s", "an exact product of two polynomials modulo q, by the FFT"},
                {"gate_by_fft", "s", "a base-2 digit matrix times two rows, by the FFT"},
                {"gate_by_ntt", "s", "the same by the NTT"}},
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = cpu_supports,
    .estimate =
        [](const Params& params) {
          const Ring ring = ring_of(params);
          const double spectra = static_cast<double>(ring.n) * ring.bits * (ring.bits / 4.0 + 30);
          return Estimate{static_cast<double>(params.integer("repeats")) *
                              (0.02 + spectra * ring.bits * 1.7 / operations_per_second(params)),
                          64e6 + 6 * spectra};
        },
    .run = measure_products,
});

}  // namespace
}  // namespace cryptosweep::kpabe
