#include "kernels/lanes/arithmetic.hpp"

#include <optional>

#include "kernels/core/errors.hpp"

namespace cryptosweep::lanes {
namespace {

std::optional<Arithmetic> the_choice;

}  // namespace

bool runs_here(Arithmetic arithmetic) {
#ifdef __x86_64__
  if (arithmetic == Arithmetic::avx2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (arithmetic == Arithmetic::ifma) return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512ifma");
#endif
  return arithmetic == Arithmetic::scalar || arithmetic == Arithmetic::emulated;
}

Arithmetic arithmetic_of(Backend backend) {
  require<Unavailable>(backend != Backend::cuda, "curves have no cuda back end");
  if (backend == Backend::portable) return Arithmetic::scalar;
  return backend == Backend::avx2 ? Arithmetic::avx2 : Arithmetic::ifma;
}

bool runs_on(Backend backend) { return backend != Backend::cuda && runs_here(arithmetic_of(backend)); }

Backend fastest_backend() {
  if (runs_on(Backend::avx512)) return Backend::avx512;
  return runs_on(Backend::avx2) ? Backend::avx2 : Backend::portable;
}

Arithmetic chosen_arithmetic() { return the_choice ? *the_choice : arithmetic_of(fastest_backend()); }

Choice::Choice(Arithmetic arithmetic) : before_(chosen_arithmetic()) {
  require<Unavailable>(runs_here(arithmetic), "this CPU lacks the vector lanes of that back end");
  the_choice = arithmetic;
}

Choice::~Choice() { the_choice = before_; }

}  // namespace cryptosweep::lanes
