#include "kernels/ring/word_prime.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/ring/buffer.hpp"
#include "kernels/ring/cpu_kernels.hpp"

// After the others, because it defines `ulong` and `slong` as macros.
#include <flint/ulong_extras.h>

namespace cryptosweep::ring {
namespace {

const WordKernels* word_kernels_for(Backend backend) {
  require<Unavailable>(cpu_supports(backend), "this CPU cannot run the ", name_of(backend), " back end");
#ifdef __x86_64__
  if (backend != Backend::portable) return backend == Backend::avx512 ? &word_kernels_avx512 : &word_kernels_avx2;
#endif
  return &word_kernels_portable;
}

}  // namespace

WordPrime::WordPrime(Backend backend, u64 p, u64 order)
    : cpu_kernels_(word_kernels_for(backend)),
      p_(p),
      order_(order),
      modulus_{static_cast<double>(p), 1 / static_cast<double>(p)} {
  require(
      p >> max_bits == 0 && std::has_single_bit(order) && order >= min_length && p % order == 1 && n_is_prime(p) != 0,
      p, " is not a prime of at most ", max_bits, " bits with roots of order ", order);
  u64 non_square = 2;
  while (power_of(non_square, p / 2) == 1) ++non_square;
  const u64 root = power_of(non_square, p / order);
  twiddles_ = twiddles_of(root);
  inverse_twiddles_ = twiddles_of(inverse_of(root));
}

u64 WordPrime::power_of(u64 base, u64 exponent) const {
  return n_powmod2_ui_preinv(base % p_, exponent, p_, n_preinvert_limb(p_));
}

std::shared_ptr<double> WordPrime::twiddles_of(u64 root) const {
  auto table = aligned_buffer<double>(order_ / 2);
  double* w = table.get();
  w[0] = 1;
  for (u64 known = 1; known < order_ / 2; known *= 2) {
    const u64 factor = power_of(root, order_ / (4 * known));
    if (known >= min_length)
      combine({{{w, centred(factor)}}}, {w + known, known});
    else
      for (u64 j = 0; j < known; ++j) w[known + j] = static_cast<double>(product_of(static_cast<u64>(w[j]), factor));
  }
  for (double& each : std::span(w, order_ / 2)) each = centred(static_cast<i64>(each));
  return table;
}

u64 WordPrime::node_of(Wrap wrap, u64 length) const {
  const u64 node = wrap == Wrap::cyclic ? 0 : 1;
  require(std::has_single_bit(length) && length >= min_length && length << node <= order_,
          "there is no transform of length ", length, " with roots of order ", order_);
  return node;
}

void WordPrime::forward(Wrap wrap, std::span<double> x, u64 filled) const {
  const u64 node = node_of(wrap, x.size());
  filled = std::min(filled, x.size());
  // While the upper half is zero, a level only copies the lower one.
  const u64 block = std::max(std::bit_ceil(filled), min_length);
  const u64 blocks = x.size() / block;
  std::ranges::fill(x.subspan(filled, block - filled), 0);
  for (u64 i = blocks; i-- > 0;) {
    if (i > 0) std::ranges::copy(x.first(block), &x[i * block]);
    cpu_kernels_->forward(modulus_, twiddles_.get(), &x[i * block], block, node * blocks + i);
  }
}

void WordPrime::inverse(Wrap wrap, std::span<double> x) const {
  cpu_kernels_->inverse(modulus_, inverse_twiddles_.get(), x.data(), x.size(), node_of(wrap, x.size()));
}

std::vector<u64> largest_transform_primes(u32 bits, u64 order, u64 count) {
  std::vector<u64> primes;
  for (u64 p = (u64{1} << bits) - order + 1; primes.size() < count; p -= order) {
    require(p >> (bits - 1) == 1, "there are not ", count, " primes of ", bits, " bits with roots of order ", order);
    if (n_is_prime(p) != 0) primes.push_back(p);
  }
  return primes;
}

std::vector<u64> smallest_transform_primes(u64 order, u64 count) {
  std::vector<u64> primes;
  for (u64 p = order + 1; primes.size() < count; p += order)
    if (n_is_prime(p) != 0) primes.push_back(p);
  return primes;
}

}  // namespace cryptosweep::ring
