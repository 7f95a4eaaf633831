#include "drivers/harness/life_cycle.hpp"
#include "drivers/kpabe/experiments/parties.hpp"
#include "drivers/kpabe/experiments/point.hpp"
#include "drivers/kpabe/experiments/records.hpp"
#include "drivers/kpabe/schemes/scheme.hpp"
#include "kernels/ring/gpu.hpp"

namespace cryptosweep::kpabe {
namespace {

using namespace harness;
using ring::Row;

/// Draws the attributes with the coins of Run::coins("have"), but from the parameters alone, so that planning draws the
/// same.
std::vector<bool> attribute_values_of(const Point& point, const Params& params) {
  return point.attribute_values(Prg(fastest_aes_backend(), {params.integer("seed"), 0}).derive("have"));
}

/// The function class of policies over numbered attributes, which are 1 or 0. The payload is n bits.
struct CircuitPolicies {
  using Function = const Circuit*;
  struct Message {
    std::vector<bool> x;
    kpabe::Message bits;
  };

  CircuitPolicies(const Run& run, const Point& of)
      : point(of), sent{attribute_values_of(of, run.params()), drawn_message(run, of.sizes)} {}

  Function function(const Run&, u64) const { return &point.circuit; }
  Message message(const Run&, u64) const { return sent; }
  void check(Run& run, const kpabe::Message& opened, Function, const Message& message) const {
    run.check(verdict(opened == message.bits), verdict(point.is_satisfied(message.x)));
  }

  const Point& point;
  Message sent;
};

/// What outlasts a repeat's scheme.
struct Workspace {
  Run& run;
  const CircuitPolicies& policies;
  StoragePool ciphertexts{run};
  std::unique_ptr<Storage> evaluated = run.storage();
  std::unique_ptr<Storage> gate_rows = run.storage();
  std::unique_ptr<Storage> folded_key = run.storage();
  DecryptionErrors errors = {};
};

/// The scheme with the paper's evaluations where they belong: EvalPK in keygen, and EvalCT in decrypt.
class LatticeAbe {
 public:
  using PublicKey = kpabe::PublicKey;
  using SecretKey = Trapdoor;
  using FunctionKey = kpabe::FunctionKey;
  struct Ciphertext : Streamed {};

  explicit LatticeAbe(Workspace& space)
      : space_(space),
        run_(space.run),
        point_(space.policies.point),
        f_(point_.circuit),
        ring_(ring::ring_with(point_.sizes.n, point_.sizes.modulus_bits, point_.modulus_kind)) {}

  void prepare() {
    scheme_.emplace(Parameters{point_.sizes, ring_, point_.attributes}, run_.backend(), run_.world().comm());
  }

  std::pair<PublicKey, SecretKey> setup(const Prg& coins) const { return scheme_->setup(coins); }

  FunctionKey keygen(const PublicKey& mpk, const SecretKey& msk, const Circuit* f, const Prg& coins) const {
    keep_off_the_disk(*space_.gate_rows, f->decomposed_gates() + 1);
    run_.part("eval_pk", [&] { f_rows_.b = scheme_->eval_pk(mpk, *f, space_.gate_rows.get()); });
    FunctionKey key;
    run_.part("keygen_evaluated", [&] { key = scheme_->keygen(mpk, msk, f_rows_.b, coins); });
    return key;
  }

  void after_keygen(const FunctionKey&) const {
    f_rows_.b = stored("evaluated_key", f_rows_.b);
    run_.measure("gate_rows", *space_.gate_rows, false);  // their order follows the ranks
    gate_rows_ = codec().read_wire_rows(WireRows::gate_rows, *space_.gate_rows);
  }

  Ciphertext encrypt(const PublicKey& mpk, const CircuitPolicies::Message& message, const Prg& coins) const {
    Ciphertext ct{{space_.ciphertexts.take()}};
    keep_off_the_disk(*ct.bytes, point_.attributes / run_.world().size() + 5);
    scheme_->encrypt(mpk, message.x, message.bits, coins, *ct.bytes);
    return ct;
  }

