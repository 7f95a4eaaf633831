#include "drivers/fivegen/schemes/basic_ore.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep::fivegen {
namespace {

constexpr std::string_view kind = "ore.ct";
constexpr std::string_view ore_key_kind = "ore.msk";
/// Slots to a record, and to a call of AES.
constexpr u64 run = 2048;

}  // namespace

/// The left part (k', h), and the nonce r of the right one. The bits v_j follow as one record.
struct BasicOre::Header {
  void visit(Archive& archive) {
    archive.bytes({bytes_of(&k_prime), ceil_div(lambda, 8)});
    archive.raw(h);
    archive.bytes({bytes_of(&r), ceil_div(lambda, 8)});
  }

  u64 lambda;
  Block k_prime{};
  u32 h = 0;
  Block r{};
  u64 v_offset = 0;  ///< set by header_of
};

BasicOre::BasicOre(u64 domain, u64 lambda, Backend backend) : domain_(domain), lambda_(lambda), backend_(backend) {
  require(domain >= 2 && domain <= max_domain && lambda >= 1 && lambda <= 128, "the domain is from 2 to 2^32, ",
          "and lambda at most 128");
  mask_ = std::bit_cast<Block>(~u128{0} >> (128 - lambda));
}

double BasicOre::ciphertext_bits(double domain, u64 lambda) {
  return domain + 2 * static_cast<double>(lambda) + std::ceil(std::log2(domain));
}

BasicOre::Key BasicOre::setup(const Prg& coins) const {
  Key key{coins.block(0), std::vector<u32>(domain_)};
  Block random[run];
  for (u64 i = 0; i < domain_; ++i) {  // Fisher and Yates, from the inside out
    if (i % run == 0) coins.fill(1, i, random);
    const u64 other = scale_below(random[i % run], i + 1);
    key.pi_inverse[i] = key.pi_inverse[other];
    key.pi_inverse[other] = static_cast<u32>(i);
  }
  return key;
}

std::string BasicOre::label() const { return concat("ore ", domain_, " ", lambda_); }

void BasicOre::store_key(const Key& key, Storage& out) const {
  Archive archive;
  archive.constant(key.k);
  archive.begin_records(domain_, sizeof(u32));
  archive.constant({reinterpret_cast<const u8*>(key.pi_inverse.data()), domain_ * sizeof(u32)});
  archive.store(ore_key_kind, label(), out);
}

BasicOre::Key BasicOre::load_key(Storage& in) const {
  const std::vector<u8> bytes = Archive::load(ore_key_kind, label(), in);
  Archive archive(bytes);
  Key key{{}, std::vector<u32>(domain_)};
  archive.raw(key.k);
  archive.bytes({reinterpret_cast<u8*>(key.pi_inverse.data()), domain_ * sizeof(u32)});
  archive.finish_reading();
  std::vector<bool> is_taken(domain_);
  for (const u32 value : key.pi_inverse) {
    require<CorruptObject>(value < domain_ && !is_taken[value], "the secret key's permutation is damaged");
    is_taken[value] = true;
  }
  return key;
}

void BasicOre::encrypt(const Key& key, u64 x, const Prg& coins, Storage& out) const {
  require(x < domain_, "a value must be below the domain's size, ", domain_);
  const Prg prf(backend_, key.k);
  const auto h = static_cast<u32>(std::ranges::find(key.pi_inverse, x) - key.pi_inverse.begin());  // pi(x)
  const Block r = coins.block(0) & mask_;
  const u64 bytes = ceil_div(domain_, 8);
  Archive::store_header({std::string(kind), 1, bytes, {}}, Header{lambda_, prf.block(0, h) & mask_, h, r}, out);

  // v_j = CMP(pi^-1(j), x) xor H(F(k, j), r)
  const Aes128 hash(backend_, r);
  for (u64 done = 0; done < bytes; done += window_bytes) {
    const u64 some = std::min(window_bytes, bytes - done);
    u8* v = out.append(some);
    std::memset(v, 0, some);
    parallel_for(ceil_div(8 * some, run), [&](u64 part) {
      const u64 first = 8 * done + part * run;
      const u64 count = std::min(run, domain_ - first);
      Block keys[run];
      Block hashes[run];
      prf.fill(0, first, {keys, count});
      for (u64 i = 0; i < count; ++i) hashes[i] = keys[i] & mask_;
      hash.encrypt_portably({hashes, count});
      for (u64 i = 0; i < count; i += 8) {
        u64 byte = 0;
        for (u64 k = 0; k < 8 && i + k < count; ++k)
          byte |= ((hashes[i + k].lo ^ keys[i + k].lo ^ (key.pi_inverse[first + i + k] < x ? 1 : 0)) & 1) << k;
        v[(part * run + i) / 8] = static_cast<u8>(byte);
      }
    });
  }
}

BasicOre::Header BasicOre::header_of(Storage& ciphertext) const {
  const Envelope envelope = Envelope::read(ciphertext, kind);
  Header header{.lambda = lambda_, .v_offset = envelope.header_bytes};
  Archive::read_into(header, envelope.fields);
  require<CorruptObject>(header.h < domain_ && ciphertext.size() - header.v_offset == ceil_div(domain_, 8),
                         "the ciphertext is damaged, or was made for other parameters");
  return header;
}

bool BasicOre::is_less(Storage& left, Storage& right) const {
  const Header ct_1 = header_of(left);
  const Header ct_2 = header_of(right);
  const bool v_h = bit_at(right.read(ct_2.v_offset + ct_1.h / 8, 1), ct_1.h % 8);
  Block hash = ct_1.k_prime;
  Aes128(backend_, ct_2.r).encrypt_portably({&hash, 1});
  return v_h != (((hash ^ ct_1.k_prime).lo & 1) != 0);  // v_h xor H(k', r)
}

}  // namespace cryptosweep::fivegen
