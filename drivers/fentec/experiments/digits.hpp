#pragma once

#include "drivers/fentec/schemes/network.hpp"

namespace cryptosweep::fentec {

/// Labelled images of 28 by 28 pixels, from MNIST's IDX files.
class Digits {
 public:
  static constexpr u64 pixels = 28 * 28;
  static constexpr u64 classes = 10;
  static constexpr i64 brightest = 3;
  static constexpr u64 max_images = 1'000'000;

  /// How many images the files hold, without reading the images. Both throw BadInput, which names the file.
  static u64 count_in(const std::string& images, const std::string& labels);
  Digits(const std::string& images, const std::string& labels);

  u64 size() const { return labels_.size(); }
  u64 label(u64 image) const { return labels_[image]; }
  /// The network's input: a bias of `brightest`, and then the pixels from 0 to that.
  Vector input(u64 image) const;

 private:
  std::vector<u8> pixels_;
  std::vector<u8> labels_;
};

/// Trains a hidden layer of 20, by Adam on softmax cross-entropy, with its weights then rounded to at most 80 in size.
/// It depends on the images, the epochs and the coins alone.
QuadraticNetwork trained_on(const Digits& digits, u64 epochs, const Prg& coins);

}  // namespace cryptosweep::fentec
