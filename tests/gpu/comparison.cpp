#include "tests/gpu/comparison.hpp"

#include <map>

#include "kernels/core/errors.hpp"

namespace cryptosweep::testing {
namespace {

using ring::Digits;
using ring::Row;
using Results = std::map<std::string, std::vector<u8>>;

const Prg& coins() {
  static const Prg fixed(fastest_aes_backend(), {2017, 7});
  return fixed;
}

Differences between(const Results& got, const Results& expected) {
  Differences names;
  for (const auto& [name, bytes] : expected)
    if (got.at(name) != bytes) names.push_back(name);
  return names;
}

Results results_of(const ring::Engine& engine) {
  const u32 bits = engine.ring().bits;
  constexpr u64 columns = 7;  // fills no square of the accumulation
  Results results;
  const Row a = engine.uniform(columns, coins(), 0);
  const Row e = engine.gaussian(columns, GaussianTable(kpabe::sigma), coins(), 1);
  results["uniform"] = engine.packed(a);
  results["gaussian"] = engine.packed(e);
  results["sum"] = engine.packed(engine.sum(columns, {{a, -(1 << 24)}, {e, 3}, {a, 1}}));
  std::vector<u8> low(columns * engine.ring().packed_bytes(7));
  engine.pack(e, 7, [&](u64) { return low.data(); });
  engine.finish();
  results["pack"] = low;
  results["unpack"] = engine.packed(engine.unpack(low.data(), columns, 7));
  for (const Digits digits : {Digits{Digits::Kind::naf, 1, bits}, Digits{Digits::Kind::binary, 1, bits},
                              Digits::balanced(4, bits), Digits::balanced(13, bits)}) {
    const Row b = engine.uniform(digits.count, coins(), 2);
    const Row c = engine.uniform(digits.count, coins(), 3);
    const Row out = engine.row(2 * columns);
    engine.multiplier({b, c}, digits)
        ->multiply(a, {{out.slice(0, columns), -1}, {out.slice(columns, columns), 1, {{e}, {a, -1}}}});
    results[concat("product of kind ", static_cast<int>(digits.kind), " in base 2^", digits.bits)] = engine.packed(out);
  }
  return results;
}

Results results_of(const kpabe::Scheme& scheme) {
  const u64 attributes = scheme.parameters().attributes;
  const auto f = kpabe::Circuit::nand_tree(attributes);
  const kpabe::PublicKey mpk = scheme.setup(coins().derive("setup")).first;
  const auto bits = coins().uniform(0, scheme.parameters().sizes.n, 2);
  Storage ciphertext;
  Storage gate_rows;
  Results results;
  scheme.encrypt(mpk, kpabe::satisfying_attributes(f, attributes, nullptr), {bits.begin(), bits.end()},
                 coins().derive("encrypt"), ciphertext);
  const u8* bytes = ciphertext.read(0, ciphertext.size());
  results["encrypt"] = {bytes, bytes + ciphertext.size()};
  const kpabe::Ciphertext ct = scheme.codec().read_ciphertext(ciphertext);
  results["eval_pk"] = scheme.cpu().packed(scheme.eval_pk(mpk, f, &gate_rows));
  const auto rows = scheme.codec().read_wire_rows(kpabe::WireRows::gate_rows, gate_rows);
  results["eval_ct"] = scheme.cpu().packed(scheme.eval_ct(mpk, f, rows, ct));
  const auto [b, c] = scheme.eval_ct_pk(mpk, f, ct);
  results["eval_ct_pk's B"] = scheme.cpu().packed(b);
  results["eval_ct_pk's C"] = scheme.cpu().packed(c);
  return results;
}

}  // namespace

ring::Ring ring_below(u64 n, u32 bits, u32 less) {
  std::vector<u32> q(bits / 32, ~0U);
  q.push_back((1U << bits % 32) - 1);
  q[0] -= less - 1;
  return {n, q};
}

Differences engine_differences(const MakeEngine& make, const ring::Ring& ring) {
  return between(results_of(*make(ring)), results_of(ring::CpuEngine(ring, Backend::portable)));
}

Differences scheme_differences(const MakeEngine& make, const kpabe::Parameters& parameters, Backend cpu) {
  return between(results_of(kpabe::Scheme(parameters, cpu, make(parameters.ring))),
                 results_of(kpabe::Scheme(parameters, cpu)));
}

}  // namespace cryptosweep::testing
