#include "drivers/harness/run.hpp"
#include "drivers/kpabe/experiments/point.hpp"
#include "drivers/kpabe/experiments/statistics.hpp"
#include "drivers/kpabe/schemes/scheme.hpp"
#include "kernels/ring/gpu.hpp"

namespace cryptosweep::kpabe {
namespace {

using namespace harness;
using ring::Row;

std::string verdict(bool is_granted) { return is_granted ? "granted" : "denied"; }

/// Draws the attributes with the coins of Run::coins("have"), but from the parameters alone, so that planning draws the
/// same.
std::vector<bool> attribute_values_of(const Point& point, const Params& params) {
  return point.attribute_values(Prg(fastest_aes_backend(), {params.integer("seed"), 0}).derive("have"));
}

class LifeCycle {
 public:
  LifeCycle(Run& run, const Point& point)
      : run_(run), point_(point), f_(point.circuit), x_(attribute_values_of(point, run.params())) {
    std::ranges::copy(run.coins("message").uniform(0, point.sizes.n, 2), std::back_inserter(message_));
  }

  void repeat(u64 number) {
    prepare();
    const Scheme& scheme = *scheme_;
    const Prg setup_coins = run_.coins("setup", number);
    const Prg key_coins = run_.coins("keygen", number);
    const Prg encrypt_coins = run_.coins("encrypt", number);

    run_.time("setup", [&] { std::tie(mpk_, msk_) = scheme.setup(setup_coins); });
    mpk_ = scheme.read_public_key(stored("master_public_key", mpk_));
    msk_ = scheme.codec().read_trapdoor(stored("master_secret_key", msk_));

    run_.time("eval_pk", [&] { f_rows_.b = scheme.eval_pk(mpk_, f_, gate_rows_.get()); });
    f_rows_.b = scheme.codec().read_evaluated(stored("evaluated_key", f_rows_.b));
    run_.measure("gate_rows", *gate_rows_, false);  // their order follows the ranks
    const WireRows gate_rows = scheme.codec().read_wire_rows(WireRows::gate_rows, *gate_rows_);

    run_.time("keygen", [&] { key_ = scheme.keygen(mpk_, msk_, f_rows_.b, key_coins); });
    key_ = scheme.codec().read_function_key(stored("function_key", key_));

    run_.time("encrypt", [&] { scheme.encrypt(mpk_, x_, message_, encrypt_coins, *ciphertext_); });
    run_.measure("ciphertext", *ciphertext_);
    ct_ = scheme.codec().read_ciphertext(*ciphertext_);

    Evaluated both;
    run_.time("eval_ct", [&] { f_rows_.c = scheme.eval_ct(mpk_, f_, gate_rows, ct_); });
    run_.time("eval_ct_pk", [&] { both = scheme.eval_ct_pk(mpk_, f_, ct_); });
    f_rows_.c = scheme.codec().read_evaluated(stored("evaluated_ciphertext", f_rows_.c));
    require_equal(both.b, f_rows_.b, "eval_ct_pk and eval_pk");
    require_equal(both.c, f_rows_.c, "eval_ct_pk and eval_ct");

    Message opened;
    run_.time("decrypt", [&] { opened = scheme.decrypt(key_, ct_, f_rows_.c); });
    run_.check(verdict(opened == message_), verdict(point_.is_satisfied(x_)));
    if (run_.params().flag("fold")) fold(gate_rows);
    try_other_answer(number);
  }

  void record_noise() {
    const double largest = std::max(-std::ranges::min(noise_), std::ranges::max(noise_));
    run_.record_measurement("noise_margin", std::log2(scheme_->parameters().ring.size / 4 / largest));
    run_.record_measurement("noise", log2_deviation(noise_));
    run_.computed("noise_bound", std::log2(point_.sizes.decryption_noise(f_)));
    const std::vector<bool> needed = f_.needed(x_);
    u64 products = 0;
    for (u64 i = 0; i < needed.size(); ++i) products += needed[i] && f_.wires[i].kind == Wire::Kind::product ? 1 : 0;
    run_.computed("products", f_.count(Wire::Kind::product));
    run_.computed("ciphertext_products", products);
  }

 private:
  void prepare() {
    std::optional<ring::Ring> ring;
    run_.time("paramgen",
              [&] { ring = ring::ring_with(point_.sizes.n, point_.sizes.modulus_bits, point_.modulus_kind); });
    const World& world = run_.world();
    run_.time("precompute", [&] {
      scheme_.emplace(Parameters{point_.sizes, *ring, point_.attributes}, run_.backend(), world.comm());
    });
    if (run_.backend() != Backend::cuda) return;
    // The clock stops for the disk, and a GPU would work on meanwhile.
    const u64 row_bytes = scheme_->codec().row_bytes() + 64;
    ciphertext_->keep_in_memory((point_.attributes / world.size() + 5) * row_bytes);
    gate_rows_->keep_in_memory((f_.decomposed_gates() + 1) * row_bytes);
  }

  /// Written and measured, for the caller to read back.
  template <class Object>
  Storage& stored(const std::string& metric, const Object& object) {
    scheme_->codec().write(object, *small_);
    run_.measure(metric, *small_);
    return *small_;
  }

  void require_equal(const Row& a, const Row& b, const char* sources) const {
    require<WrongResult>(scheme_->cpu().packed(a) == scheme_->cpu().packed(b), sources, " disagree");
  }

