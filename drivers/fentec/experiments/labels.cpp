#include "drivers/fentec/experiments/labels.hpp"

#include "drivers/classes/curves.hpp"
#include "drivers/fentec/experiments/description.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

Security label_of(const Proof& proof, double bits, std::string_view basis) {
  return {.bits = bits,
          .keys = proof.keys,
          .collusion = unbounded_collusion,
          .notion = proof.notion,
          .assumption = proof.assumption,
          .post_quantum = false,
          .hides_function = proof.hides_function,
          .standing = Standing::sound,
          .note = concat("chosen-plaintext only; ", proof.caveat, proof.caveat.empty() ? "" : "; ", basis)};
}

}  // namespace

Notion notion_of(const Params& params) { return is_adaptive(params) ? Notion::adaptive : Notion::selective; }

Security modular_label(const Params& params, const Proof& proof) {
  return label_of(proof, modulus_bits_of(params) == 2048 ? 112 : 128, "the bits are NIST's for this size of modulus");
}

Security p256_label(const Proof& proof) { return label_of(proof, 128, "the bits are NIST's for P-256"); }

Security pairing_label(const Params& params, const Proof& proof) {
  Security label =
      label_of(proof, security_bits(curve_of(params)), "the bits are against the tower number field sieve");
  label.accepted_bits = accepted_bits(curve_of(params));
  return label;
}

Security lattice_label(const lattice::Lwe& lwe, const Proof& proof) {
  const lattice::Hardness hardness = lattice::estimate_hardness(lwe);
  Security label = label_of(proof, hardness.bits(), lattice::cost_model);
  label.post_quantum = true;
  if (hardness.is_below_model()) label.note += "; the weakest attack of that model breaks it, so no bits are claimed";
  if (lwe.n <= toy_dimension) label.standing = Standing::toy;
  return label;
}

}  // namespace cryptosweep::fentec
