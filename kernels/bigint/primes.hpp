#pragma once

#include "kernels/bigint/montgomery.hpp"

namespace cryptosweep::bigint {

/// The largest prime of that many bits, from 2 up.
Integer largest_prime(u64 bits);

/// A prime 2q + 1 with q prime and its two leading bits set, of 64 bits or more.
/// It depends on the coins alone, and not on the threads that search.
Integer random_safe_prime(u64 bits, Backend backend, const Prg& coins);

/// The safe prime of RFC 3526, for 2048 or 3072 bits.
Integer standard_safe_prime(u64 bits);

}  // namespace cryptosweep::bigint
