#pragma once

// What each CPU back end provides to WordPrime, which states the contracts. word_lanes.hpp has their one source.

#include "kernels/core/block.hpp"

namespace cryptosweep::ring {

struct WordModulus {
  double p;
  double reciprocal;
};

/// weight * row[i]
struct WeightedRow {
  const double* row;
  double weight;
};

/// Node j of a transform splits x^len - w[j]^2 into its children 2j, x^(len/2) - w[j], and 2j + 1.
struct WordKernels {
  void (*forward)(WordModulus, const double* w, double* x, u64 n, u64 node);
  void (*inverse)(WordModulus, const double* inverse_w, double* x, u64 n, u64 node);
  void (*multiply)(WordModulus, const double* a, const double* b, bool adds, double* out, u64 n);
  void (*combine)(WordModulus, const WeightedRow* terms, u64 count, double* out, u64 n);
  void (*pack)(WordModulus, const double* x, u8* out, u64 n);
  bool (*unpack)(WordModulus, const u8* in, double offset, double* x, u64 n);
};

extern const WordKernels word_kernels_portable;
extern const WordKernels word_kernels_avx2;
extern const WordKernels word_kernels_avx512;

}  // namespace cryptosweep::ring
