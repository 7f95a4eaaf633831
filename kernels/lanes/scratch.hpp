#pragma once

// Room for numbers in lanes that are secret.

#include <vector>

#include "kernels/lanes/points.hpp"

namespace cryptosweep::lanes {

inline void erase(Fp& x) {
  if (x.field != nullptr) x = x.field->zero();
}
inline void erase(Fp2& x) { erase(x.a), erase(x.b); }
template <class F>
void erase(Affine<F>& p) {
  erase(p.x), erase(p.y);
}
template <class F>
void erase(Jacobian<F>& p) {
  erase(p.x), erase(p.y), erase(p.z);
}

template <class T>
struct ErasingAllocator : std::allocator<T> {
  void destroy(T* item) { erase(*item); }
};

/// Unlike a SecretVector it wipes only the words that are in use, which are as little as a fifth of an Fp.
template <class T>
using Scratch = std::vector<T, ErasingAllocator<T>>;

}  // namespace cryptosweep::lanes
