#include "drivers/fentec/schemes/encrypted_network.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

Vector score_bounds_of(const QuadraticNetwork& network) {
  Vector bounds;
  for (u64 c = 0; c < network.classes(); ++c) bounds.push_back(checked_discrete_log_bound(network.score_bound(c)));
  return bounds;
}

}  // namespace

EncryptedNetwork::EncryptedNetwork(Curve curve, QuadraticNetwork network)
    : Sgp(curve, {network.inputs, network.inputs, network.input_bound, 1}, false,
          std::ranges::max(score_bounds_of(network))),
      network_(std::move(network)),
      score_bounds_(score_bounds_of(network_)) {}

auto EncryptedNetwork::keygen(const SecretKey& msk) const -> FunctionKey {
  const u64 hidden = network_.hidden();
  Scalars products;
  for (u64 j = 0; j < hidden; ++j) {
    const Scalars row = scalars_of(View(network_.p).subspan(j * network_.inputs, network_.inputs));
    products.push_back(inner_product(row, msk.s) * inner_product(row, msk.t));
  }
  Scalars forms;
  for (u64 c = 0; c < network_.classes(); ++c)
    forms.push_back(inner_product(scalars_of(View(network_.d).subspan(c * hidden, hidden)), products));
  return {{}, curve_.g2.times_each(forms)};
}

auto EncryptedNetwork::encrypt(const SecretKey& msk, const Vector& x, const Prg& coins) const -> Ciphertext {
  require(std::ranges::none_of(x, [](i64 entry) { return entry < 0; }), "a network's inputs are not negative");
  return Sgp::encrypt(msk, {x, x}, coins);
}

auto EncryptedNetwork::project(const Ciphertext& ct) const -> Ciphertext {
  Ciphertext projected{{}, ct.gamma, {}, {}};
  for (u64 c = 0; c < 2; ++c) {
    projected.a[c] = groups::matrix_times(group1, network_.p, ct.a[c]);
    projected.b[c] = groups::matrix_times(group2, network_.p, ct.b[c]);
  }
  return projected;
}

Vector EncryptedNetwork::decrypt(const FunctionKey& key, const Ciphertext& projected) const {
  const u64 hidden = network_.hidden();
  const auto& [a, b] = std::tie(projected.a, projected.b);
  require(a[0].size() == hidden && key.K.size() == network_.classes(), "the key or ciphertext suits another network");
  // The Miller values are weighed first, so that there is one final exponentiation a class.
  std::vector<G1> a_j;
  std::vector<G2> b_j;
  for (u64 j = 0; j < hidden; ++j) {
    a_j.insert(a_j.end(), {a[0][j], a[1].at(j)});
    b_j.insert(b_j.end(), {b[0].at(j), b[1].at(j)});
  }
  const auto squares = miller_each(a_j, b_j, 2);
  auto sums = miller_each({&projected.gamma, 1}, key.K);
  parallel_for(sums.size(), [&](u64 c) {
    sums[c] *= groups::multi_scalar_mul_small(target, squares, View(network_.d).subspan(c * hidden, hidden));
  });
  final_exponentiate_each(sums);
  Vector scores(sums.size());
  parallel_for(scores.size(), [&](u64 c) { scores[c] = logarithm_.of(sums[c], score_bounds_[c]); });
  return scores;
}

}  // namespace cryptosweep::fentec
