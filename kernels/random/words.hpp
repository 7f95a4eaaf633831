#pragma once

#include <array>

#include "kernels/random/prg.hpp"

namespace cryptosweep {

/// One stream of a generator, a word at a time. The generator must outlive it.
class WordStream {
 public:
  WordStream(const Prg& coins, u64 stream) : coins_(coins), stream_(stream) {}
  WordStream(Prg&&, u64) = delete;

  u64 next() {
    if (left_ == 0) {
      coins_.fill(stream_, blocks_drawn_, words_.size() / 2, reinterpret_cast<u8*>(words_.data()));
      blocks_drawn_ += words_.size() / 2;
      left_ = words_.size();
    }
    return words_[--left_];
  }

 private:
  const Prg& coins_;
  u64 stream_;
  u64 blocks_drawn_ = 0;
  std::array<u64, 128> words_{};
  u64 left_ = 0;
};

}  // namespace cryptosweep
