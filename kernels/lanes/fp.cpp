#include "kernels/lanes/fp.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "kernels/core/errors.hpp"
#include "kernels/lanes/p256_avx2.hpp"

namespace cryptosweep::lanes {
namespace {

using Number = std::array<u64, Field::max_prime_words + 2>;

mpz_class integer_of(std::span<const u64> words) {
  mpz_class x;
  mpz_import(x.get_mpz_t(), words.size(), -1, sizeof(u64), 0, 0, words.data());
  return x;
}

u64 bits_of(const mpz_class& x) { return mpz_sizeinbase(x.get_mpz_t(), 2); }

mpz_class inverse_modulo(const mpz_class& x, const mpz_class& modulus) {
  mpz_class inverse;
  require(mpz_invert(inverse.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t()) != 0, "lanes need an odd prime");
  return inverse;
}

const Kernels& general_kernels(Arithmetic arithmetic, u64 bits) {
  require<Unavailable>(arithmetic != Arithmetic::scalar && runs_here(arithmetic), "this CPU lacks those lanes");
  std::span sizes = emulated_kernels;
#ifdef __x86_64__
  if (arithmetic == Arithmetic::avx2) sizes = avx2_kernels;
  if (arithmetic == Arithmetic::ifma) sizes = ifma_kernels;
#endif
  const auto found = std::ranges::find_if(
      sizes, [&](const Kernels& each) { return each.least_bits <= bits && bits <= each.most_bits; });
  require(found != sizes.end() && bits <= 64 * Field::max_prime_words, "no lanes fit a prime of ", bits, " bits");
  return *found;
}

Kernels kernels_for(Arithmetic arithmetic, const mpz_class& p) {
  Kernels kernels = general_kernels(arithmetic, bits_of(p));
#ifdef __x86_64__
  if (arithmetic == Arithmetic::avx2 && p == integer_of(p256_prime)) {
    require<std::logic_error>(kernels.limbs == p256_limbs && kernels.limb_bits == p256_limb_bits,
                              "the kernels of P-256 are written for other limbs");
    kernels.product = p256_product;
    kernels.square = p256_square;
    kernels.doublings = p256_doublings;
    kernels.lone_doublings = p256_lone_doublings;
    kernels.addition = p256_addition;
    kernels.chord = p256_chord;
    kernels.affine_addition = p256_affine_addition;
  }
#endif
  return kernels;
}

u64 word_of(const Kernels& kernels, i64 limb) {
  return kernels.has_doubles ? std::bit_cast<u64>(static_cast<double>(limb)) : limb;
}

i64 limb_in(const Kernels& kernels, u64 word) {
  return kernels.has_doubles ? static_cast<i64>(std::bit_cast<double>(word)) : static_cast<i64>(word);
}

/// The residue as the kernels want it: in doubles the one that is nearest to zero.
mpz_class least(const Kernels& kernels, const mpz_class& x, const mpz_class& modulus) {
  mpz_class residue;
  mpz_mod(residue.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return kernels.has_doubles && 2 * residue > modulus ? mpz_class(residue - modulus) : residue;
}

/// The same integer in every lane. The top limb takes all that the others leave.
void fill(const Kernels& kernels, Limbs& out, mpz_class x) {
  for (u64 i = 0; i < kernels.limbs; ++i) {
    const mpz_class limb = i + 1 < kernels.limbs ? least(kernels, x, mpz_class(1) << kernels.limb_bits) : x;
    std::fill_n(&out.words[i * kernels.lanes], kernels.lanes, word_of(kernels, limb.get_si()));
    x = (x - limb) >> kernels.limb_bits;
  }
}

void describe(const Kernels& kernels, const mpz_class& p, Modulus& modulus) {
  const mpz_class radix = mpz_class(1) << kernels.limb_bits;
  const u64 below_top = kernels.limb_bits * (kernels.limbs - 1);
  fill(kernels, modulus.p, p);
  modulus.inverse = word_of(kernels, least(kernels, -inverse_modulo(p, radix), radix).get_si());
  if (kernels.has_doubles) {
    modulus.top_inverse = mpq_class(mpz_class(1) << below_top, p).get_d();
    const mpz_class over_top = inverse_modulo(mpz_class(1) << below_top, p);
    for (u64 k = 0; k + 1 < kernels.limbs; ++k)
      fill(kernels, modulus.folds[k], least(kernels, over_top << k * kernels.limb_bits, p));
  } else {
    fill(kernels, modulus.offset, (2 * max_weight + 1) * p);
    fill(kernels, modulus.complement, (radix << below_top) - p);
    modulus.top_shift = std::max<u64>(bits_of(p) - below_top, 20) - 20;
    modulus.top_reciprocal = mpz_class(radix / ((p >> (below_top + modulus.top_shift)) + 1)).get_ui();
  }
}

}  // namespace

Field::Field(Arithmetic arithmetic, std::span<const u64> prime, std::span<const u64> outer_one)
    : kernels(kernels_for(arithmetic, integer_of(prime))) {
  const mpz_class p = integer_of(prime);
  words_ = mpz_size(p.get_mpz_t());
  std::copy_n(prime.begin(), words_, prime_.begin());
  describe(kernels, p, modulus);

  // Each term adds up to 4 p^2 / R to a result, which must stay below 2p.
  const mpz_class R = mpz_class(1) << kernels.limb_bits * kernels.limbs;
  most_terms_ = std::min<mpz_class>(R / (4 * p), max_terms).get_ui();

  const auto set = [&](Fp& x, const mpz_class& value) {
    x.field = this;
    fill(kernels, x.limbs, least(kernels, value, p));
  };
  set(zero_, 0);
  set(one_, R);
  const std::array ones{mpz_class(1), integer_of(outer_one)};
  for (u64 form = 0; form < ones.size(); ++form) {
    set(into_.at(form), R * R * inverse_modulo(ones.at(form), p));
    set(out_of_.at(form), ones.at(form));
  }
}

const Field* Field::chosen(std::span<const u64> prime, std::span<const u64> outer_one) {
  const Arithmetic arithmetic = chosen_arithmetic();
  if (arithmetic == Arithmetic::scalar) return nullptr;
  using Words = std::vector<u64>;
  static std::map<std::tuple<Arithmetic, Words, Words>, Field> fields;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::tuple key(arithmetic, Words(prime.begin(), prime.end()), Words(outer_one.begin(), outer_one.end()));
  return &fields.try_emplace(key, arithmetic, prime, outer_one).first->second;
}

Fp Field::load(const PerLane<const u64*>& numbers, Form form) const {
  PerLane<Number> padded{};
  for (u64 lane = 0; lane < lanes(); ++lane)
    if (numbers[lane] != nullptr) std::copy_n(numbers[lane], words_, padded[lane].begin());
  Fp x(*this);
  for (u64 i = 0, bit = 0; i < kernels.limbs; ++i, bit += kernels.limb_bits)
    for (u64 lane = 0; lane < lanes(); ++lane) {
      const u128 pair = u128{padded[lane][bit / 64 + 1]} << 64 | padded[lane][bit / 64];
      const u64 limb = static_cast<u64>(pair >> bit % 64) & ((u64{1} << kernels.limb_bits) - 1);
      x.limbs.words[i * lanes() + lane] = word_of(kernels, static_cast<i64>(limb));
    }
  return combination<1>(x) * into_.at(static_cast<u64>(form));
}

Fp Field::constant(const u64* number, Form form) const {
  PerLane<const u64*> numbers;
  numbers.fill(number);
  return load(numbers, form);
}

void Field::store(const Fp& x, const PerLane<u64*>& numbers, Form form) const {
  const Fp settled = combination<1>(x * out_of_.at(static_cast<u64>(form)));
  const auto size = static_cast<mp_size_t>(words_ + 1);
  for (u64 lane = 0; lane < lanes(); ++lane) {
    if (numbers[lane] == nullptr) continue;
    Number number{};
    i64 carry = 0;
    for (u64 i = 0, bit = 0; i < kernels.limbs; ++i, bit += kernels.limb_bits) {
      carry += limb_in(kernels, settled.limbs.words[i * lanes() + lane]);
      if (kernels.has_doubles) carry += limb_in(kernels, modulus.p.words[i * lanes()]);  // to be from 0 to 2p too
      const u128 limb = u128{carry & ((u64{1} << kernels.limb_bits) - 1)} << bit % 64;
      number[bit / 64] |= static_cast<u64>(limb);
      number[bit / 64 + 1] |= static_cast<u64>(limb >> 64);
      carry >>= kernels.limb_bits;
    }
    Number less;
    const bool is_below_p = mpn_sub_n(less.data(), number.data(), prime_.data(), size) != 0;
    std::copy_n((is_below_p ? number : less).begin(), words_, numbers[lane]);
  }
}

Fp dot(std::span<const Fp* const> factors) {
  const Field& field = *factors.front()->field;
  const u64 terms = factors.size() / 2;
  require<std::logic_error>(terms <= field.most_terms(), "a dot product has too many terms for its lanes");
  const Limbs* limbs[2 * max_terms];
  for (u64 i = 0; i < 2 * terms; ++i) limbs[i] = &factors[i]->limbs;
  Fp out(field);
  field.kernels.dot(field.modulus, out.limbs, limbs, terms);
  return out;
}

Fp shuffled(const PerLane<const Fp*>& sources, const PerLane<u8>& from) {
  const Field& field = *sources[0]->field;
  PerLane<const u64*> rows;
  for (u64 lane = 0; lane < field.lanes(); ++lane) rows[lane] = &sources[lane]->limbs.words[from[lane]];
  Fp out(field);
  field.kernels.gather(out.limbs, rows.data(), field.lanes());
  return out;
}

Fp swapped(const Fp& a, u64 distance) {
  PerLane<const Fp*> sources;
  sources.fill(&a);
  PerLane<u8> from;
  for (u64 lane = 0; lane < max_lanes; ++lane) from[lane] = static_cast<u8>(lane ^ distance);
  return shuffled(sources, from);
}

}  // namespace cryptosweep::lanes
