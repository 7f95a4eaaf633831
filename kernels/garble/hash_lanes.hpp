#pragma once

// The two hashes of half_gates.hpp on registers of lanes. Both go round by round across all their blocks,
// and the last round key carries the feed-forward.

#include "kernels/random/aes_lanes.hpp"

namespace cryptosweep::garble {
namespace {

/// k = AES(k) ^ k, under one expanded key.
template <class L, int N>
void hash_under_one(const typename L::V (&round_keys)[11], typename L::V (&k)[N]) {
  typename L::V state[N];
  unrolled<N>([&](int i) { state[i] = k[i] ^ round_keys[0]; });
  unrolled<9>([&](int n) { unrolled<N>([&](int i) { state[i] = L::round(state[i], round_keys[n + 1]); }); });
  unrolled<N>([&](int i) { k[i] = L::last_round(state[i], round_keys[10] ^ k[i]); });
}

/// k = AES(k) ^ k, with each key for its N / Keys blocks in turn. The keys are expanded on the way, and lost.
template <class L, int Keys, int N>
void hash_under_each(typename L::V (&keys)[Keys], typename L::V (&k)[N]) {
  constexpr int each = N / Keys;
  const auto next_keys = [&](int round) {
    unrolled<Keys>([&](int j) { keys[j] = next_round_key<L>(keys[j], keys[j], true, round_constants[round]); });
  };
  typename L::V state[N];
  unrolled<N>([&](int i) { state[i] = k[i] ^ keys[i / each]; });
  unrolled<9>([&](int n) {
    next_keys(n);
    unrolled<N>([&](int i) { state[i] = L::round(state[i], keys[i / each]); });
  });
  next_keys(9);
  unrolled<N>([&](int i) { k[i] = L::last_round(state[i], keys[i / each] ^ k[i]); });
}

/// hash_under_each on registers of one lane. With VAES, the second half of the keys and blocks goes beside the first.
/// The key schedules make this hash long enough to repay those moves; hash_under_one is too short.
template <int Keys, int N>
void hash_single_lanes(Xmm::V (&keys)[Keys], Xmm::V (&k)[N]) {
#ifdef __VAES__
  if constexpr (Keys % 2 == 0) {
    Ymm::V paired_keys[Keys / 2];
    Ymm::V paired[N / 2];
    unrolled<Keys / 2>([&](int j) { paired_keys[j] = Ymm::gather([&](int l) { return keys + l * Keys / 2 + j; }); });
    unrolled<N / 2>([&](int i) { paired[i] = Ymm::gather([&](int l) { return k + l * N / 2 + i; }); });
    hash_under_each<Ymm>(paired_keys, paired);
    unrolled<N / 2>([&](int i) { Ymm::scatter([&](int l) { return k + l * N / 2 + i; }, paired[i]); });
    return;
  }
#endif
  hash_under_each<Xmm>(keys, k);
}

}  // namespace
}  // namespace cryptosweep::garble
