#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernels/random/gaussian.hpp"
#include "kernels/ring/limbs.hpp"

namespace cryptosweep::ring {

/// Polynomials laid end to end in the memory of the engine that made them. Copies share that memory.
struct Row {
  u32* poly(u64 i) const { return words.get() + i * poly_words; }
  Row slice(u64 first, u64 polys) const { return {{words, poly(first)}, polys, poly_words}; }
  explicit operator bool() const { return words != nullptr; }

  std::shared_ptr<u32> words;
  u64 count = 0;
  u64 poly_words = 0;
};

struct Term {
  Row row;
  i32 factor = 1;  ///< at most 2^24 in size
};

/// Where one product goes: out = sign * product + the addends. There are at most three, none of them `out`.
struct Output {
  Row out;
  i32 sign = 1;
  std::vector<Term> addends = {};
};

/// Transformed rows, ready to multiply the digits of any number of other rows.
class Multiplier {
 public:
  virtual ~Multiplier() = default;
  /// For each of its rows v, and each j: product_v[j] = the sum over h of v[h] * digit_h(decomposed[j]).
  virtual void multiply(const Row& decomposed, const std::vector<Output>& outputs) = 0;
};

/// Exact arithmetic on rows, on the CPU's threads or on a GPU. Every engine gives the same words.
/// Calls take effect in order, but may return before they have; finish() waits for them.
class Engine {
 public:
  explicit Engine(const Ring& ring) : ring_(ring) {}
  virtual ~Engine() = default;

  const Ring& ring() const { return ring_; }
  virtual Exactness exactness() const = 0;

  /// A row of `count` uninitialized polynomials.
  virtual Row row(u64 count) const = 0;
  /// A uniform row. Streams are numbered below 2^62.
  virtual Row uniform(u64 count, const Prg& coins, u64 stream) const = 0;
  /// A Gaussian row. Needs a modulus beyond the table's tails.
  virtual Row gaussian(u64 count, const GaussianTable& table, const Prg& coins, u64 stream) const = 0;
  /// out = the sum of at most three terms, of which it may be one.
  virtual void combine(const Row& out, const std::vector<Term>& terms) const = 0;
  /// A multiplier by the first digits.count polynomials of each row, which must not change while it lives.
  virtual std::unique_ptr<Multiplier> multiplier(const std::vector<Row>& rows, Digits digits) const = 0;

  /// Reads a row from count * ring().packed_bytes(bits) bytes, which are not needed after the call. Needs n >= 32.
  virtual Row unpack(const u8* bytes, u64 count, u32 bits) const = 0;
  /// Keeps the low `bits` of each coefficient. `destination` is asked for their buffer, at the latest in finish().
  virtual void pack(const Row& row, u32 bits, std::function<u8*(u64 bytes)> destination) const = 0;
  virtual void finish() const {}

  Row sum(u64 count, const std::vector<Term>& terms) const;
  /// The row (1, b, b^2, ...) times one polynomial, for b = 2^digits.bits, filled up with zeros.
  Row times_powers(const Row& poly, Digits digits, u64 count) const;
  /// Packs every bit of each coefficient, and waits for the result.
  std::vector<u8> packed(const Row& row) const;

 private:
  Ring ring_;
};

/// Points `job` at polynomial 0 of the output. Throws BadInput if the rows do not fit together.
Recombination bind_output(Recombination job, const Output& output);

/// The same job, for the polynomial that lies `words` further on in each of its rows.
CRYPTOSWEEP_HOST_DEVICE Recombination advanced_by(Recombination job, u64 words, const double* limbs) {
  job.limbs = limbs;
  job.out += words;
  for (u32 a = 0; a < job.addend_count; ++a) job.addends[a].poly += words;
  return job;
}

}  // namespace cryptosweep::ring
