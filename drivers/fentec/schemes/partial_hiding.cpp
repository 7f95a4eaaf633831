#include "drivers/fentec/schemes/partial_hiding.hpp"

namespace cryptosweep::fentec {

using namespace pairing;

PartialHiding::PartialHiding(u64 length, WordStream& random)
    : b_2_(random_scalar(random)),
      u_{random_scalars(random, length + 2), random_scalars(random, length + 2)},
      v_{random_scalars(random, length), random_scalars(random, length)} {}

Scalars PartialHiding::mask_logarithms(WordStream& random) const {
  const Fr a_2 = random_scalar(random);
  Scalars logarithms{1, a_2};
  for (u64 i = 0; i < u_[0].size(); ++i) logarithms.push_back(u_[0][i] + u_[1][i] * a_2);
  return logarithms;
}

std::vector<G2> PartialHiding::key_for(const Generators& curve, std::span<const Fr> y, const Prg& coins) const {
  require(y.size() == v_[0].size(), "the master key has another length");
  WordStream random(coins, 0);
  const Fr s = random_scalar(random);
  const Fr sb_2 = s * b_2_;
  Scalars key{0, 0, s, sb_2};
  for (u64 i = 0; i < y.size(); ++i) key.push_back(y[i] + s * v_[0][i] + sb_2 * v_[1][i]);
  for (u64 column = 0; column < 2; ++column) key[column] = -inner_product(u_[column], std::span(key).subspan(2));
  return curve.g2.times_each(key);
}

std::vector<G1> PartialHiding::encrypt(const Masks& masks, std::span<const G1> vx, std::span<const G1> x,
                                       WordStream& random) {
  require(masks.size() == x.size() + extra_points, "the public key has another length");
  std::vector<G1> points = groups::each_times(group1, masks, random_scalar(random));
  for (u64 column = 0; column < 2; ++column) points[2 + column] -= vx[column];
  for (u64 i = 0; i < x.size(); ++i) points[extra_points + i] += x[i];
  group1.normalize(points);
  return points;
}

void PartialHiding::visit(Archive& archive, u64 length) {
  archive.item(scalar_codec, b_2_);
  for (Scalars& column : u_) archive.items(scalar_codec, column, length + 2);
  for (Scalars& column : v_) archive.items(scalar_codec, column, length);
}

}  // namespace cryptosweep::fentec
