#include "kernels/lanes/splitter.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/lanes/fp.hpp"

namespace cryptosweep::lanes {
namespace {

void set_lowest_words(std::span<u64> words, mpz_class x) {
  mpz_fdiv_r_2exp(x.get_mpz_t(), x.get_mpz_t(), 64 * words.size());
  mpz_export(words.data(), nullptr, -1, sizeof(u64), 0, 0, x.get_mpz_t());
}

}  // namespace

Splitter::Splitter(std::span<const mpz_class> basis, std::span<const mpz_class> coordinates_of_order)
    : parts_(coordinates_of_order.size()) {
  mpz_class r;
  mpz_class largest_part;
  for (u64 row = 0; row < parts_; ++row) r += coordinates_of_order[row] * basis[row * parts_];
  for (const mpz_class& entry : basis) largest_part += abs(entry);
  ratios_ = {parts_, mpz_size(r.get_mpz_t()) + 1};
  basis_ = {basis.size(), mpz_sizeinbase(largest_part.get_mpz_t(), 2) / 64 + 1};
  for (u64 row = 0; row < parts_; ++row) {
    set_lowest_words(ratios_[row], (abs(coordinates_of_order[row]) << 64 * ratios_.width()) / r);
    for (u64 i = row * parts_; i < (row + 1) * parts_; ++i)
      set_lowest_words(basis_[i], sgn(coordinates_of_order[row]) * basis[i]);
  }
}

// The parts are short, so their lowest words are all that needs computing.
ScalarList Splitter::split(const ScalarList& ks) const {
  if (parts_ == 1 || ks.width() == 1) return ks;
  const u64 fraction = ratios_.width();
  const u64 width = basis_.width();
  require<std::logic_error>(ks.width() <= fraction, "a scalar is too long to split");
  const auto words = [](u64 count) { return static_cast<mp_size_t>(count); };
  ScalarList parts(ks.size() * parts_, width);
  for (u64 i = 0; i < ks.size(); ++i) {
    std::copy_n(ks[i].begin(), std::min(width, ks.width()), parts[i * parts_].begin());
    for (u64 row = 0; row < parts_; ++row) {
      std::array<u64, 2 * (Field::max_prime_words + 1)> product{};
      mpn_mul(product.data(), ratios_[row].data(), words(fraction), ks[i].data(), words(ks.width()));
      u64* const nearest = &product[fraction];
      mpn_add_1(nearest, nearest, words(width), product[fraction - 1] >> 63);
      for (u64 part = 0; part < parts_; ++part)
        for (u64 word = 0; word < width; ++word)
          mpn_submul_1(&parts[i * parts_ + part][word], basis_[row * parts_ + part].data(), words(width - word),
                       nearest[word]);
    }
  }
  return parts;
}

}  // namespace cryptosweep::lanes
