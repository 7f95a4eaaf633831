#pragma once

// A point's vectors: the user's, or else fresh ones from the seed for each repeat.

#include "drivers/fentec/schemes/vectors.hpp"
#include "drivers/harness/run.hpp"

namespace cryptosweep::fentec {

template <class Message>
struct Inputs {
  Message message;
  Vector function;
  std::vector<i128> results;  ///< in the clear
};

/// What a logarithm has to find.
struct DiscreteLogSearch {
  i128 bound;
  double likely_size;
};

i128 clear_inner_product(View x, View y);

/// The parameters length, bound, x and y.
std::vector<harness::Parameter> vector_parameters(i64 max_length, i64 default_bound = 1000);

/// A point's inner product. Its constructor, like QuadraticPoint's, validates the point and throws BadInput.
struct InnerProductPoint {
  explicit InnerProductPoint(const harness::Params& params);

  /// One repeat's inputs, with that many messages end to end.
  Inputs<Vector> inputs(const harness::Run& run, u64 repeat, u64 messages = 1) const;
  DiscreteLogSearch search() const;

  InnerProduct shape;
  std::optional<Vector> x;
  std::optional<Vector> y;
};

/// The vector parameters, and matrix.
std::vector<harness::Parameter> quadratic_parameters();

struct QuadraticPoint {
  explicit QuadraticPoint(const harness::Params& params);

  Inputs<VectorPair> inputs(const harness::Run& run, u64 repeat) const;
  DiscreteLogSearch search() const;

  std::optional<Vector> x;
  std::optional<Vector> y;
  std::optional<Vector> matrix;
  QuadraticForm shape;
};

/// The parameter `clients` of multi-input schemes: by default one client for each coordinate.
harness::Parameter clients_parameter();
u64 clients_of(const harness::Params& params);

}  // namespace cryptosweep::fentec