  Message decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& stored) const {
    const kpabe::Ciphertext ct = codec().read_ciphertext(*stored.bytes);
    run_.part("eval_ct", [&] { f_rows_.c = scheme_->eval_ct(mpk, f_, gate_rows_, ct); });
    Message opened;
    run_.part("decrypt_evaluated", [&] { opened = scheme_->decrypt(key, ct, f_rows_.c); });
    return opened;
  }

  /// Times the other ways to evaluate, which must agree with the first.
  void after_decrypt(const auto& keys, const FunctionKey& key, const Ciphertext& streamed) const {
    const kpabe::Ciphertext ct = codec().read_ciphertext(*streamed.bytes);
    Evaluated both;
    run_.time("eval_ct_pk", [&] { both = scheme_->eval_ct_pk(keys.mpk, f_, ct); });
    f_rows_.c = stored("evaluated_ciphertext", f_rows_.c);
    require_equal(both.b, f_rows_.b, "eval_ct_pk and eval_pk");
    require_equal(both.c, f_rows_.c, "eval_ct_pk and eval_ct");
    if (run_.params().flag("fold")) fold(keys.mpk, key, ct);
    try_other_answer(keys.mpk, keys.msk, key, ct);
  }

  void store(const auto& key, Storage& out) const { codec().write(key, out); }
  PublicKey load(As<PublicKey>, Storage& in) const { return scheme_->read_public_key(in); }
  SecretKey load(As<SecretKey>, Storage& in) const { return codec().read_trapdoor(in); }
  FunctionKey load(As<FunctionKey>, Storage& in) const { return codec().read_function_key(in); }

 private:
  const Codec& codec() const { return scheme_->codec(); }

  /// The clock stops for the disk, and a GPU would work on meanwhile.
  void keep_off_the_disk(Storage& object, u64 rows) const {
    if (run_.backend() == Backend::cuda) object.keep_in_memory(rows * (codec().row_bytes() + 64));
  }

  /// Measures B_f or C_f, and gives it as it is read back.
  Row stored(const std::string& metric, const Row& evaluated) const {
    codec().write(evaluated, *space_.evaluated);
    run_.measure(metric, *space_.evaluated);
    return codec().read_evaluated(*space_.evaluated);
  }

  void require_equal(const Row& a, const Row& b, const char* sources) const {
    require<WrongResult>(scheme_->cpu().packed(a) == scheme_->cpu().packed(b), sources, " disagree");
  }

  void fold(const PublicKey& mpk, const FunctionKey& key, const kpabe::Ciphertext& ct) const {
    run_.time("fold", [&] { scheme_->fold(mpk, f_, gate_rows_, key, *space_.folded_key); });
    run_.measure("folded_key", *space_.folded_key, false);
    const WireRows folded = codec().read_wire_rows(WireRows::folded_key, *space_.folded_key);
    Row keyed;
    run_.time("eval_ct_folded", [&] { keyed = scheme_->eval_ct_folded(f_, folded, ct); });
    require_equal(keyed, scheme_->cpu().dot(f_rows_.c, key.alpha_b), "eval_ct_folded and eval_ct");
  }

  /// Decrypts with a key for f - v, where v is 1 if f(x) is 0, and else f(x). So a broken evaluation
  /// cannot pass for a denial, and one of the two keys always shows the noise.
  void try_other_answer(const PublicKey& mpk, const SecretKey& msk, const FunctionKey& key,
                        const kpabe::Ciphertext& ct) const {
    const auto& [x, message] = space_.policies.sent;
    const ring::CpuEngine& cpu = scheme_->cpu();
    const i32 value = f_.values(x).back();
    const i32 shift = value == 0 ? 1 : value;
    const u64 m = point_.sizes.m();
    const Row b = cpu.sum(m, {{f_rows_.b}, {scheme_->public_row_of(cpu, mpk, 0), -shift}});
    const Row c = cpu.sum(m, {{f_rows_.c}, {ct.c_0, -shift}});
    const FunctionKey other = scheme_->keygen(mpk, msk, b, run_.coins("other", run_.repeat_number()));
    run_.check(verdict(scheme_->decrypt(other, ct, c) == message), verdict(value != 0));

    const FunctionKey& opening = value == 0 ? key : other;
    const Row unmasked = scheme_->unmask(opening, ct, cpu.dot(value == 0 ? f_rows_.c : c, opening.alpha_b));
    space_.errors.add(*scheme_, unmasked, message);
  }

