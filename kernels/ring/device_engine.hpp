#pragma once

// The engine over device_kernels.hpp, on a Runtime of device_queue.hpp.
//   constant(from, bytes)              allocate, filled
//   finish()

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/ring/device_kernels.hpp"
#include "kernels/ring/device_queue.hpp"
#include "kernels/ring/transform.hpp"

namespace cryptosweep::ring {

template <class Runtime>
class DeviceEngine final : public Engine {
  using Point = device::Point;

 public:
  /// A product transforms as many columns at once as fit `batch_bytes`.
  DeviceEngine(const Ring& ring, std::shared_ptr<DeviceQueue<Runtime>> gpu, u64 batch_bytes = u64{1} << 30)
      : Engine(ring), gpu_(std::move(gpu)), batch_bytes_(batch_bytes) {
    require(ring.n >= 32 && ring.n <= device::max_n, "the GPU kernels take n from 32 to ", device::max_n);
    const Transform tables(Transform::Kind::fft, cpu_kernels_portable, ring.n);
    by_node_ = constant<Point>(tables.twiddles().by_node, tables.points());
    aes_table_ = constant<u32>(aes_table().data(), aes_table().size());
  }

  /// Checking a product would make the host wait for it, and a GPU has multipliers to spare.
  Exactness exactness() const override { return Exactness::proved; }

  Row row(u64 count) const override { return {allocate<u32>(count * ring().poly_words()), count, ring().poly_words()}; }

  Row uniform(u64 count, const Prg& coins, u64 stream) const override {
    Row out = row(count);
    launch_items(device::Uniform{ring(), TableAes(coins.seed()), aes_table_.get(), stream, out.poly(0), count},
                 ring().n / 4, sizeof(AesTable));
    return out;
  }

  Row gaussian(u64 count, const GaussianTable& table, const Prg& coins, u64 stream) const override {
    require(table.index_bits() < ring().bits, "the modulus is too small for the noise");
    if (table.columns() != last_columns_) {
      last_columns_ = table.columns();
      columns_ = constant<u64>(last_columns_.data(), last_columns_.size());
    }
    Row out = row(count);
    launch_items(device::Gaussian{ring(), TableAes(coins.seed()), aes_table_.get(), stream, columns_.get(),
                                  table.index_bits(), out.poly(0), count},
                 ring().n / 2, sizeof(AesTable));
    return out;
  }

  void combine(const Row& out, const std::vector<Term>& terms) const override {
    const Recombination job = bind_output(recombination_of(ring(), Digits::balanced(1, 0), 0), {out, 1, terms});
    launch_items(device::Recombine{ring(), job, 0, out.count}, ring().n);
  }

  std::unique_ptr<Multiplier> multiplier(const std::vector<Row>& rows, Digits digits) const override {
    return std::make_unique<DeviceMultiplier>(*this, rows, digits);
  }

  Row unpack(const u8* bytes, u64 count, u32 bits) const override {
    Row out = row(count);
    gpu_->upload(bytes, count * ring().packed_bytes(bits), [&](const void* packed) {
      launch_items(device::Unpack{ring(), static_cast<const u32*>(packed), bits, out.poly(0), count}, ring().n / 32);
    });
    return out;
  }

  void pack(const Row& from, u32 bits, std::function<u8*(u64 bytes)> destination) const override {
    const auto fill = [&](void* packed) {
      launch_items(device::Pack{ring(), from.poly(0), bits, static_cast<u32*>(packed), from.count}, ring().n / 32);
    };
    gpu_->download(from.count * ring().packed_bytes(bits), fill, std::move(destination));
  }

  void finish() const override { gpu_->finish(); }

 private:
  class DeviceMultiplier final : public Multiplier {
   public:
    DeviceMultiplier(const DeviceEngine& engine, const std::vector<Row>& rows, Digits digits)
        : engine_(engine),
          ring_(engine.ring()),
          digits_(digits),
          limbs_(limbs_for(engine.exactness(), ring_.n, digits.count, digits, ring_.bits)),
          lefts_(static_cast<u32>(rows.size()) * limbs_.count),
          spectra_(engine.spectra(u64{lefts_} * digits.count)) {
      for (u64 v = 0; v < rows.size(); ++v) {
        require(rows[v].count >= digits.count, "a row is shorter than the digit matrix");
        const Row used = rows[v].slice(0, digits.count);
        engine.transform(used, used, limbs_, spectra_.get() + v * limbs_.count * (ring_.n / 2), lefts_);
      }
    }

