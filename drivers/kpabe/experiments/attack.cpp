#include "drivers/kpabe/experiments/attack.hpp"

#include <stdexcept>
#include <utility>

#include "drivers/kpabe/experiments/elimination.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep::kpabe {
namespace {

using ring::CpuEngine;
using ring::Row;

/// x G + B, for the wire that has the value x.
Row wire_row(const Scheme& scheme, const PublicKey& mpk, u64 wire, bool x) {
  const CpuEngine& cpu = scheme.cpu();
  const Sizes& sizes = scheme.parameters().sizes;
  const Row gadget = cpu.times_powers(mpk.a_row.slice(1, 1), sizes.digits(), sizes.m());  // A's second entry is 1
  return cpu.sum(sizes.m(), {{scheme.public_row_of(cpu, mpk, wire)}, {gadget, i32{x}}});
}

/// row^T s + noise
Row masked(const CpuEngine& cpu, const Row& row, const Row& s, const Row& noise) {
  Row out = cpu.row(row.count);
  for (u64 j = 0; j < row.count; ++j)
    cpu.combine(out.slice(j, 1), {{cpu.dot(row.slice(j, 1), s)}, {noise.slice(j, 1)}});
  return out;
}

/// e_A^T S, for a fresh m x m matrix S of signs.
Row signed_sums(const CpuEngine& cpu, const Row& e_a, const Prg& coins) {
  const u64 m = e_a.count;
  const u64 n = cpu.ring().n;
  const Integers e = cpu.to_reals(e_a);
  const std::vector<u64> is_negative = coins.uniform(0, m * m, 2);
  Integers sums(m * n);
  for (u64 j = 0; j < m; ++j)
    for (u64 i = 0; i < m; ++i) {
      const double sign = is_negative[i * m + j] != 0 ? -1 : 1;
      for (u64 t = 0; t < n; ++t) sums[j * n + t] += sign * e[i * n + t];
    }
  return cpu.from_integers(sums);
}

/// All of `first`, and then two polynomials of `second`.
Row extended(const CpuEngine& cpu, const Row& first, const Row& second) {
  Row row = cpu.row(first.count + 2);
  cpu.combine(row.slice(0, first.count), {{first}});
  cpu.combine(row.slice(first.count, 2), {{second.slice(0, 2)}});
  return row;
}

u128 modulus_of(const ring::Ring& ring) {
  u128 q = 0;
  for (u32 i = 0; i < ring.words; ++i) q |= u128{ring.q[i]} << 32 * i;
  return q;
}

/// Coefficient t of a polynomial, in [0, q).
u128 residue_of(const ring::Ring& ring, const Row& poly, u64 t) {
  u128 value = 0;
  for (u64 i = 0; i < ring.words; ++i) value |= u128{poly.poly(0)[i * ring.n + t]} << 32 * i;
  const u128 wrap = u128{1} << 32 * ring.words;
  return value >= wrap / 2 ? value + modulus_of(ring) - wrap : value;
}

/// A row of constant polynomials.
Row constants(const CpuEngine& cpu, std::span<const u128> residues) {
  const ring::Ring& ring = cpu.ring();
  const u128 q = modulus_of(ring);
  Row row = cpu.row(residues.size());
  cpu.combine(row, {});
  for (u64 j = 0; j < residues.size(); ++j) {
    const u128 centred = residues[j] > q / 2 ? residues[j] - q : residues[j];
    for (u64 i = 0; i < ring.words; ++i) row.poly(j)[i * ring.n] = static_cast<u32>(centred >> 32 * i);
  }
  return row;
}

/// a b^(q - 2), since the prime q is 1 mod 2n and so the ring is n copies of its field.
Row quotient(const CpuEngine& cpu, Row a, Row b) {
  for (u128 exponent = modulus_of(cpu.ring()) - 2; exponent != 0; exponent >>= 1, b = cpu.dot(b, b))
    if ((exponent & 1) != 0) a = cpu.dot(a, b);
  return a;
}

/// A column for each c_i f_j - c_j f_i with i < j, ordered by j and then i, and a row for each of its first
/// coefficients.
std::vector<std::vector<u128>> minors(const CpuEngine& cpu, const Row& c, const Row& f, u64 coefficients) {
  std::vector<std::vector<u128>> rows(coefficients);
  for (auto& row : rows) row.reserve(coefficients + 1);
  for (u64 j = 1; j < c.count; ++j)
    for (u64 i = 0; i < j; ++i) {
      const Row minor =
          cpu.sum(1, {{cpu.dot(c.slice(i, 1), f.slice(j, 1))}, {cpu.dot(c.slice(j, 1), f.slice(i, 1)), -1}});
      for (u64 t = 0; t < coefficients; ++t) rows[t].push_back(residue_of(cpu.ring(), minor, t));
    }
  return rows;
}

}  // namespace

void encrypt_as_printed(const Scheme& scheme, const PublicKey& mpk, const std::vector<bool>& x, const Message& message,
                        const Prg& coins, Storage& out) {
  const CpuEngine& cpu = scheme.cpu();
  const GaussianTable errors(sigma);
  const Row s = cpu.uniform(1, coins, 0);
  const Row e_1 = cpu.gaussian(1, errors, coins, 1);
  const Row e_a = cpu.gaussian(scheme.parameters().sizes.m(), errors, coins, 2);
  const auto row_of = [&](u64 wire, bool value) {
    return masked(cpu, wire_row(scheme, mpk, wire, value), s, signed_sums(cpu, e_a, coins.derive("S", wire)));
  };
  const Row c_a = masked(cpu, mpk.a_row, s, e_a);
  const Row c_1 = masked(cpu, scheme.beta(cpu, mpk), s, cpu.sum(1, {{e_1}, {scheme.encoded(message)}}));

  scheme.codec().begin_ciphertext({.x = x, .c_a = c_a, .c_1 = c_1, .c_0 = row_of(0, true), .rows = {}}, cpu, out);
  for (u64 i = 0; i < x.size(); ++i) out.append(cpu.packed(row_of(i + 1, x[i])));
}

// Takes c = f s + noise to be C_A and two entries of C_0. As printed, their noise is u.e_A and v.e_A for vectors of
// signs, so w = (-u, 1, 0) and w' = (-v, 0, 1) cancel all noise, and (w.c)(w'.f) = (w'.c)(w.f). That is linear in the
// numbers w_i w'_j - w_j w'_i, and those of the last j are w itself.
Message recover_message(const Scheme& scheme, const PublicKey& mpk, const Ciphertext& ct) {
  const CpuEngine& cpu = scheme.cpu();
  const Row c = extended(cpu, ct.c_a, ct.c_0);
  const Row f = extended(cpu, mpk.a_row, wire_row(scheme, mpk, 0, true));
  const auto solution =
      null_vector(minors(cpu, c, f, attack_unknowns(scheme.parameters().sizes)), modulus_of(cpu.ring()));
  require<std::runtime_error>(solution.has_value(), "the attack's equations are dependent; try another seed");

  const Row w = constants(cpu, std::span(*solution).last(c.count - 1));
  const Row s = quotient(cpu, cpu.dot(w, c.slice(0, w.count)), cpu.dot(w, f.slice(0, w.count)));
  return scheme.round(cpu.sum(1, {{ct.c_1}, {cpu.dot(scheme.beta(cpu, mpk), s), -1}}));
}

}  // namespace cryptosweep::kpabe
