#include <algorithm>
#include <set>

#include "drivers/fife/schemes/blocks.hpp"
#include "tests/cpp/aes_support.hpp"
#include "tests/cpp/fife_support.hpp"

namespace cryptosweep::testing {
namespace {

using namespace garble;
using fife::Vector;
using Style = Builder::Style;

struct Garbling {
  std::vector<u8> tables;
  std::vector<Vector> results;
};

/// Garbles a lane for each input, and evaluates lane l on the bits of inputs[l] and the message words[l].
Garbling run(Backend backend, Keying keying, const Component& component, const Vector& inputs, const Vector& words) {
  const u64 lanes = inputs.size();
  const u64 bytes = table_bytes(component.counts, keying);
  const u64 outputs = component.outputs.size();
  const Hash hash{Aes128(backend, {5, 6}), keying};
  Garbling garbling{std::vector<u8>(lanes * bytes), {}};
  std::vector<Block> zero(lanes * component.inputs);
  std::vector<Block> active(zero.size());
  std::vector<Block> message(lanes);
  std::vector<Block> out(lanes * outputs);
  std::vector<Lane<u8>> garbler;
  std::vector<Lane<const u8>> evaluator;
  for (u64 l = 0; l < lanes; ++l) {
    const Block delta = delta_of(coins(2).block(l), keying);
    message[l] = {words[l], words[l]};
    for (u64 i = 0, at = l * component.inputs; i < component.inputs; ++i, ++at) {
      zero[at] = coins(3).block(l, i);
      active[at] = ((inputs[l] >> i) & 1) != 0 ? zero[at] ^ delta : zero[at];
    }
    u8* table = garbling.tables.data() + l * bytes;
    garbler.push_back({delta, {0, l}, &zero[l * component.inputs], &message[l], &out[l * outputs], table});
    evaluator.push_back({{}, {0, l}, &active[l * component.inputs], nullptr, &out[l * outputs], table});
  }
  run_lanes(hash, component, garbler);
  run_lanes(hash, component, evaluator);
  garbling.results.resize(lanes);
  for (u64 i = 0; i < out.size(); ++i) {
    const auto bit = revealed_bit(out[i]);
    garbling.results[i / outputs].push_back(bit ? static_cast<u64>(*bit) : 2);
  }
  return garbling;
}

class HalfGateBackends : public OnAesRegisters {};
INSTANTIATE_TEST_SUITE_P(, HalfGateBackends, register_widths, ::testing::PrintToStringParamName());

TEST_P(HalfGateBackends, RandomCircuitsAgreeWithThePortableBackendAndTheClear) {
  GateCounts seen;
  for (u64 lanes = 1; lanes <= 35; ++lanes) {
    const Vector inputs = coins(lanes).uniform(0, lanes, 256);
    const Vector words = coins(lanes).uniform(1, lanes, ~u64{0});
    Builder builder(Style::lean, 8, 1);
    Wires wires{Wire::zero, Wire::one};
    Vector values{0, ~u64{0}};  // of each wire, a bit a lane
    for (u64 i = 0; i < 16; ++i) {
      wires.push_back(i < 8 ? builder.input(i) : builder.message_bit(9 * (i - 8)));
      u64 value = 0;
      for (u64 l = 0; l < lanes; ++l) value |= ((i < 8 ? inputs[l] >> i : words[l] >> 9 * (i - 8)) & 1) << l;
      values.push_back(value);
    }
    for (u64 gate = 0; gate < 150; ++gate) {
      const Vector pick = coins(lanes).uniform(2 + gate, 2, wires.size());
      const bool is_and = gate % 2 == 0;
      wires.push_back(is_and ? builder.conjunction(wires[pick[0]], wires[pick[1]])
                             : builder.exclusive_or(wires[pick[0]], wires[pick[1]]));
      values.push_back(is_and ? values[pick[0]] & values[pick[1]] : values[pick[0]] ^ values[pick[1]]);
    }
    const Wires outputs = builder.reveal(wires);
    if (lanes % 2 == 0) builder.order_by_depth();
    const Component component = std::move(builder).finish(outputs);
    seen.full_ands += component.counts.full_ands;
    seen.half_ands += component.counts.half_ands;
    seen.known_ands += component.counts.known_ands;

    for (const Keying keying : {Keying::fixed, Keying::per_row}) {
      const Garbling fast = run(backend(), keying, component, inputs, words);
      const Garbling plain = run(Backend::portable, keying, component, inputs, words);
      ASSERT_EQ(fast.tables, plain.tables) << lanes << " lanes";
      ASSERT_EQ(fast.results, plain.results) << lanes << " lanes";
      for (u64 l = 0; l < lanes; ++l)
        for (u64 w = 0; w < wires.size(); ++w)
          ASSERT_EQ(fast.results[l][w], (values[w] >> l) & 1) << lanes << " lanes, wire " << w;
    }
  }
  EXPECT_GT(std::min({seen.full_ands, seen.half_ands, seen.known_ands}), 50);
}

TEST(HalfGates, EveryRowOfEveryCopyAndInstanceHasItsOwnTweak) {
  // The same gates on the same labels everywhere: only the tweaks can make the rows differ.
  const auto repeated_gates = [] {
    Builder builder(Style::lean, 2, 1);
    Wires outputs;
    for (int i = 0; i < 5; ++i) {
      outputs.push_back(builder.conjunction(builder.input(0), builder.input(1)));
      outputs.push_back(builder.conjunction(builder.input(0), builder.message_bit(0)));
    }
    return std::move(builder).finish(outputs);
  };
  Circuit circuit(80);
  circuit.add(repeated_gates(), 37);
  circuit.add(repeated_gates(), 3);
  for (const Keying keying : {Keying::fixed, Keying::per_row}) {
    const u64 bytes = table_bytes(circuit.counts(), keying);
    std::vector<Block> tapes(3 * circuit.tape_size(), Block{1234, 5678});
    const std::vector<Block> message(circuit.message_size());
    std::vector<u8> tables(3 * bytes);
    std::vector<Instance> instances;
    std::vector<u8*> places;
    for (u64 i = 0; i < 3; ++i) {
      instances.push_back({i, {99, 77}, &tapes[i * circuit.tape_size()], message.data()});
      places.push_back(&tables[i * bytes]);
    }
    Writer writer(places);
    garble::garble({Aes128(fastest_aes_backend(), {1, 2}), keying}, circuit, instances, writer);
    const u64 full = table_bytes({.full_ands = 1}, keying);
    std::set<u64> distinct;
    for (u64 at = 0; at < tables.size(); at += table_bytes({.full_ands = 1, .half_ands = 1}, keying))
      for (const u64 row : {u64{0}, u64{16}, full}) distinct.insert(Block::load(&tables[at + row]).hi);
    EXPECT_EQ(distinct.size(), 3 * 40 * 15);
  }
}

using BlockOf = std::function<Wires(Builder&, const Wires&, const Wires&)>;

/// Garbles the block on every pair below `bound`, or on a sample if there are too many.
void expect_block(u32 bits, u64 bound, const BlockOf& block, const std::function<u64(u64, u64)>& expected) {
  Builder builder(Style::literal, 2 * bits, 0);
  const Wires outputs = builder.reveal(block(builder, builder.inputs(0, bits), builder.inputs(bits, bits)));
  Vector a = coins(1).uniform(0, 200, bound);
  Vector b = coins(1).uniform(1, 200, bound);
  for (u64 i = 0; bound <= 16 && i < bound * bound; ++i) a.push_back(i % bound), b.push_back(i / bound);
  Vector inputs;
  for (u64 i = 0; i < a.size(); ++i) inputs.push_back(a[i] | b[i] << bits);
  const auto results =
      run(fastest_aes_backend(), Keying::fixed, std::move(builder).finish(outputs), inputs, inputs).results;
  for (u64 i = 0; i < a.size(); ++i) ASSERT_EQ(number_of(results[i]), expected(a[i], b[i])) << a[i] << ", " << b[i];
}

TEST(Blocks, ComputeWhatTable42Says) {
  using namespace fife::blocks;
  expect_block(
      1, 2, [](auto& c, auto& a, auto& b) { return Wires{zero_one(c, a[0], b[0])}; },
      [](u64 a, u64 b) { return (1 - a) & b; });
  expect_block(
      4, 16, [](auto& c, auto& a, auto& b) { return mux(c, a, b, a[3]); }, [](u64 a, u64 b) { return a >= 8 ? b : a; });
  expect_block(4, 16, add, [](u64 a, u64 b) { return a + b; });
  expect_block(4, 16, subtract, [](u64 a, u64 b) { return (a - b) % 32; });
  expect_block(4, 14, [](auto& c, auto& a, auto&) { return reduce_mod(c, a, 7); }, [](u64 a, u64) { return a % 7; });
  for (const u64 p : {2, 13, 8123}) {
    const u32 n = std::bit_width(p);
    expect_block(
        n, p, [=](auto& c, auto& a, auto& b) { return add_mod(c, a, b, p); },
        [=](u64 a, u64 b) { return (a + b) % p; });
    expect_block(
        n, p, [=](auto& c, auto& a, auto&) { return double_mod(c, a, p); }, [=](u64 a, u64) { return 2 * a % p; });
    expect_block(
        n, p, [=](auto& c, auto& a, auto& b) { return multiply_mod(c, a, b, p); },
        [=](u64 a, u64 b) { return a * b % p; });
  }
  expect_block(4, 16, add_gf2n, [](u64 a, u64 b) { return a ^ b; });
  expect_block(
      4, 16, [](auto& c, auto& a, auto& b) { return reduce_gf2n(c, a, b[0], 3); },
      [](u64 a, u64 b) { return a ^ 3 * (b & 1); });
  expect_block(
      8, 256, [](auto& c, auto& a, auto& b) { return multiply_gf2n(c, a, b, 0x1b); },
      [](u64 a, u64 b) {
        u64 product = 0;
        for (; b != 0; b >>= 1, a = (a << 1) ^ (a >> 7) * 0x11b) product ^= a * (b & 1);
        return product;
      });
  expect_block(32, u64{1} << 32, add_wrapping, [](u64 a, u64 b) { return static_cast<u32>(a + b); });
  expect_block(32, u64{1} << 32, multiply_wrapping, [](u64 a, u64 b) { return static_cast<u32>(a * b); });
  expect_block(11, 2048, hamming, [](u64 a, u64 b) { return std::popcount(a ^ b); });
}

}  // namespace
}  // namespace cryptosweep::testing
