// The folded key. Since w^T (x_2 C_1 - D^T C_2) = x_2 w^T C_1 - (D w)^T C_2, a gate's first operand
// inherits its weights w, and the second starts a new chain with D w. No w depends on x. A chain
// runs down first operands to one leaf, and costs one dot product.

#include <algorithm>
#include <ranges>

#include "drivers/kpabe/schemes/schedule.hpp"
#include "drivers/kpabe/schemes/scheme.hpp"
#include "kernels/core/parallel.hpp"

namespace cryptosweep::kpabe {
namespace {

using ring::Row;

/// Adds weights(head)^T (ones * C_0 + leaves * C_attribute) to the result. Each NOT turns the sign,
/// so the two factors are -1, 0 or 1, and never equal.
struct Chain {
  u64 head;
  u64 attribute;
  i32 ones = 0;
  i32 leaves = 0;
  bool is_product = false;  ///< its weights are some D w, whose last two are zero
};

/// The chains that x switches on.
std::vector<Chain> chains_of(const Circuit& f, const std::vector<bool>& x) {
  const std::vector<i32> values = f.values(x);
  std::vector<Chain> all{{f.root(), f.wires.back().attribute, 0, 1}};
  for (u64 c = 0; c < all.size(); ++c)
    for (u64 i = all[c].head; all[c].leaves != 0; i = f.wires[i].first) {
      const Wire& wire = f.wires[i];
      if (wire.negated) {
        all[c].ones += all[c].leaves;
        all[c].leaves *= -1;
      }
      if (wire.kind == Wire::Kind::input) break;
      const bool is_product = wire.kind == Wire::Kind::product;
      all.push_back(
          {wire.second, f.wires[wire.second].attribute, 0, is_product ? -all[c].leaves : all[c].leaves, is_product});
      if (is_product) all[c].leaves *= values[wire.second];
    }
  std::erase_if(all, [](const Chain& chain) { return chain.ones == 0 && chain.leaves == 0; });
  return all;
}

}  // namespace

void Scheme::fold(const PublicKey& mpk, const Circuit& f, const WireRows& gate_rows, const FunctionKey& key,
                  Storage& out) const {
  const Sizes& sizes = parameters_.sizes;
  const Schedule schedule(f, comm_, parameters_.attributes);
  codec_.begin_wire_rows(WireRows::folded_key, f.count(Wire::Kind::input), out);
  std::map<u64, Row> waiting;  // for the round of their wire
  const std::function<void(u64, const Row&)> push = [&](u64 top, const Row& w) {
    if (schedule.owners[top] != comm_.rank) {
      waiting[top] = w;
      return;
    }
    if (!schedule.is_deferred[top]) codec_.append_wire_row(top, cpu_, w, out);  // else its chain has begun
    for (u64 i = top; f.wires[i].kind != Wire::Kind::input; i = f.wires[i].first) {
      if (i != top && schedule.is_deferred[i]) {
        waiting[i] = w;
        return;
      }
      const Wire& gate = f.wires[i];
      Row next = w;
      if (gate.kind == Wire::Kind::product) {
        next = cpu_.row(sizes.m());
        cpu_.weigh_digits(w, operand_row(cpu_, mpk, f, gate_rows, gate.first), sizes.digits(),
                          next.slice(0, sizes.k()));
        cpu_.combine(next.slice(sizes.k(), 2), {});
      }
      push(gate.second, next);
    }
  };
  if (schedule.owners[f.root()] == comm_.rank) push(f.root(), key.alpha_b);
  for (const auto& round : std::views::reverse(schedule.rounds)) {
    std::map<u64, Row> received;
    for (const auto& [wire, owner, user] : round) {
      const Row w = owner == user ? waiting[wire] : broadcast(comm_, cpu_, waiting[wire], sizes.m(), user);
      waiting.erase(wire);
      if (owner == comm_.rank) received[wire] = w;
    }
    for (const auto& [wire, w] : received) push(wire, w);
  }
}

Row Scheme::eval_ct_folded(const Circuit& f, const WireRows& folded_key, const Ciphertext& ct) const {
  const auto& [sizes, ring, attributes] = parameters_;
  std::vector<Chain> chains = chains_of(f, ct.x);
  std::erase_if(chains, [&](const Chain& chain) { return comm_.owner_of(chain.attribute, attributes) != comm_.rank; });
  const Row own = cpu_.sum(1, {});
  const u64 batch = available_threads() * std::clamp(8 * window_bytes / codec_.row_bytes(), u64{1}, u64{16});
  for (u64 first = 0; first < chains.size(); first += batch) {
    const auto some = std::span(chains).subspan(first, std::min(batch, chains.size() - first));
    std::vector<u64> heads;
    std::vector<u64> leaves;
    for (const Chain& chain : some) {
      heads.push_back(chain.head);
      leaves.push_back(chain.attribute - comm_.first_of(comm_.rank, attributes));
    }
    const std::vector<const u8*> weights = folded_key.read(heads);
    const std::vector<const u8*> rows = ct.rows.read(leaves);
    const auto factors = [&](u64 i) {
      const Chain& chain = some[i];
      const u64 count = chain.is_product ? sizes.k() : sizes.m();
      const Row leaf = chain.leaves != 0 ? cpu_.unpack(rows[i], count, ring.bits) : Row();
      const auto with_sign = [&](i32 sign) {
        return chain.ones == sign ? ct.c_0 : chain.leaves == sign ? leaf : Row();
      };
      return std::pair(cpu_.unreduced_difference(with_sign(1), with_sign(-1), count),
                       cpu_.unpack(weights[i], count, ring.bits));
    };
    cpu_.combine(own,
                 {{own}, {cpu_.sum_of({some.size(), some.size() * sizes.m(), ring.bits + 1, ring.bits / 2, factors})}});
  }
  Row total = cpu_.sum(1, {});
  for (u64 from = 0; from < comm_.size; ++from) cpu_.combine(total, {{total}, {broadcast(comm_, cpu_, own, 1, from)}});
  return total;
}

}  // namespace cryptosweep::kpabe
