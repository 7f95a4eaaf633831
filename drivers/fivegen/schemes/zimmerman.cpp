#include "drivers/fivegen/schemes/zimmerman.hpp"

#include <cmath>
#include <numeric>

namespace cryptosweep::fivegen {
namespace {

using Kind = Circuit::Kind;
using Degrees = std::map<u64, u64>;

// The indices. Y comes after those of all inputs.
u64 index_x(u64 i, u64 bit) { return 4 * i + bit; }
u64 index_z(u64 i) { return 4 * i + 2; }
u64 index_w(u64 i) { return 4 * i + 3; }

/// The encodings of input i and bit b. After those of all inputs come the y_j, v and C*.
enum class Part : u8 { x, u, z, w };
u64 index_of(u64 i, bool bit, Part part) { return 8 * i + (bit ? 4 : 0) + static_cast<u64>(part); }

Degrees combined(Kind kind, Degrees a, const Degrees& b) {
  for (const auto& [variable, degree] : b)
    a[variable] = kind == Kind::multiply ? a[variable] + degree : std::max(a[variable], degree);
  return a;
}

u64 total_of(const Degrees& degrees) {
  return std::accumulate(degrees.begin(), degrees.end(), u64{0},
                         [](u64 sum, const auto& each) { return sum + each.second; });
}

}  // namespace

Zimmerman::Degrees Zimmerman::degrees_of(const Circuit::Gate& leaf) const {
  if (leaf.kind == Kind::one) return {};
  return {{leaf.kind == Kind::input ? leaf.a : circuit_.inputs, 1}};
}

Zimmerman::Zimmerman(Circuit circuit) : circuit_(std::move(circuit)), degrees_(circuit_.inputs + 1) {
  struct Bound {
    Degrees degrees;
    double log_monomials = 0;
  };
  const u64 inputs = circuit_.inputs;
  const auto require_degree = [](u64 kappa) {
    require(kappa <= MapChoice::max_kappa, "the circuit needs a degree above the limit of ", MapChoice::max_kappa);
  };
  const auto output = circuit_.fold<Bound>(
      [&](const Circuit::Gate& leaf) { return Bound{degrees_of(leaf)}; },
      [&](Kind kind, const Bound& a, const Bound& b) {
        const Degrees degrees = combined(kind, a.degrees, b.degrees);
        require_degree(total_of(degrees));
        products_ += kind == Kind::multiply ? 1 : 2 * total_of(degrees) - total_of(a.degrees) - total_of(b.degrees);
        const auto [fewer, more] = std::minmax(a.log_monomials, b.log_monomials);
        return Bound{degrees, more + (kind == Kind::multiply ? fewer : std::log2(1 + std::exp2(fewer - more)))};
      });
  products_ += 2 * inputs;
  for (const auto& [variable, degree] : output.degrees) degrees_[variable] = degree;
  requirements_ = {
      total_of(output.degrees) + inputs, {{index_x(inputs, 0), degrees_[inputs]}}, output.log_monomials + 1, 2};
  require_degree(requirements_.kappa);
  for (u64 i = 0; i < inputs; ++i)
    requirements_.top.insert(
        {{index_x(i, 0), degrees_[i]}, {index_x(i, 1), degrees_[i]}, {index_z(i), 1}, {index_w(i), 1}});
}

void Zimmerman::obfuscate(const SecretKey& key, const Integers& y, const Prg& coins, Storage& out,
                          const Communicator& comm) const {
  const auto* ring = dynamic_cast<const SlotRing*>(&key.plaintexts());
  require(ring != nullptr && ring->primes().size() == 2, "Zimmerman's obfuscator needs a map with two slots");
  require(y.size() == circuit_.secrets, "the circuit has ", circuit_.secrets, " secrets, not ", y.size());
  const Prg value_coins = coins.derive("values");
  u64 draws = 0;
  const auto random = [&](u64 slot) { return std::get<Integers>(ring->random(value_coins, draws++))[slot]; };

  EncodingWriter writer(key, label(), {}, encodings(), coins, out, comm);
  Integers alphas;
  for (u64 i = 0; i < circuit_.inputs; ++i) {
    alphas.push_back(random(1));
    for (u64 bit = 0; bit < 2; ++bit) {
      const Integer gamma = random(1);
      writer.add(Integers{bit, alphas[i]}, {{index_x(i, bit), 1}});
      writer.add(Integers{1, 1}, {{index_x(i, bit), 1}});
      writer.add(Integers{random(0), gamma}, {{index_x(i, 1 - bit), degrees_[i]}, {index_z(i), 1}, {index_w(i), 1}});
      writer.add(Integers{0, gamma}, {{index_w(i), 1}});
    }
  }
  const Level level_y{{index_x(circuit_.inputs, 0), 1}};
  Integers betas;
  for (const Integer& secret : y)
    writer.add(Integers{bigint::reduced(secret, ring->primes()[0]), betas.emplace_back(random(1))}, level_y);
  writer.add(Integers{1, 1}, level_y);
  Level without_w = requirements_.top;
  for (u64 i = 0; i < circuit_.inputs; ++i) without_w.erase(index_w(i));
  writer.add(Integers{0, circuit_.evaluate(alphas, betas, ring->primes()[1])}, without_w);
  writer.finish();
}

bool Zimmerman::is_zero(const PublicKey& key, Storage& obfuscation, const std::vector<bool>& x,
                        const Communicator& comm) const {
  struct Wire {
    std::vector<u8> encoding;  ///< empty for the constant 1
    Degrees degrees;
  };
  const u64 inputs = circuit_.inputs;
  EncodingReader reader(key, label(), obfuscation, comm);
  require<CorruptObject>(reader.count() == encodings(), "the obfuscation has the wrong number of encodings");
  require(x.size() == inputs, "the circuit takes ", inputs, " bits, not ", x.size());

  const auto times = [&](Encodings so_far, u64 place) {
    const Encodings factor = reader.read(place, 1);
    return so_far.empty() ? std::vector(factor.begin(), factor.end()) : key.product(so_far, factor);
  };
  const auto raised = [&](Wire wire, const Degrees& to) {
    for (const auto& [i, degree] : to)
      for (u64 reached = wire.degrees[i]; reached < degree; ++reached)
        wire.encoding = times(wire.encoding, i < inputs ? index_of(i, x[i], Part::u) : encodings() - 2);
    return std::move(wire.encoding);
  };
  const auto leaf = [&](const Circuit::Gate& gate) -> Wire {
    if (gate.kind == Kind::one) return {};
    return {times({}, gate.kind == Kind::input ? index_of(gate.a, x[gate.a], Part::x) : 8 * inputs + gate.a),
            degrees_of(gate)};
  };
  const auto apply = [&](Kind kind, const Wire& a, const Wire& b) -> Wire {
    const Degrees degrees = combined(kind, a.degrees, b.degrees);
    if (kind == Kind::multiply) return {key.product(a.encoding, b.encoding), degrees};
    return {key.sum(raised(a, degrees), kind == Kind::add ? 1 : -1, raised(b, degrees)), degrees};
  };

  std::vector<u8> evaluated = circuit_.fold<Wire>(leaf, apply).encoding;
  std::vector<u8> expected = times({}, encodings() - 1);
  for (u64 i = 0; i < inputs; ++i) {
    evaluated = times(evaluated, index_of(i, x[i], Part::z));
    expected = times(expected, index_of(i, x[i], Part::w));
  }
  return key.is_zero(key.sum(evaluated, -1, expected));
}

}  // namespace cryptosweep::fivegen
