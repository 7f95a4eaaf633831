// The keys of a Hierarchy's nodes and leaves. Nodes on the way to one are never kept, so they get no randomness of
// their own: the last step's alone gives a key the distribution that it has in the paper.

#include "drivers/bfe/schemes/batches.hpp"
#include "drivers/bfe/schemes/hierarchy.hpp"
#include "kernels/pairing/window_table.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using namespace pairing;

namespace {

/// Derives each batch's leaves. new_a(first, us, as) gives their a, and b becomes b g^u.
template <class NewA>
void derive_batches(const G1& g, G1 b, const Prg& coins, std::span<u8> slots, const NewA& new_a) {
  const u64 width = Archive::size_of(LeafKey{});
  const WindowTable multiples_of_g(g, slots.size() / width);
  b.normalize();
  in_batches(slots.size() / width, WindowTable::batch, [&](u64 first, u64 count) {
    WordStream random(coins, first);
    SecretVector<Fr> us(count);
    for (Fr& u : us) u = random_scalar(random);
    SecretVector<G1> bs(count, b);
    multiples_of_g.add_multiples(bs, us);
    SecretVector<G1> as(count);
    new_a(first, us, as);
    for (u64 i = 0; i < count; ++i)
      Archive::write_into(slots.subspan((first + i) * width, width), LeafKey{as[i], bs[i]});
  });
}

/// start + sum (1 + bit_k) terms[k] for consecutive leaves, which share all but the end of their paths.
void sums_along_paths(const G1& start, std::span<const G1> terms, u64 first, std::span<G1> sums) {
  const u64 levels = terms.size();
  SecretVector<G1> path(levels + 1, start);
  for (u64 i = 0; i < sums.size(); ++i) {
    const u64 slot = first + i;
    const u64 shared = i == 0 ? 0 : levels - std::bit_width(slot ^ (slot - 1));
    for (u64 level = shared; level < levels; ++level) {
      const bool is_right = (slot >> (levels - 1 - level) & 1) != 0;
      const bool follows_its_sibling = i > 0 && level == shared;
      path[level + 1] = path[follows_its_sibling ? level + 1 : level] + terms[level];
      if (is_right && !follows_its_sibling) path[level + 1] += terms[level];
    }
    sums[i] = path[levels];
  }
}

}  // namespace

bool Hierarchy::covers_with(u64 next, u64 depth) const {
  return (((u64{1} << shape_.time_levels()) - next) >> (shape_.time_levels() - depth) & 1) != 0;
}

NodeKey Hierarchy::delegate(const NodeKey& ancestor, u64 interval, u64 depth, WordStream& random) const {
  const u64 top = shape_.levels() - ancestor.c().size();
  G1 descent = group1.zero();
  for (u64 level = top; level < depth; ++level)
    multiply_by_power(descent, ancestor.c()[level - top], identity_at(interval, level));
  return pk_.delegate(curve_, ancestor, depth, f_of(pk_.bases, interval, depth), descent, random);
}

Step Hierarchy::step(const TimeKeys& keys, u64 interval, const Prg& coins) const {
  require_interval(interval);
  require(interval >= keys.next, "interval ", interval, " is past; the next is ", keys.next);
  const u64 levels = shape_.time_levels();
  const auto width_at = [&](u64 depth) { return u64{1} << (levels - depth); };
  // The cover's nodes grow from left to right.
  u64 top = levels;
  for (u64 end = keys.next;; --top) {
    if (covers_with(keys.next, top)) end += width_at(top);
    if (end > interval) break;
  }
  const Prg own_coins = coins.derive("nodes", interval);
  WordStream random(own_coins, 0);
  Step result{delegate(keys.by_depth[top], interval, levels, random), {interval + 1, keys.by_depth}};
  for (u64 depth = top; depth <= levels; ++depth)
    result.later.by_depth[depth] = depth > top && covers_with(interval + 1, depth)
                                       ? delegate(keys.by_depth[top], interval | width_at(depth), depth, random)
                                       : NodeKey();
  return result;
}

bool Hierarchy::is_key_of(u64 interval, const NodeKey& key) const {
  const u64 depth = shape_.time_levels();
  return key.points.size() == points_at(depth) && pk_.is_key_for(f_of(pk_.bases_hat, interval, depth), key);
}

void Hierarchy::derive_leaves(u64 interval, const NodeKey& key, const Prg& coins, std::span<u8> slots) const {
  require(slots.size() == shape_.filter.bits * slot_bytes() && key.points.size() == points_at(shape_.time_levels()),
          "the key or the room for its leaves does not fit the public key");
  const G1 f = f_of(pk_.bases, interval, shape_.time_levels());
  const Prg own_coins = coins.derive("leaves", interval);
  shape_.leaves == Leaves::flat ? derive_flat(f, key, own_coins, slots) : derive_tree(f, key, own_coins, slots);
}

// The leaf with the identity i has a c^i F^u h^(iu), where all three bases are fixed.
void Hierarchy::derive_flat(const G1& f, const NodeKey& key, const Prg& coins, std::span<u8> slots) const {
  const WindowTable multiples_of_f(f, shape_.filter.bits);
  const WindowTable multiples_of_h(pk_.bases.h.back(), shape_.filter.bits);
  const G1& c = key.c().front();
  derive_batches(curve_.g1.value(), key.b(), coins, slots, [&](u64 first, std::span<Fr> us, std::span<G1> as) {
    as[0] = key.a() + groups::short_multiple(group1, c, static_cast<i64>(first + 1));
    for (u64 i = 1; i < as.size(); ++i) as[i] = as[i - 1] + c;
    group1.normalize(as);
    multiples_of_f.add_multiples(as, us);
    for (u64 i = 0; i < us.size(); ++i) us[i] *= static_cast<i64>(first + i + 1);
    multiples_of_h.add_multiples(as, us);
  });
}

// A leaf's a is that of the interval times prod c_k^(I_k) F(id)^u, over the levels of its slot.
void Hierarchy::derive_tree(const G1& f, const NodeKey& key, const Prg& coins, std::span<u8> slots) const {
  derive_batches(curve_.g1.value(), key.b(), coins, slots, [&](u64 first, std::span<Fr> us, std::span<G1> as) {
    SecretVector<G1> fs(as.size());
    sums_along_paths(f, std::span(pk_.bases.h).last(shape_.slot_levels()), first, fs);
    group1.multiply_each(fs, us);
    sums_along_paths(key.a(), key.c(), first, as);
    for (u64 i = 0; i < as.size(); ++i) as[i] += fs[i];
    group1.normalize(as);
  });
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
