#include <cmath>

#include "drivers/harness/run.hpp"
#include "drivers/kpabe/experiments/attack.hpp"
#include "kernels/ring/moduli.hpp"

namespace cryptosweep::kpabe {
namespace {

using namespace harness;

/// The paper's table VII, by attributes.
const std::map<u64, Sizes> paper_sizes{{2, {1024, 36}},    {4, {2048, 51}},    {8, {2048, 60}},    {16, {2048, 69}},
                                       {32, {4096, 82}},   {64, {4096, 92}},   {128, {4096, 102}}, {256, {4096, 112}},
                                       {512, {4096, 122}}, {1024, {4096, 132}}};

Sizes attacked_sizes(const Params& params) {
  const auto found = paper_sizes.find(params.integer("attributes"));
  require(found != paper_sizes.end(), "the paper has sizes only for attributes that are a power of two, not ",
          params.integer("attributes"));
  const Sizes& sizes = found->second;
  require(attack_unknowns(sizes) <= sizes.n, "the attack does not work at ", found->first, " attributes: it has ",
          attack_unknowns(sizes), " unknowns and only n=", sizes.n, " equations");
  return sizes;
}

u64 wrong_bits(const Message& a, const Message& b) {
  u64 wrong = 0;
  for (u64 i = 0; i < a.size(); ++i) wrong += a[i] != b[i] ? 1 : 0;
  return wrong;
}

/// A guess is right in half of the bits, to within six deviations.
std::string verdict(u64 wrong, u64 bits) {
  if (wrong == 0) return "recovered";
  const auto all = static_cast<double>(bits);
  return std::abs(static_cast<double>(wrong) - all / 2) <= 3 * std::sqrt(all) ? "hidden" : "partly recovered";
}

/// Decrypts with a key for "not x1", which shows that the ciphertext is a true encryption of the message.
Message decrypted(const Scheme& scheme, const PublicKey& mpk, const Trapdoor& msk, const Ciphertext& ct,
                  const Prg& coins) {
  const Evaluated wire = scheme.eval_ct_pk(mpk, Circuit{{{Wire::Kind::input}}}, ct);
  return scheme.decrypt(scheme.keygen(mpk, msk, wire.b, coins), ct, wire.c);
}

void attack_once(Run& run, const Scheme& scheme, u64 number) {
  const u64 n = scheme.parameters().sizes.n;
  const auto [mpk, msk] = scheme.setup(run.coins("setup", number));
  const std::vector<u64> bits = run.coins("message", number).uniform(0, n, 2);
  const Message message(bits.begin(), bits.end());
  std::vector<bool> x(scheme.parameters().attributes, true);
  x[0] = false;

  const auto attack = [&](const std::string& form, Storage& stored, const std::string& expected) {
    const Ciphertext ct = scheme.codec().read_ciphertext(stored);
    Message guess;
    run.time("attack_" + form, [&] { guess = recover_message(scheme, mpk, ct); });
    const u64 wrong = wrong_bits(guess, message);
    run.check(verdict(wrong, n), expected);
    run.record_measurement("wrong_bits_" + form, wrong);
    run.check(verdict(wrong_bits(decrypted(scheme, mpk, msk, ct, run.coins("keygen", number)), message), n),
              "recovered");
  };
  const auto printed = run.storage();
  encrypt_as_printed(scheme, mpk, x, message, run.coins("printed", number), *printed);
  attack("printed", *printed, "recovered");
  const auto repaired = run.storage();
  scheme.encrypt(mpk, x, message, run.coins("encrypt", number), *repaired);
  attack("repaired", *repaired, "hidden");
}

void measure_attack(Run& run) {
  const Sizes sizes = attacked_sizes(run.params());
  run.derived("n", sizes.n);
  run.derived("modulus_bits", sizes.modulus_bits);
  run.security({.keys = KeyModel::public_key,
                .standing = Standing::broken,
                .note = "the paper's encryption as printed, which is opened here without a key; kpabe is repaired"});
  const Scheme scheme({sizes, ring::ring_with(sizes.n, sizes.modulus_bits, ring::ModulusKind::prime),
                       run.params().integer("attributes")},
                      ring::fastest_cpu_backend());
  run.repeat([&](u64 number) { attack_once(run, scheme, number); });
  run.computed("unknowns", attack_unknowns(sizes));
  run.computed("equations", sizes.n);
}

Estimate estimate_attack(const Params& params) {
  const Sizes sizes = attacked_sizes(params);
  const auto unknowns = static_cast<double>(attack_unknowns(sizes));
  const auto row_bytes = static_cast<double>(sizes.m() * sizes.n * sizes.modulus_bits) / 8;
  return {.seconds = static_cast<double>(params.integer("repeats")) * 2 * std::pow(unknowns, 3) * 1.5e-9,
          .memory = 64e6 + sizeof(u128) * unknowns * unknowns + 20 * row_bytes,
          .disk = 2 * static_cast<double>(params.integer("attributes") + 2) * row_bytes};
}

const Registration kpabe_attack({
    .name = "kpabe-attack",
    .summary = "Opens the lattice ABE paper's ciphertext without a key, and fails on the repaired one",
    .security_note = "The attack works on the paper's encryption as printed, at its sizes for 2, 4, 8 and 32 "
                     "attributes with a prime modulus. At its other sizes there are too few equations.",
    .is_scheme = false,
    .parameters = {integer("attributes", 2, 2, Circuit::max_attributes,
                           "a row of the paper's table VII, which gives n and the modulus")},
    .metrics = {{"attack_printed", "s", "the attack on a ciphertext made as the paper prints it"},
                {"attack_repaired", "s", "the same attack on one of ours"},
                {"wrong_bits_printed", "count", "of the n bits that it reads from the first, in the last repeat"},
                {"wrong_bits_repaired", "count", "the same of the second; guessing gets half of them wrong"},
                {"unknowns", "count", "of the attack's linear system"},
                {"equations", "count", "that a ciphertext gives it, which is n"}},
    .estimate = estimate_attack,
    .run = measure_attack,
});

}  // namespace
}  // namespace cryptosweep::kpabe