  void fold(const WireRows& gate_rows) {
    run_.time("fold", [&] { scheme_->fold(mpk_, f_, gate_rows, key_, *folded_key_); });
    run_.measure("folded_key", *folded_key_, false);
    const WireRows folded = scheme_->codec().read_wire_rows(WireRows::folded_key, *folded_key_);
    Row keyed;
    run_.time("eval_ct_folded", [&] { keyed = scheme_->eval_ct_folded(f_, folded, ct_); });
    require_equal(keyed, scheme_->cpu().dot(f_rows_.c, key_.alpha_b), "eval_ct_folded and eval_ct");
  }

  /// Decrypts with a key for f - v, where v is 1 if f(x) is 0, and else f(x). So a broken evaluation
  /// cannot pass for a denial, and one of the two keys always shows the noise.
  void try_other_answer(u64 number) {
    const ring::CpuEngine& cpu = scheme_->cpu();
    const i32 value = f_.values(x_).back();
    const i32 shift = value == 0 ? 1 : value;
    const u64 m = point_.sizes.m();
    const Row b = cpu.sum(m, {{f_rows_.b}, {scheme_->public_row_of(cpu, mpk_, 0), -shift}});
    const Row c = cpu.sum(m, {{f_rows_.c}, {ct_.c_0, -shift}});
    const FunctionKey other = scheme_->keygen(mpk_, msk_, b, run_.coins("other", number));
    run_.check(verdict(scheme_->decrypt(other, ct_, c) == message_), verdict(value != 0));

    const FunctionKey& opening = value == 0 ? key_ : other;
    const Row unmasked = scheme_->unmask(opening, ct_, cpu.dot(value == 0 ? f_rows_.c : c, opening.alpha_b));
    std::ranges::copy(cpu.to_reals(cpu.sum(1, {{unmasked}, {scheme_->encoded(message_), -1}})),
                      std::back_inserter(noise_));
  }

  Run& run_;
  const Point& point_;
  const Circuit& f_;
  std::vector<bool> x_;
  Message message_;
  std::optional<Scheme> scheme_;
  PublicKey mpk_{};
  Trapdoor msk_;
  FunctionKey key_;
  Ciphertext ct_{};
  Evaluated f_rows_;
  std::vector<double> noise_;
  std::unique_ptr<Storage> small_ = run_.storage();
  std::unique_ptr<Storage> ciphertext_ = run_.storage();
  std::unique_ptr<Storage> gate_rows_ = run_.storage();
  std::unique_ptr<Storage> folded_key_ = run_.storage();
};

void measure(Run& run) {
  const Point point(run.params());
  if (run.backend() == Backend::cuda) run.ran_on_gpu(ring::choose_gpu(run.world().rank()));
  const Sizes& sizes = point.sizes;
  run.derived("attributes", point.attributes);
  run.derived("n", sizes.n);
  run.derived("modulus_bits", sizes.modulus_bits);
  run.derived("gadget_base", u64{1} << sizes.base_bits);
  run.derived("digits", sizes.k());
  run.security({.bits = sizes.security_bits(),
                .keys = KeyModel::public_key,
                .collusion = unbounded_collusion,
                .notion = Notion::selective,
                .assumption = "ring-LWE",
                .post_quantum = true,
                .hides_function = false,
                .standing = Standing::sound,
                .note = concat("chosen-plaintext only; the paper's encryption is repaired; ", lattice::cost_model)});
  LifeCycle life(run, point);
  for (u64 number = 0; number < run.repeats(); ++number) life.repeat(number);
  life.record_noise();
  run.computed("security_bits", static_cast<u64>(sizes.security_bits()));
  run.computed("lattice_bits", sizes.hardness().bits());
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
    .parameters = point_parameters(),
    .metrics = {{"setup", "s", "making the trapdoor and the public key"},
                {"keygen", "s", "sampling a key, given the evaluated public key"},
                {"encrypt", "s", "encrypting n bits"},
                {"eval_pk", "s", "evaluating the policy on the public key"},
                {"eval_ct", "s", "evaluating it on a ciphertext, given the gate rows: the paper's Fixed"},
                {"eval_ct_pk", "s", "both at once: the paper's Changing"},
                {"decrypt", "s", "decrypting the evaluated ciphertext"},
                {"fold", "s", "making the folded key, once for a key"},
                {"eval_ct_folded", "s", "what replaces eval_ct, given the folded key"},
                {"paramgen", "s", "finding the modulus"},
                {"precompute", "s", "the tables of the transform and the noise"},
                {"master_public_key", "B", "its stored size; the uniform rows are a seed"},
                {"master_secret_key", "B", "its stored size"},
                {"function_key", "B", "its stored size, without the policy"},
                {"ciphertext", "B", "its stored size"},
                {"evaluated_key", "B", "the stored size of B_f"},
                {"evaluated_ciphertext", "B", "the stored size of C_f"},
                {"gate_rows", "B", "the stored size of what eval_pk leaves for eval_ct and fold"},
                {"folded_key", "B", "its stored size"},
                {"noise_margin", "bits", "from the largest decryption error of all repeats up to q/4"},
                {"noise", "bits", "log2 of the decryption error's deviation"},
                {"noise_bound", "bits", "the same as predicted"},
                {"products", "count", "in the policy's circuit"},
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