    void multiply(const Row& decomposed, const std::vector<Output>& outputs) override {
      require(outputs.size() * limbs_.count == lefts_ &&
                  std::ranges::all_of(outputs, [&](const Output& each) { return each.out.count == decomposed.count; }),
              "the rows of a product do not fit together");
      Row prepared = decomposed;
      if (digits_.kind != Digits::Kind::balanced) {
        prepared = engine_.row(decomposed.count);
        engine_.launch_items(
            device::PrepareBits{ring_, digits_.kind, decomposed.poly(0), prepared.poly(0), decomposed.count}, ring_.n);
      }
      const u64 column_bytes = u64{digits_.count + lefts_} * ring_.n * sizeof(double);
      const u64 batch = std::clamp(engine_.batch_bytes_ / column_bytes, u64{1}, decomposed.count);
      const auto matrix = engine_.spectra(batch * digits_.count);
      const auto sums = engine_.spectra(batch * lefts_);
      const Recombination plain =
          recombination_of(ring_, limbs_, static_cast<double>(u64{digits_.count} * ring_.n) * digits_.largest());
      for (u64 first = 0; first < decomposed.count; first += batch) {
        const auto columns = static_cast<u32>(std::min(batch, decomposed.count - first));
        engine_.transform(decomposed.slice(first, columns), prepared.slice(first, columns), digits_, matrix.get(),
                          digits_.count);
        const device::Accumulate products{spectra_.get(), matrix.get(),  sums.get(), lefts_,
                                          columns,        digits_.count, ring_.n / 2};
        engine_.gpu_->launch(products, products.blocks(), 0);
        engine_.gpu_->launch(device::Inverse{engine_.by_node_.get(), sums.get(), ring_.n / 2}, columns * lefts_,
                             ring_.n * sizeof(double));
        for (u64 v = 0; v < outputs.size(); ++v) {
          const double* limbs = reinterpret_cast<const double*>(sums.get()) + v * limbs_.count * ring_.n;
          const Recombination job = advanced_by(bind_output(plain, outputs[v]), first * ring_.poly_words(), limbs);
          engine_.launch_items(device::Recombine{ring_, job, u64{lefts_} * ring_.n, columns}, ring_.n);
        }
      }
    }

   private:
    const DeviceEngine& engine_;
    const Ring& ring_;
    Digits digits_;
    Digits limbs_;
    u32 lefts_;
    std::shared_ptr<Point> spectra_;
  };

  template <class T>
  std::shared_ptr<T> allocate(u64 count) const {
    return std::static_pointer_cast<T>(gpu_->allocate(count * sizeof(T)));
  }
  template <class T>
  std::shared_ptr<T> constant(const void* from, u64 count) const {
    return std::static_pointer_cast<T>(gpu_->constant(from, count * sizeof(T)));
  }
  std::shared_ptr<Point> spectra(u64 count) const { return allocate<Point>(count * (ring().n / 2)); }

  template <class Kernel>
  void launch_items(const Kernel& kernel, u32 items_each, u64 shared_bytes = 0) const {
    gpu_->launch(kernel, ceil_div(kernel.polys * items_each, device::block_threads), shared_bytes);
  }

  void transform(const Row& polys, const Row& prepared, Digits digits, Point* out, u32 poly_stride) const {
    gpu_->launch(device::Forward{ring(), digits, polys.poly(0), prepared.poly(0), by_node_.get(), out, poly_stride},
                 polys.count * digits.count, ring().n * sizeof(double));
  }

  std::shared_ptr<DeviceQueue<Runtime>> gpu_;
  u64 batch_bytes_;
  std::shared_ptr<Point> by_node_;
  std::shared_ptr<u32> aes_table_;
  mutable std::vector<u64> last_columns_;
  mutable std::shared_ptr<u64> columns_;
};

/// Runs every kernel once on the smallest ring. CUDA loads a kernel at its first launch, and may have to compile it
/// from PTX, which must not happen on the clock.
template <class Runtime>
void load_kernels(const std::shared_ptr<DeviceQueue<Runtime>>& gpu) {
  constexpr u32 bits = 31;
  const DeviceEngine<Runtime> engine(Ring(32, std::vector<u32>{(1U << bits) - 1}), gpu);
  const Prg coins(fastest_aes_backend(), {0, 0});
  const Row row = engine.uniform(bits, coins, 0);
  const Row product = engine.row(1);
  engine.multiplier({row}, {Digits::Kind::naf, 1, bits})
      ->multiply(engine.gaussian(1, GaussianTable(4), coins, 1), {{product}});
  engine.unpack(engine.packed(product).data(), 1, bits);
  engine.finish();
}

/// Keeps a queue from one engine to the next, so that making an engine does not pin memory and load kernels again.
template <class Runtime>
class StartedDevice {
 public:
  void restart() {
    queue_ = std::make_shared<DeviceQueue<Runtime>>();
    load_kernels(queue_);
  }

  std::unique_ptr<Engine> engine(const Ring& ring) {
    if (queue_.use_count() != 1) restart();  // there is none yet, or another engine or its rows have it
    queue_->drop_downloads();
    return std::make_unique<DeviceEngine<Runtime>>(ring, queue_);
  }

 private:
  std::shared_ptr<DeviceQueue<Runtime>> queue_;
};

}  // namespace cryptosweep::ring
