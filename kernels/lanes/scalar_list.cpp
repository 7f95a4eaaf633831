#include "kernels/lanes/scalar_list.hpp"

namespace cryptosweep::lanes {

u64 ScalarList::bits() const {
  for (u64 word = width_; word-- > 0;) {
    u64 unlike_sign = 0;
    for (u64 i = 0; i < size(); ++i) unlike_sign |= (*this)[i][word] ^ -u64{is_negative(i)};
    if (unlike_sign != 0) return 64 * word + std::bit_width(unlike_sign);
  }
  return 0;
}

// A place counts as positive where the next bit is set, and the last place where it is not, as that is the sign.
i64 ScalarList::odd_digit(u64 i, u64 first, u64 count, u64 spacing, u64 n) const {
  u64 positive = 0;
  if (spacing == 1)
    positive = bits_at(i, first + 1, count);
  else
    for (u64 t = 0; t < count; ++t) positive |= bit_at(i, first + t * spacing + 1) << t;
  if (first + (count - 1) * spacing + 1 == n) positive ^= u64{1} << (count - 1);
  return static_cast<i64>(2 * positive + 1 - (u64{1} << count));
}

}  // namespace cryptosweep::lanes
