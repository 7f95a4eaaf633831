#include "drivers/fentec/schemes/basis.hpp"

namespace cryptosweep::fentec {

RandomBasis::RandomBasis(u64 dimension, const Prg& coins) : dimension_(dimension), factors_(dimension * dimension) {
  parallel_for(dimension, [&](u64 i) {
    WordStream random(coins, i);
    for (u64 j = 0; j < dimension; ++j) factors_[i * dimension + j] = pairing::random_scalar(random);
  });
  invert_diagonal();
}

void RandomBasis::invert_diagonal() {
  Scalars diagonal;
  determinant_ = 1;
  for (u64 i = 0; i < dimension_; ++i) determinant_ *= diagonal.emplace_back(row(i)[i]);
  require<CorruptObject>(!determinant_.isZero(), "a stored matrix is singular");
  inverse_diagonal_ = pairing::inverses(diagonal);
}

Scalars RandomBasis::times(std::span<const Fr> v) const {
  require(v.size() == dimension_, "a vector does not fit its basis");
  Scalars upper(dimension_);
  parallel_for(dimension_, [&](u64 i) { upper[i] = pairing::inner_product(row(i).subspan(i), v.subspan(i)); });
  Scalars product = upper;
  parallel_for(dimension_,
               [&](u64 i) { product[i] += pairing::inner_product(row(i).first(i), std::span(upper).first(i)); });
  return product;
}

Scalars RandomBasis::dual_times(Scalars v) const {
  require(v.size() == dimension_, "a vector does not fit its basis");
  for (u64 i = 0; i < dimension_; ++i) {
    v[i] *= inverse_diagonal_[i];
    for (u64 j = i + 1; j < dimension_; ++j) v[j] -= row(i)[j] * v[i];
  }
  for (u64 i = dimension_; i-- > 0;)
    for (u64 j = 0; j < i; ++j) v[j] -= row(i)[j] * v[i];
  return v;
}

void RandomBasis::visit(Archive& archive, u64 dimension) {
  archive.items(scalar_codec, factors_, dimension * dimension);
  if (!archive.is_reading()) return;
  dimension_ = dimension;
  invert_diagonal();
}

}  // namespace cryptosweep::fentec
