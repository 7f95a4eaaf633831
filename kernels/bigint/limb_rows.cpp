#include "kernels/bigint/limb_rows.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::bigint {
namespace {

constexpr u64 max_columns = u64{1} << 20;  // whose products fit the 128-bit sums

u64 limb_of(const Integer& x, u64 index) {
  const auto word = static_cast<mp_size_t>(index * limb_bits / 64);
  const u128 window = u128{mpz_getlimbn(x.get_mpz_t(), word + 1)} << 64 | mpz_getlimbn(x.get_mpz_t(), word);
  return static_cast<u64>(window >> index * limb_bits % 64) & limb_mask;
}

/// sum += the sum of columns[i] 2^(52 i)
void add_columns(Integer& sum, std::span<const u128> columns) {
  std::array<u64, 2 * max_dot_limbs + 2> words{};
  u128 carry = 0;
  for (u64 i = 0; i < columns.size() + 2; ++i, carry >>= limb_bits) {
    if (i < columns.size()) carry += columns[i];
    const u128 placed = (carry & limb_mask) << i * limb_bits % 64;
    words[i * limb_bits / 64] |= static_cast<u64>(placed);
    words[i * limb_bits / 64 + 1] |= static_cast<u64>(placed >> 64);
  }
  mpz_t view;
  mpz_add(sum.get_mpz_t(), sum.get_mpz_t(), mpz_roinit_n(view, words.data(), words.size()));
}

void plain_dot(const u64* a, const u64* b, u64 limbs, u64 stride, u128* sums) {
  for (u64 i = 0; i < limbs; ++i)
    for (u64 j = 0; j < limbs; ++j) {
      u128 even = 0;
      u128 odd = 0;
      for (u64 at = 0; at < stride; at += 2) {
        even += u128{a[i * stride + at]} * b[j * stride + at];
        odd += u128{a[i * stride + at + 1]} * b[j * stride + at + 1];
      }
      sums[i + j] += even + odd;
    }
}

}  // namespace

LimbRows::LimbRows(u64 rows, u64 columns, Integer modulus, Backend backend)
    : rows_(rows),
      columns_(columns),
      stride_(ceil_div(columns, 8) * 8),
      modulus_(std::move(modulus)),
      backend_(backend),
      limbs_(ceil_div(bit_length(modulus_), limb_bits)) {
  require<Unavailable>(runs_on(backend), "this CPU cannot run big integers on the ", name_of(backend), " back end");
  require(modulus_ > 1 && limbs_ <= max_dot_limbs && columns <= max_columns, "a matrix has at most ", max_columns,
          " columns of at most ", max_bits, " bits");
  const Integer ones = (Integer(1) << bit_length(modulus_)) - 1;
  const u64 free_bits = bit_length(ones - modulus_);
  for (u64 i = 0; i < limbs_; ++i) {
    masks_[i] = limb_of(ones, i);
    set_if_too_large_[i] = limb_of(ones >> free_bits << free_bits, i);
  }
  words_.resize(rows * limbs_ * stride_);
}

void LimbRows::add_limbs(Integer& sum, const u64* lowest_limb) const {
  std::array<u128, max_dot_limbs> columns{};
  for (u64 i = 0; i < limbs_; ++i) columns[i] = lowest_limb[i * stride_];
  add_columns(sum, std::span(columns).first(limbs_));
}

Integer LimbRows::at(u64 row, u64 column) const {
  Integer value;
  add_limbs(value, words(row) + column);
  return value;
}

void LimbRows::set(u64 row, u64 column, const Integer& value) {
  for (u64 i = 0; i < limbs_; ++i) words(row)[i * stride_ + column] = limb_of(value, i);
}

void LimbRows::draw(u64 row, const Prg& coins, u64 stream) {
  u64* const first = words(row);
  const u64 columns = columns_;
  coins.fill(stream, 0, limbs_ * stride_ / 2, reinterpret_cast<u8*>(first));
  bool may_be_out_of_range = true;
  for (u64 i = 0; i < limbs_; ++i) {
    u64* const plane = first + i * stride_;
    const u64 mask = masks_[i];
    const u64 telling = set_if_too_large_[i];
    u64 matches = 0;  // in its top bit
    for (u64 j = 0; j < columns; ++j) matches |= (~(plane[j] &= mask) & telling) - 1;
    std::fill(plane + columns, plane + stride_, 0);
    may_be_out_of_range = may_be_out_of_range && matches >> 63 != 0;
  }
  if (!may_be_out_of_range) return;
  WordStream again(coins, stream | u64{1} << 62);
  for (u64 j = 0; j < columns; ++j)
    if (at(row, j) >= modulus_) set(row, j, random_below(again, modulus_));
}

LimbRows LimbRows::transposed() const {
  LimbRows other(columns_, rows_, modulus_, backend_);
  for (u64 i = 0; i < limbs_; ++i)
    for (u64 first = 0; first < rows_; first += 8)
      for (u64 column = 0; column < columns_; ++column)
        for (u64 row = first; row < std::min(first + 8, rows_); ++row)
          other.words(column)[i * other.stride_ + row] = words(row)[i * stride_ + column];
  return other;
}

void LimbRows::add_dot(Integer& sum, u64 row, const LimbRows& other, u64 other_row) const {
  require(stride_ == other.stride_ && limbs_ == other.limbs_, "the rows of a dot product do not fit together");
  std::array<u128, 2 * max_dot_limbs> columns{};
  (backend_ == Backend::portable ? plain_dot : ifma_dot)(words(row), other.words(other_row), limbs_, stride_,
                                                         columns.data());
  add_columns(sum, std::span(columns).first(2 * limbs_));
}

void LimbRows::RowSum::add(u64 row) {
  const u64* limbs = rows_.words(row);
  for (u64& sum : sums_) sum += *limbs++;
}

}  // namespace cryptosweep::bigint
