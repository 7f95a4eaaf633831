#include "drivers/fivegen/schemes/basic_ore.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/io/envelope.hpp"

namespace cryptosweep::fivegen {
namespace {

constexpr std::string_view kind = "ore.ct";
/// Slots to a record, and to a call of AES.
constexpr u64 run = 2048;

}  // namespace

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
    key.values[i] = key.values[other];
    key.values[other] = static_cast<u32>(i);
  }
  return key;
}

void BasicOre::encrypt(const Key& key, u64 value, const Prg& coins, Storage& out) const {
  require(value < domain_, "a value must be below the domain's size, ", domain_);
  const Prg prf(backend_, key.prf);
  const auto slot = static_cast<u32>(std::ranges::find(key.values, value) - key.values.begin());
  const Block slot_key = prf.block(0, slot) & mask_;
  const Block nonce = coins.block(0) & mask_;
  const u64 key_bytes = ceil_div(lambda_, 8);
  const u64 bytes = ceil_div(domain_, 8);
  const FieldWriter fields =
      FieldWriter().bytes({bytes_of(&slot_key), key_bytes}).word(slot).bytes({bytes_of(&nonce), key_bytes});
  Envelope{std::string(kind), 1, bytes, fields.written()}.write(out);

  const Aes128 hash(backend_, nonce);
  for (u64 done = 0; done < bytes; done += window_bytes) {
    const u64 some = std::min(window_bytes, bytes - done);
    u8* bits = out.append(some);
    std::memset(bits, 0, some);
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
          byte |= ((hashes[i + k].lo ^ keys[i + k].lo ^ (key.values[first + i + k] < value ? 1 : 0)) & 1) << k;
        bits[(part * run + i) / 8] = static_cast<u8>(byte);
      }
    });
  }
}

BasicOre::Header BasicOre::header_of(Storage& ciphertext) const {
  const Envelope envelope = Envelope::read(ciphertext, kind);
  FieldReader fields(envelope.fields);
  Header header{{}, 0, {}, envelope.header_bytes};
  std::ranges::copy(fields.bytes(ceil_div(lambda_, 8)), bytes_of(&header.slot_key));
  header.slot = fields.word();
  std::ranges::copy(fields.bytes(ceil_div(lambda_, 8)), bytes_of(&header.nonce));
  require<CorruptObject>(
      fields.rest().empty() && header.slot < domain_ && ciphertext.size() - header.bytes == ceil_div(domain_, 8),
      "the ciphertext is damaged, or was made for other parameters");
  return header;
}

bool BasicOre::is_less(Storage& left, Storage& right) const {
  const Header own = header_of(left);
  const Header other = header_of(right);
  Block hash = own.slot_key;
  Aes128(backend_, other.nonce).encrypt_portably({&hash, 1});
  return bit_at(right.read(other.bytes + own.slot / 8, 1), own.slot % 8) != (((hash ^ own.slot_key).lo & 1) != 0);
}

}  // namespace cryptosweep::fivegen
