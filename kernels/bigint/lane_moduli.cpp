#include "kernels/bigint/lane_moduli.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"

namespace cryptosweep::bigint {
namespace {

/// Limb j of the number in lane i is word 8j + i.
struct alignas(64) Planes {
  void set(u64 lane, const Integer& x) {
    for (u64 j = 0; j * limb_bits < bit_length(x); ++j) {
      const auto word = static_cast<mp_size_t>(j * limb_bits / 64);
      const u128 two = u128{mpz_getlimbn(x.get_mpz_t(), word + 1)} << 64 | mpz_getlimbn(x.get_mpz_t(), word);
      words[j * LaneModuli::lanes + lane] = static_cast<u64>(two >> (j * limb_bits % 64)) & limb_mask;
    }
  }
  Integer get(u64 lane, u64 limbs) const {
    Integer x;
    const auto size = static_cast<mp_size_t>(limbs + 1);
    u64* out = mpz_limbs_write(x.get_mpz_t(), size);
    std::fill_n(out, size, 0);
    for (u64 j = 0; j < limbs; ++j) {
      const u128 two = u128{words[j * LaneModuli::lanes + lane] & limb_mask} << (j * limb_bits % 64);
      out[j * limb_bits / 64] |= static_cast<u64>(two);
      out[j * limb_bits / 64 + 1] |= static_cast<u64>(two >> 64);
    }
    mpz_limbs_finish(x.get_mpz_t(), size);
    return x;
  }

  u64 words[max_lane_limbs * LaneModuli::lanes]{};
};

}  // namespace

LaneModuli::LaneModuli(std::span<const Integer> moduli, Backend backend) : moduli_(moduli), backend_(backend) {
  require<Unavailable>(runs_on(backend), "this CPU cannot run big integers on the ", name_of(backend), " back end");
  for (const Integer& modulus : moduli) {
    require(modulus > 1 && mpz_odd_p(modulus.get_mpz_t()), "a modulus is odd and above 1");
    bits_ = std::max(bits_, bit_length(modulus));
  }
  require(!moduli.empty() && moduli.size() <= lanes && bits_ <= max_bits, "lanes take 1 to ", lanes,
          " moduli of at most ", max_bits, " bits");
}

u32 LaneModuli::pass_fermat() const {
  u32 passed = 0;
  if (backend_ == Backend::portable) {
    for (u64 i = 0; i < moduli_.size(); ++i) passed |= (power(2, moduli_[i] - 1, moduli_[i]) == 1 ? 1U : 0U) << i;
    return passed;
  }
  const u64 limbs = ceil_div(bits_ + 4, limb_bits);
  Planes moduli;
  Planes powers;
  Integers ones;
  for (u64 i = 0; i < moduli_.size(); ++i) {
    moduli.set(i, moduli_[i]);
    powers.set(i, ones.emplace_back((Integer(1) << limbs * limb_bits) % moduli_[i]));
  }
  ifma_lanes(limbs).fermat(moduli.words, bits_, powers.words);
  for (u64 i = 0; i < moduli_.size(); ++i) passed |= (powers.get(i, limbs) % moduli_[i] == ones[i] ? 1U : 0U) << i;
  return passed;
}

// A draw is a random number below R = 2^(52 limbs), divided by R, since that is what Montgomery's product does.
Integers LaneModuli::product_of_draws(const Prg& coins, std::span<const u64> streams, u64 index) const {
  const u64 limbs = ceil_div(bits_ + 64, limb_bits);
  Planes draw;
  const auto fill = [&](u64 stream) {
    coins.fill(stream, index * (sizeof draw / sizeof(Block)), limbs * lanes / 2, reinterpret_cast<u8*>(draw.words));
  };
  Integers products(moduli_.size(), 1);
  if (backend_ == Backend::portable) {
    for (const u64 stream : streams) {
      fill(stream);
      for (u64 i = 0; i < moduli_.size(); ++i) products[i] = products[i] * draw.get(i, limbs) % moduli_[i];
    }
    for (u64 i = 0; i < moduli_.size(); ++i)
      products[i] =
          products[i] * power(moduli_[i] / 2 + 1, limbs * limb_bits * streams.size(), moduli_[i]) % moduli_[i];
    return products;
  }
  Planes moduli;
  Planes running;
  for (u64 i = 0; i < moduli_.size(); ++i) moduli.set(i, moduli_[i]), running.set(i, 1);
  const auto multiply = ifma_lanes(limbs).multiply;
  for (const u64 stream : streams) {
    fill(stream);
    multiply(moduli.words, draw.words, running.words);
  }
  for (u64 i = 0; i < moduli_.size(); ++i) products[i] = running.get(i, limbs) % moduli_[i];
  return products;
}

}  // namespace cryptosweep::bigint