  Workspace& space_;
  Run& run_;
  const Point& point_;
  const Circuit& f_;
  ring::Ring ring_;
  std::optional<Scheme> scheme_;
  /// The evaluations are public, and no part of a key or a ciphertext.
  mutable Evaluated f_rows_;
  mutable WireRows gate_rows_;
};

void record_products(Run& run, const CircuitPolicies& policies) {
  const Circuit& f = policies.point.circuit;
  const std::vector<bool> needed = f.needed(policies.sent.x);
  u64 products = 0;
  for (u64 i = 0; i < needed.size(); ++i) products += needed[i] && f.wires[i].kind == Wire::Kind::product ? 1 : 0;
  run.computed("products", f.count(Wire::Kind::product));
  run.computed("ciphertext_products", products);
}

void measure(Run& run) {
  if (Party* party = run.party()) play_with_formulas(*party);
  const Point point(run.params());
  if (run.backend() == Backend::cuda) run.ran_on_gpu(ring::choose_gpu(run.world().rank()));
  const Sizes& sizes = point.sizes;
  record_sizes(run, sizes, point.attributes);
  const CircuitPolicies policies(run, point);
  Workspace space{run, policies};
  measure_scheme(run, policies, [&](const Prg&) { return LatticeAbe(space); }, Tables::each_repeat);
  space.errors.record(run, sizes.decryption_noise(point.circuit));
  record_products(run, policies);
  run.computed("core_svp_bits", sizes.hardness().core_svp_bits());
}

Estimate estimate(const Params& params) {
  const Point point(params);
  // Both throw BadInput if their search finds nothing.
  attribute_values_of(point, params);
  ring::ring_with(point.sizes.n, point.sizes.modulus_bits, point.modulus_kind);
  return point.cost(params);
}

const Registration kpabe({
    .name = "kpabe",
    .summary = "Key-policy attribute-based encryption from ring-LWE",
    .security_note =
        "Selectively secure against chosen plaintexts. The paper's encryption, as printed, gives the message "
        "away without a key at 2, 4, 8 and 32 attributes, as kpabe-attack shows; this one is repaired, with "
        "independent noise in every entry.",
    .function_class = "key-policy",
    .parameters = point_parameters(),
    .metrics =
        metrics_of<LatticeAbe>() +
        std::vector<Metric>{
            {"eval_pk", "s", "the part of keygen that evaluates the policy on the public key"},
            {"keygen_evaluated", "s", "the rest, which samples the key: the paper's KeyGen"},
            {"eval_ct", "s",
             "the part of decrypt that evaluates the policy on the ciphertext, given the gate rows: the paper's Fixed"},
            {"decrypt_evaluated", "s", "the part that opens the evaluated ciphertext: the paper's Decrypt"},
            {"eval_ct_pk", "s", "both evaluations at once: the paper's Changing"},
            {"fold", "s", "making the folded key, once for a key"},
            {"eval_ct_folded", "s", "what replaces eval_ct, given the folded key"},
            {"evaluated_key", "B", "the stored size of B_f"},
            {"evaluated_ciphertext", "B", "the stored size of C_f"},
            {"gate_rows", "B", "the stored size of what eval_pk leaves for eval_ct and fold"},
            {"folded_key", "B", "its stored size"}} +
        DecryptionErrors::metrics() +
        std::vector<Metric>{{"products", "count", "in the policy's circuit"},
                            {"ciphertext_products", "count", "those that the ciphertext needs at these attributes"},
                            security_bits_metric(),
                            lattice_bits_metric(),
                            {"core_svp_bits", "bits",
                             "the primal attack as one sieve alone, a measure of the lattice and not of the scheme"}},
    .uses_threads = true,
    .uses_ranks = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512, Backend::cuda},
    .backend_runs_here = backend_may_run,
    .estimate = estimate,
    .run = measure,
});

}  // namespace
}  // namespace cryptosweep::kpabe
