#include "kernels/ring/cpu_engine.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/random/table_aes.hpp"
#include "kernels/ring/buffer.hpp"
#include "kernels/ring/cpu_multiplier.hpp"
#include "kernels/ring/naf_multiplier.hpp"

namespace cryptosweep::ring {

CpuEngine::CpuEngine(const Ring& ring, const CpuKernels& cpu_kernels, Exactness exactness)
    : Engine(ring),
      exactness_(exactness),
      transform_(exactness == Exactness::modular ? Transform::Kind::ntt : Transform::Kind::fft, cpu_kernels, ring.n),
      naf_(exactness == Exactness::checked ? NafTransform::beside(transform_) : nullptr) {}

Row CpuEngine::row(u64 count) const {
  return {aligned_buffer<u32>(count * ring().poly_words()), count, ring().poly_words()};
}

Row CpuEngine::uniform(u64 count, const Prg& coins, u64 stream) const {
  Row out = row(count);
  const u64 blocks = ceil_div(ring().bits, 32) * ring().n / 4;
  const auto block_of = [&](u64 other, u64 index) { return std::bit_cast<AesWords>(coins.block(other, index)); };
  parallel_for(count, [&](u64 i) {
    coins.fill(stream, i * blocks, blocks, reinterpret_cast<u8*>(out.poly(i)));
    if (!transform_.cpu_kernels().narrow(ring(), out.poly(i))) return;
    for (u32 j = 0; j < ring().n; ++j)
      if (may_be_out_of_range(ring(), out.poly(i), j, 1))
        resample_out_of_range(ring(), out.poly(i), i, j, stream, block_of);
  });
  return out;
}

Row CpuEngine::gaussian(u64 count, const GaussianTable& table, const Prg& coins, u64 stream) const {
  require(table.index_bits() < ring().bits, "the modulus is too small for the noise");
  Row out = row(count);
  const u64 n = ring().n;
  parallel_for(count, [&, columns = table.columns().data(), index_bits = table.index_bits()](u64 i) {
    std::array<u64, 256> random;
    const u64 step = std::min(n, random.size());
    u32* poly = out.poly(i);
    for (u64 first = 0; first < n; first += step) {
      coins.fill(stream, (i * n + first) / 2, step / 2, reinterpret_cast<u8*>(random.data()));
      for (u64 j = 0; j < step; ++j) poly[first + j] = GaussianTable::draw(columns, index_bits, random[j]);
    }
    extend_sign(ring(), poly, 32, 0, ring().n);
  });
  return out;
}

void CpuEngine::combine(const Row& out, const std::vector<Term>& terms) const {
  const Recombination job = bind_output(recombination_of(ring(), Digits::balanced(1, 0), 0), {out, 1, terms});
  parallel_for(out.count, [&](u64 i) {
    transform_.cpu_kernels().recombine(ring(), advanced_by(job, i * out.poly_words, nullptr));
  });
}

std::unique_ptr<Multiplier> CpuEngine::multiplier(const std::vector<Row>& rows, Digits digits) const {
  if (digits.kind == Digits::Kind::naf && naf_) return std::make_unique<NafMultiplier>(*this, *naf_, rows, digits);
  return std::make_unique<CpuMultiplier>(*this, rows, ring().bits, digits, CpuMultiplier::Over::digits);
}

Row CpuEngine::unpack(const u8* bytes, u64 count, u32 bits) const {
  require(ring().n >= 32 && bits >= 1 && bits <= ring().bits, "cannot unpack ", bits, " bits at n=", ring().n);
  Row out = row(count);
  parallel_for(count, [&](u64 i) {
    transform_.cpu_kernels().unpack(ring(), bytes + i * ring().packed_bytes(bits), bits, out.poly(i));
  });
  return out;
}

void CpuEngine::pack(const Row& row, u32 bits, std::function<u8*(u64 bytes)> destination) const {
  require(ring().n >= 32 && bits >= 1 && bits <= ring().bits, "cannot pack ", bits, " bits at n=", ring().n);
  u8* bytes = destination(row.count * ring().packed_bytes(bits));
  parallel_for(row.count, [&](u64 i) {
    transform_.cpu_kernels().pack(ring(), row.poly(i), bits, bytes + i * ring().packed_bytes(bits));
  });
}

void CpuEngine::weigh_digits(const Row& weights, const Row& decomposed, Digits digits, const Row& out) const {
  CpuMultiplier(*this, {weights}, significant_bits(weights), digits, CpuMultiplier::Over::polynomials)
      .multiply(decomposed, {{out}});
}

Row CpuEngine::unreduced_difference(const Row& a, const Row& b, u64 count) const {
  Row out = row(count);
  parallel_for(count, [&](u64 i) {
    transform_.cpu_kernels().subtract_unreduced(ring(), a ? a.poly(i) : nullptr, b ? b.poly(i) : nullptr, out.poly(i));
  });
  return out;
}

u32 CpuEngine::significant_bits(const Row& row) const {
  std::vector<u32> each(row.count + 1, 1);
  parallel_for(row.count, [&](u64 i) { each[i] = transform_.cpu_kernels().significant_bits(ring(), row.poly(i)); });
  return std::ranges::max(each);
}

Row CpuEngine::from_integers(std::span<const double> coefficients) const {
  Row out = row(coefficients.size() / ring().n);
  const Recombination job = bind_output(recombination_of(ring(), Digits::balanced(50, 50), 1), {out});
  parallel_for(out.count, [&](u64 i) {
    require(
        transform_.cpu_kernels().recombine(ring(), advanced_by(job, i * out.poly_words, &coefficients[i * ring().n])),
        "a coefficient is too large for a double");
  });
  return out;
}

std::vector<double> CpuEngine::to_reals(const Row& row) const {
  const u64 n = ring().n;
  std::vector<double> reals(row.count * n);
  for (u64 i = 0; i < row.count; ++i)
    for (u64 word = ring().words; word-- > 0;)
      for (u64 j = 0; j < n; ++j) {
        const u32 bits = row.poly(i)[word * n + j];
        double& real = reals[i * n + j];
        real = word + 1 == ring().words ? static_cast<i32>(bits) : real * 0x1p32 + bits;
      }
  return reals;
}

}  // namespace cryptosweep::ring
