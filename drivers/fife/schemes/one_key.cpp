#include "drivers/fife/schemes/one_key.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace cryptosweep::fife {
namespace {

/// `count` key bits of instance i from `first` on; they start `offset` bits into the piece last taken.
struct Chunk {
  u64 i;
  u64 first;
  u64 offset;
  u64 count;
};

}  // namespace

OneKey::OneKey(const Parameters& parameters, Backend backend)
    : cipher_(Cipher::make(parameters.cipher, backend)),
      encoding_(Encoding::make(parameters.encoding, parameters.function, backend,
                               parameters.rekey ? garble::Keying::per_row : garble::Keying::fixed)),
      key_bits_(parameters.function.key_bits()),
      singleton_(parameters.singleton),
      rekey_(parameters.rekey) {
  require(!rekey_ || encoding_->circuit() != nullptr || !cipher_->traits().public_key,
          "rekey has no effect with encoding=affine and a public-key cipher");
}

/// Walks over the key bits: take(n) moves the cursors over the next n, at most a window's worth,
/// and work(places, chunk) then runs on any free thread.
template <class Take, class Work>
void OneKey::in_chunks(u64 instances, const Take& take, const Work& work) const {
  const Cipher::Traits& traits = cipher_->traits();
  const u64 grain = traits.grain;
  const u64 bytes_per_bit = keys_per_bit() * std::max(traits.secret_bytes, traits.public_bytes);
  const u64 piece = window_bytes / bytes_per_bit / grain * grain;
  for (u64 first = 0; first < key_bits_; first += piece) {
    const u64 count = std::min(piece, key_bits_ - first);
    const auto pointers = take(count);
    const u64 chunks = ceil_div(count, grain);
    parallel_for(instances * chunks, [&](u64 task) {
      const u64 offset = task % chunks * grain;
      work(pointers, Chunk{task / chunks, first + offset, offset, std::min(grain, count - offset)});
    });
  }
}

u64 OneKey::key_of(u64 j, const u8* y, const u8* choices) const {
  const auto value = static_cast<u64>(bit_at(y, j));
  return singleton_ ? 2 * value + static_cast<u64>(bit_at(choices, j)) : value;
}

void OneKey::setup(View numbers, const Prg& coins, Writer& secret_key, Writer& public_key) const {
  const u64 secret = keys_per_bit() * cipher_->traits().secret_bytes;
  const u64 open = keys_per_bit() * cipher_->traits().public_bytes;
  in_chunks(
      numbers.size(), [&](u64 bits) { return std::pair(secret_key.take(bits * secret), public_key.take(bits * open)); },
      [&](const auto& at, const Chunk& chunk) {
        const auto& [msk, mpk] = at;
        cipher_->generate({coins, numbers[chunk.i], chunk.first * keys_per_bit()}, chunk.count * keys_per_bit(),
                          msk[chunk.i] + chunk.offset * secret, mpk[chunk.i] + chunk.offset * open);
      });
}

void OneKey::keygen(View numbers, const u8* y, const Prg& coins, Reader& secret_key, Writer& function_key) const {
  const u64 stride = 16 * ceil_div(choice_bytes(), 16);
  std::vector<u8> choices(numbers.size() * stride);
  if (singleton_) {
    const auto at = function_key.take(choice_bytes());
    for (u64 i = 0; i < numbers.size(); ++i) {
      coins.fill(numbers[i], 0, stride / 16, choices.data() + i * stride);
      std::copy_n(choices.data() + i * stride, choice_bytes(), at[i]);
    }
  }
  const u64 size = cipher_->traits().secret_bytes;
  const u64 keys = keys_per_bit();
  in_chunks(
      numbers.size(),
      [&](u64 bits) { return std::pair(secret_key.take(bits * keys * size), function_key.take(bits * size)); },
      [&](const auto& at, const Chunk& chunk) {
        const auto& [msk, fk] = at;
        const u8* from = msk[chunk.i] + chunk.offset * keys * size;
        u8* to = fk[chunk.i] + chunk.offset * size;
        for (u64 k = 0; k < chunk.count; ++k) {
          const u8* key = from + (k * keys + key_of(chunk.first + k, y, choices.data() + chunk.i * stride)) * size;
          if (size == 16)  // a copy of known size is two instructions, not a call
            std::memcpy(to + k * size, key, 16);
          else
            std::memcpy(to + k * size, key, size);
        }
      });
}

void OneKey::encrypt(View numbers, std::span<const View> messages, const Prg& coins, Block nonce, Reader& public_key,
                     Writer& ciphertext) const {
  const Prg cipher_coins = coins.derive("cipher");
  const u64 size = keys_per_bit() * cipher_->traits().public_bytes;
  const auto seal = [&](const Encoding::LabelPairs& label_pairs) {
    in_chunks(
        numbers.size(),
        [&](u64 bits) { return std::pair(public_key.take(bits * size), ciphertext.take(sealed_bytes(bits))); },
        [&](const auto& at, const Chunk& chunk) {
          const auto& [mpk, ct] = at;
          Block labels[4 * Cipher::max_grain];
          label_pairs(chunk.i, chunk.first, {labels, 2 * chunk.count});
          if (singleton_)
            for (u64 k = 4 * chunk.count; k-- > 0;) labels[k] = labels[k / 2];
          const u64 first_key = chunk.first * keys_per_bit();
          cipher_->seal({cipher_coins, numbers[chunk.i], first_key}, {nonce, rekey_, numbers[chunk.i], first_key},
                        mpk[chunk.i] + chunk.offset * size, {labels, chunk.count * keys_per_bit()},
                        encoding_->label_bits(), ct[chunk.i] + sealed_bytes(chunk.offset));
        });
  };
  encoding_->encode(numbers, messages, coins, nonce, seal, ciphertext);
}

void OneKey::decrypt(View numbers, const u8* y, Block nonce, Reader& function_key, Reader& ciphertext,
                     std::span<Vector> results) const {
  std::vector<u8> choices;
  if (singleton_) {
    const auto at = function_key.take(choice_bytes());
    for (u64 i = 0; i < numbers.size(); ++i) choices.insert(choices.end(), at[i], at[i] + choice_bytes());
  }
  const u64 size = cipher_->traits().secret_bytes;
  const auto open = [&](Block* labels, u64 stride) {
    in_chunks(
        numbers.size(),
        [&](u64 bits) { return std::pair(function_key.take(bits * size), ciphertext.take(sealed_bytes(bits))); },
        [&](const auto& at, const Chunk& chunk) {
          const auto& [fk, ct] = at;
          u32 positions[Cipher::max_grain];
          const u8* own_choices = choices.data() + chunk.i * choice_bytes();
          for (u64 k = 0; k < chunk.count; ++k)
            positions[k] = k * keys_per_bit() + key_of(chunk.first + k, y, own_choices);
          cipher_->open({nonce, rekey_, numbers[chunk.i], chunk.first * keys_per_bit()},
                        fk[chunk.i] + chunk.offset * size, ct[chunk.i] + sealed_bytes(chunk.offset), positions,
                        encoding_->label_bits(), {labels + chunk.i * stride + chunk.first, chunk.count});
        });
  };
  encoding_->decode(numbers, nonce, open, ciphertext, results);
}

}  // namespace cryptosweep::fife
