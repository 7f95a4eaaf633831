// At 30 bits this is the NTT of the lattice ABE. At 50 it is WordPrime's, in doubles, which is behind our long
// products.

#include "drivers/peers/common/ntt.hpp"

#include "kernels/ring/buffer.hpp"
#include "kernels/ring/transform.hpp"
#include "kernels/ring/word_prime.hpp"

namespace cryptosweep::peers {
namespace {

using namespace harness;
using namespace ring;

constexpr auto negacyclic = WordPrime::Wrap::negacyclic;

/// An input, and aligned room in which to transform it.
template <class Number>
class Operand {
 public:
  explicit Operand(const Bytes& bytes) {
    for (const u64 coefficient : numbers_of<u64>(bytes)) input_.push_back(static_cast<Number>(coefficient));
    room_ = aligned_buffer<Number>(input_.size());
  }

  u64 size() const { return input_.size(); }
  std::span<Number> room() const { return {room_.get(), size()}; }
  std::span<Number> copied() const {
    std::ranges::copy(input_, room_.get());
    return room();
  }
  /// What is in the room, where a residue may be negative.
  Bytes result(u64 p) const {
    std::vector<u64> residues;
    for (const Number each : room()) residues.push_back((static_cast<i64>(each) + p) % p);
    return bytes_of_numbers<u64>(residues);
  }

 private:
  std::vector<Number> input_;
  std::shared_ptr<Number> room_;
};

Primitive narrow_forward(Backend backend, const Operand<u32>& a) {
  const Ntt ntt(cpu_kernels_for(backend, a.size()), a.size());
  return {[=] { ntt.forward(a.copied()); }, [=] { return a.result(ntt_prime); }};
}

Primitive wide_forward(const WordPrime& prime, const Operand<double>& a) {
  return {[=] { prime.forward(negacyclic, a.copied()); }, [=] { return a.result(prime.p()); }};
}

Primitive wide_product(const WordPrime& prime, const Operand<double>& a, const Operand<double>& b) {
  const WeightedRow over_n{a.room().data(), prime.centred(prime.inverse_of(a.size()))};
  const auto multiply = [=] {
    prime.forward(negacyclic, a.copied());
    prime.forward(negacyclic, b.copied());
    prime.multiply(a.room().data(), b.room().data(), a.room());
    prime.inverse(negacyclic, a.room());
    prime.combine({&over_n, 1}, a.room());
  };
  return {multiply, [=] { return a.result(prime.p()); }};
}

Implementation implementation_for(const Run& run) {
  return [backend = run.backend()](const std::string& name, const std::vector<Bytes>& inputs) {
    const u64 p = numbers_of<u64>(inputs[0]).at(0);
    if (p == ntt_prime) return narrow_forward(backend, Operand<u32>(inputs[1]));
    const Operand<double> a(inputs[1]);
    const WordPrime prime(backend, p, 2 * a.size());
    return name == "product" ? wide_product(prime, a, Operand<double>(inputs[2])) : wide_forward(prime, a);
  };
}

Experiment with_backends(Experiment experiment) {
  experiment.backends = {Backend::portable, Backend::avx2, Backend::avx512};
  experiment.backend_runs_here = cpu_supports;
  return experiment;
}

const Registration ours(with_backends(ntt_experiment("our-ntt", "our kernels", implementation_for)));

}  // namespace
}  // namespace cryptosweep::peers
