#include "kernels/ring/engine.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::ring {

Row Engine::sum(u64 count, const std::vector<Term>& terms) const {
  Row out = row(count);
  combine(out, terms);
  return out;
}

Row Engine::times_powers(const Row& poly, Digits digits, u64 count) const {
  Row powers = row(count);
  combine(powers.slice(0, 1), {{poly}});
  for (u64 h = 1; h < digits.count; ++h) combine(powers.slice(h, 1), {{powers.slice(h - 1, 1), 1 << digits.bits}});
  if (count > digits.count) combine(powers.slice(digits.count, count - digits.count), {});
  return powers;
}

std::vector<u8> Engine::packed(const Row& row) const {
  std::vector<u8> bytes(row.count * ring_.packed_bytes(ring_.bits));
  pack(row, ring_.bits, [&](u64) { return bytes.data(); });
  finish();
  return bytes;
}

Recombination bind_output(Recombination job, const Output& output) {
  job.out = output.out.poly(0);
  job.sign = output.sign;
  for (const auto& [row, factor] : output.addends) {
    if (factor == 0) continue;
    require(
        job.addend_count < Recombination::max_addends && row.count >= output.out.count && std::abs(factor) <= 1 << 24,
        "a sum takes three rows at most, each long enough and with a factor up to 2^24");
    job.addends[job.addend_count++] = {row.poly(0), factor};
    job.slack += 0x1p-30 * std::abs(factor);  // only its leading 32 bits enter the estimate
  }
  return job;
}

}  // namespace cryptosweep::ring
