// Sums keep one order and no library's matrix product is used, so that every machine trains the same network.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "drivers/fentec/experiments/digits.hpp"
#include "kernels/random/gaussian.hpp"

namespace cryptosweep::fentec {
namespace {

constexpr u64 inputs = Digits::pixels + 1;
constexpr u64 hidden = 20;
constexpr u64 batch = 100;
constexpr double rate = 0.001;
constexpr double first_deviation = 0.01;
constexpr double max_weight = 80;

/// Rows of `hidden` weights, with Adam's moments.
struct Layer {
  Layer(u64 rows, GaussianStream& random) : weights(rows * hidden), gradient(weights), mean(weights), square(weights) {
    for (double& weight : weights) weight = first_deviation * random.normal();
  }

  void descend(double images) {
    mean_bias *= 0.9;
    square_bias *= 0.999;
    for (u64 i = 0; i < weights.size(); ++i) {
      const double slope = std::exchange(gradient[i], 0) / images;
      mean[i] += 0.1 * (slope - mean[i]);
      square[i] += 0.001 * (slope * slope - square[i]);
      weights[i] -= rate * mean[i] / (1 - mean_bias) / (std::sqrt(square[i] / (1 - square_bias)) + 1e-8);
    }
  }

  Vector rounded() const {
    const double scale = max_weight / std::max(std::ranges::max(weights), -std::ranges::min(weights));
    Vector integers;
    for (const double weight : weights) integers.push_back(std::lround(scale * weight));
    return integers;
  }

  std::vector<double> weights, gradient, mean, square;
  double mean_bias = 1;
  double square_bias = 1;
};

void add_gradient(Layer& p, Layer& d, const Vector& x, u64 label) {
  const auto for_lit_inputs = [&](const auto& work) {
    for (u64 i = 0; i < inputs; ++i)
      if (x[i] != 0)
        for (u64 j = 0; j < hidden; ++j) work(i * hidden + j, j, static_cast<double>(x[i]) / Digits::brightest);
  };
  std::array<double, hidden> h{};
  for_lit_inputs([&](u64 weight, u64 j, double input) { h[j] += p.weights[weight] * input; });
  std::array<double, Digits::classes> chances{};
  for (u64 c = 0; c < chances.size(); ++c)
    for (u64 j = 0; j < hidden; ++j) chances[c] += d.weights[c * hidden + j] * h[j] * h[j];
  const double highest = std::ranges::max(chances);
  for (double& each : chances) each = std::exp(each - highest);
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  std::array<double, hidden> slopes{};
  for (u64 c = 0; c < chances.size(); ++c) {
    const double error = chances[c] / total - (c == label ? 1 : 0);
    for (u64 j = 0; j < hidden; ++j) {
      d.gradient[c * hidden + j] += error * h[j] * h[j];
      slopes[j] += 2 * error * d.weights[c * hidden + j] * h[j];
    }
  }
  for_lit_inputs([&](u64 weight, u64 j, double input) { p.gradient[weight] += slopes[j] * input; });
}

}  // namespace

QuadraticNetwork trained_on(const Digits& digits, u64 epochs, const Prg& coins) {
  GaussianStream random(coins, 0);
  Layer p(inputs, random);
  Layer d(Digits::classes, random);
  std::vector<u64> order(digits.size());
  std::iota(order.begin(), order.end(), 0);
  for (u64 epoch = 1; epoch <= epochs; ++epoch) {
    for (u64 i = 1; i < order.size(); ++i) std::swap(order[i], order[scale_below(coins.block(epoch, i), i + 1)]);
    for (u64 first = 0; first < order.size(); first += batch) {
      const auto images = std::span(order).subspan(first, std::min(batch, order.size() - first));
      for (const u64 image : images) add_gradient(p, d, digits.input(image), digits.label(image));
      for (Layer* layer : {&p, &d}) layer->descend(static_cast<double>(images.size()));
    }
  }
  return {inputs, Digits::brightest, QuadraticForm(inputs, hidden, 1, max_weight).transposed(p.rounded()), d.rounded()};
}

}  // namespace cryptosweep::fentec
