#include "drivers/fentec/schemes/partial_hiding.hpp"

namespace cryptosweep::fentec {

using namespace pairing;

PartialHiding::PartialHiding(u64 length, WordStream& random)
    : b_2_(random_scalar(random)),
      U_{random_scalars(random, length + 2), random_scalars(random, length + 2)},
      V_{random_scalars(random, length), random_scalars(random, length)} {}

Scalars PartialHiding::mask_logarithms(WordStream& random) const {
  const Scalars a{1, random_scalar(random)};
  Scalars Ua;
  for (u64 i = 0; i < U_[0].size(); ++i) Ua.push_back(U_[0][i] + U_[1][i] * a[1]);
  return joined<Fr>(a, Ua);
}

std::vector<G2> PartialHiding::key_for(const Generators& curve, std::span<const Fr> y, const Prg& coins) const {
  require(y.size() == V_[0].size(), "the master key has another length");
  WordStream random(coins, 0);
  const Fr s = random_scalar(random);
  const std::array<Fr, 2> sb{s, s * b_2_};
  Scalars kappa(sb.begin(), sb.end());
  for (u64 i = 0; i < y.size(); ++i) kappa.push_back(y[i] + V_[0][i] * sb[0] + V_[1][i] * sb[1]);
  return curve.g2.times_each(joined<Fr>(-inner_product(U_[0], kappa), -inner_product(U_[1], kappa), kappa));
}

std::vector<G1> PartialHiding::encrypt(const Masks& masks, std::span<const G1> Vx, std::span<const G1> x,
                                       WordStream& random) {
  require(masks.size() == x.size() + extra_points, "the public key has another length");
  const Fr r = random_scalar(random);
  std::vector<G1> c = groups::each_times(group1, masks, r);
  const std::span<G1> rUa = std::span(c).subspan(2);
  std::ranges::transform(rUa.first(2), Vx, rUa.begin(), std::minus());
  std::ranges::transform(rUa.subspan(2), x, rUa.begin() + 2, std::plus());
  group1.normalize(c);
  return c;
}

void PartialHiding::visit(Archive& archive, u64 length) {
  archive.item(scalar_codec, b_2_);
  for (Scalars& column : U_) archive.items(scalar_codec, column, length + 2);
  for (Scalars& column : V_) archive.items(scalar_codec, column, length);
}

}  // namespace cryptosweep::fentec
