#include "drivers/fivegen/schemes/plaintext.hpp"

#include "kernels/core/parallel.hpp"

namespace cryptosweep::fivegen {

PlainMatrix PlaintextRing::scaled(PlainMatrix matrix, const Plaintext& scalar) const {
  const u64 count = matrix.entries.size();
  return {matrix.rows, matrix.columns, product({count, 1, std::move(matrix.entries)}, {1, 1, {scalar}}).entries};
}

PlainMatrix PlaintextRing::identity(u64 width) const {
  PlainMatrix matrix = zeros(width, width);
  for (u64 i = 0; i < width; ++i) matrix.at(i, i) = constant(1);
  return matrix;
}

Plaintext SlotRing::constant(i32 value) const {
  Integers slots;
  for (const Integer& prime : primes_) slots.push_back(bigint::reduced(value, prime));
  return slots;
}

Plaintext SlotRing::random(const Prg& coins, u64 stream) const {
  WordStream words(coins, stream);
  Integers slots;
  for (const Integer& prime : primes_) slots.emplace_back(1 + bigint::random_below(words, prime - 1));
  return slots;
}

void SlotRing::add_multiple(Plaintext& sum, const Plaintext& x, i32 factor) const {
  auto& slots = std::get<Integers>(sum);
  for (u64 s = 0; s < primes_.size(); ++s)
    slots[s] = bigint::reduced(slots[s] + factor * std::get<Integers>(x)[s], primes_[s]);
}

PlainMatrix SlotRing::product(const PlainMatrix& a, const PlainMatrix& b) const {
  PlainMatrix out = zeros(a.rows, b.columns);
  parallel_for(a.rows, [&](u64 i) {
    for (u64 j = 0; j < b.columns; ++j)
      for (u64 s = 0; s < primes_.size(); ++s) {
        Integer& sum = std::get<Integers>(out.at(i, j))[s];
        for (u64 k = 0; k < a.columns; ++k)
          mpz_addmul(sum.get_mpz_t(), std::get<Integers>(a.at(i, k))[s].get_mpz_t(),
                     std::get<Integers>(b.at(k, j))[s].get_mpz_t());
        sum %= primes_[s];
      }
  });
  return out;
}

}  // namespace cryptosweep::fivegen
