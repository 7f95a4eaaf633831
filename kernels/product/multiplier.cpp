#include "kernels/product/multiplier.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "kernels/core/errors.hpp"
#include "kernels/ring/buffer.hpp"

namespace cryptosweep::product {
namespace {

using bigint::bit_length;
using ring::WeightedRow;
using ring::WordPrime;

constexpr u64 min_primes = 3;
constexpr u64 max_primes = 5;
constexpr u64 max_transform_length = u64{1} << 25;
/// A digit enters as pieces that a double holds.
constexpr u64 piece_bytes = 6;
constexpr u64 max_pieces = 3;
/// Digits are converted this many at a time, in the first cache.
constexpr u64 run = 256;
constexpr u64 run_words = run * max_pieces * piece_bytes / 8 + 2 * max_primes;
constexpr auto cyclic = WordPrime::Wrap::cyclic;

/// The tables of a long transform begin with those of all shorter ones, so multipliers share them.
std::vector<WordPrime> primes_for(Backend backend, u64 length, u64 count) {
  static const auto moduli = ring::largest_transform_primes(WordPrime::max_bits, max_transform_length, max_primes);
  static std::mutex mutex;
  static std::map<std::pair<Backend, u64>, WordPrime> longest;
  const std::scoped_lock lock(mutex);
  std::vector<WordPrime> primes;
  for (u64 i = 0; i < count; ++i) {
    if (const auto known = longest.find({backend, i}); known == longest.end() || known->second.order() < length)
      longest.insert_or_assign({backend, i}, WordPrime(backend, moduli[i], length));
    primes.push_back(longest.at({backend, i}));
  }
  return primes;
}

}  // namespace

Multiplier::Multiplier(Backend backend, u64 bits, u64 terms) : bits_(bits), terms_(terms) {
  require(bits <= max_bits, "a product has at most ", max_bits, " bits, not ", bits);
  if (backend == Backend::portable || bits < min_transformed_bits) return;
  u64 count = 0;
  u64 min_cost = ~u64{0};
  for (u64 primes = min_primes; primes <= max_primes; ++primes)
    for (u64 length = WordPrime::min_length; length <= max_transform_length; length *= 2) {
      // A coefficient of the sum must stay below the product of the primes.
      const u64 bytes = (primes * WordPrime::max_bits - 1 - std::bit_width(length * terms - 1)) / 16;
      const u64 cost = primes * length * (std::countr_zero(length) + 2 * primes);
      if (bytes < 7 || 8 * bytes * length < bits || cost >= min_cost) continue;
      std::tie(min_cost, count, length_, digit_bytes_) = std::tuple(cost, primes, length, bytes);
    }
  require(count > 0, "a sum of ", terms, " products of ", bits, " bits is too large");
  primes_ = primes_for(backend, length_, count);
  for (u64 j = 0; j < count; ++j) {
    const WordPrime& prime = primes_[j];
    std::vector<u64> radices{1};
    for (u64 i = 0; i < j; ++i) radices.push_back(prime.product_of(radices[i], primes_[i].p()));
    const u64 scale = prime.inverse_of(radices[j]);
    auto& lifting = lifting_weights_.emplace_back();
    for (u64 i = 0; i < j; ++i) lifting.push_back(-prime.centred(prime.product_of(radices[i], scale)));
    lifting.push_back(prime.centred(prime.product_of(scale, prime.inverse_of(length_))));
    auto& pieces = piece_weights_.emplace_back();
    for (u64 at = 0; at < digit_bytes_; at += piece_bytes) pieces.push_back(prime.centred(prime.power_of(256, at)));
  }
}

/// The digits' residues, a row for each prime. Returns how many places of each it has written.
u64 Multiplier::spread(const Integer& x, double* rows) const {
  require(x >= 0 && bit_length(x) <= wrap_bits(), "a factor is negative, or too long for its multiplier");
  const std::span<const u64> words = bigint::words_of(x);
  const u64 digits = std::min(run, length_);
  const u64 step = digits * digit_bytes_ / 8;
  const u64 pieces = piece_weights_[0].size();
  alignas(64) double planes[max_pieces][run];
  u64 padded[run_words];
  u64 filled = 0;
  for (u64 first = 0; first < words.size(); first += step, filled += digits) {
    const u64* source = &words[first];
    if (first + step >= words.size()) {  // a piece is read as a whole word
      std::fill(std::ranges::copy(words.subspan(first), padded).out, padded + step + 1, 0);
      source = padded;
    }
    for (u64 piece = 0; piece < pieces; ++piece) {
      const u64 mask = (u64{1} << 8 * std::min(piece_bytes, digit_bytes_ - piece * piece_bytes)) - 1;
      const u8* at = reinterpret_cast<const u8*>(source) + piece * piece_bytes;
      for (u64 i = 0; i < digits; ++i, at += digit_bytes_) {
        u64 word = 0;
        std::memcpy(&word, at, sizeof word);
        planes[piece][i] = std::bit_cast<double>((word & mask) | std::bit_cast<u64>(0x1p52)) - 0x1p52;
      }
    }
    for (u64 j = 0; j < primes_.size(); ++j) {
      WeightedRow terms[max_pieces];
      for (u64 piece = 0; piece < pieces; ++piece) terms[piece] = {planes[piece], piece_weights_[j][piece]};
      primes_[j].combine({terms, pieces}, {rows + j * length_ + filled, digits});
    }
  }
  return filled;
}

/// The mixed-radix digits of one prime are short enough to lie side by side in one long number, so Horner's rule
/// runs on whole runs of coefficients, in GMP's loops.
Integer Multiplier::gather(double* rows) const {
  const u64 count = primes_.size();
  const u64 digits = std::min(run, length_);
  const auto step = static_cast<mp_size_t>(digits * digit_bytes_ / 8);
  const auto longer = step + static_cast<mp_size_t>(count);
  const auto size = static_cast<mp_size_t>(length_ * digit_bytes_ / 8 + count);
  Integer sum;
  u64* out = mpz_limbs_write(sum.get_mpz_t(), size);
  std::fill_n(out, count, 0);
  for (u64 first = 0; first < length_; first += digits, out += step) {
    WeightedRow terms[max_primes];
    for (u64 j = 0; j < count; ++j) {
      for (u64 i = 0; i <= j; ++i) terms[i] = {rows + i * length_ + first, lifting_weights_[j][i]};
      primes_[j].combine({terms, j + 1}, {rows + j * length_ + first, digits});
    }
    u64 numbers[2][run_words];
    for (u64 j = count; j-- > 0;) {
      u64* number = numbers[j % 2];
      std::fill_n(number, longer, 0);
      u8* at = reinterpret_cast<u8*>(number);
      for (u64 i = 0; i < digits; ++i, at += digit_bytes_) {
        const auto digit = static_cast<i64>(terms[j].row[i]);
        std::memcpy(at, &digit, sizeof digit);
      }
      if (j + 1 < count) mpn_addmul_1(number, numbers[1 - j % 2], longer, primes_[j].p());
    }
    mpn_add(out, numbers[0], longer, out, static_cast<mp_size_t>(count));
  }
  mpz_limbs_finish(sum.get_mpz_t(), size);
  return sum;
}

Multiplier::Factor Multiplier::prepare(Integer x) const {
  if (length_ == 0) return {std::move(x), nullptr};
  auto spectrum = ring::aligned_buffer<double>(primes_.size() * length_);
  const u64 filled = spread(x, spectrum.get());
  for (u64 j = 0; j < primes_.size(); ++j) primes_[j].forward(cyclic, {spectrum.get() + j * length_, length_}, filled);
  return {0, spectrum};
}

Integer Multiplier::dot(std::span<const Integer> numbers, std::span<const Factor> factors) const {
  require(numbers.size() == factors.size() && !numbers.empty() && numbers.size() <= terms_, "a multiplier for ", terms_,
          " terms was given ", numbers.size(), " numbers and ", factors.size(), " factors");
  if (length_ == 0) {
    Integer sum;
    for (u64 t = 0; t < numbers.size(); ++t)
      mpz_addmul(sum.get_mpz_t(), numbers[t].get_mpz_t(), factors[t].value.get_mpz_t());
    return sum;
  }
  const u64 all = primes_.size() * length_;
  const auto memory = ring::aligned_buffer<double>(numbers.size() > 1 ? 2 * all : all);
  double* sums = memory.get();
  for (u64 t = 0; t < numbers.size(); ++t) {
    double* rows = t == 0 ? sums : sums + all;
    const u64 filled = spread(numbers[t], rows);
    for (u64 j = 0; j < primes_.size(); ++j) {
      const std::span sum(sums + j * length_, length_);
      primes_[j].forward(cyclic, {rows + j * length_, length_}, filled);
      primes_[j].multiply(rows + j * length_, factors[t].spectrum.get() + j * length_, sum, t > 0);
      if (t + 1 == numbers.size()) primes_[j].inverse(cyclic, sum);
    }
  }
  return gather(sums);
}

Integer multiply(Backend backend, const Integer& a, const Integer& b) {
  // Without a prepared factor or a sum, the transforms win later.
  if (std::min(bit_length(a), bit_length(b)) < 2 * Multiplier::min_transformed_bits) return a * b;
  const Multiplier multiplier(backend, bit_length(a) + bit_length(b));
  return multiplier.times(a, multiplier.prepare(b));
}

}  // namespace cryptosweep::product
