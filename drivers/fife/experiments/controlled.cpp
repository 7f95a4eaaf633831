// Controlled functional encryption. Its key is made from a ciphertext's request, so keygen comes after encrypt.

#include "drivers/fife/schemes/controlled.hpp"

#include <openssl/crypto.h>

#include "drivers/fife/experiments/cost.hpp"
#include "drivers/fife/experiments/inputs.hpp"
#include "drivers/fife/experiments/label.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace cryptosweep::fife {
namespace {

using harness::Params;
using harness::Run;

Cipher::Kind authority_cipher(const Params& params) {
  return params.choice<Cipher::Kind>("cipher", Cipher::kind_names);
}

std::string owners_policy(const Params& params) { return params.has("policy") ? params.text("policy") : ""; }

/// It has the limits of the one-key scheme under AES, and those of the same under the authority's cipher.
harness::Security controlled_label(const Controlled& scheme, const Params& params) {
  Parameters with_cipher = scheme.inner().parameters();
  with_cipher.cipher = authority_cipher(params);
  harness::Security label = label_of(*Scheme::make(with_cipher), std::nullopt);
  const harness::Security with_aes = label_of(scheme.inner(), std::nullopt);
  if (with_aes.bits < label.bits) label.bits = with_aes.bits, label.note = with_aes.note;
  label.accepted_bits = std::min(label.accepted_bits, with_aes.accepted_bits);
  label.collusion = harness::unbounded_collusion;
  label.assumption = (with_cipher.cipher == Cipher::Kind::x25519 ? "gap " : "") + label.assumption + ", random oracle";
  label.note = label.note.substr(0, label.note.find(';')) +
               "; each key opens one ciphertext; the authority is honest, and never has a whole ciphertext" +
               (with_cipher.rekey ? "; the colour bits are made in an unpublished way" : "");
  return label;
}

Controlled controlled_of(const Params& params, Backend backend) {
  const auto with = [&](bool rekey) {
    return Controlled(params.integer("length"), authority_cipher(params), rekey, backend);
  };
  return with(rekey_of(params, [&] { return controlled_label(with(false), params); }));
}

class StreamedControlled {
 public:
  struct PublicKey : harness::Streamed {};
  struct SecretKey : harness::Streamed {};
  struct FunctionKey : harness::Streamed {};
  struct Ciphertext : harness::Streamed {};
  /// What the client sends to the authority.
  struct Asked {
    std::vector<u8> request;
    View y;
  };
  struct Pools {
    Run& run;
    bool rekey;
    harness::StoragePool master_keys{run};
    harness::StoragePool function_keys{run};
    harness::StoragePool ciphertexts{run};
  };
  static constexpr harness::MetricNames names{.paramgen = "precompute"};

  explicit StreamedControlled(Pools& pools)
      : pools_(pools),
        scheme_(pools.run.params().integer("length"), authority_cipher(pools.run.params()), pools.rekey,
                pools.run.backend()),
        policy_(owners_policy(pools.run.params())) {}

  bool is_reproducible() const { return scheme_.cipher().traits().reproducible; }

  std::pair<PublicKey, SecretKey> setup(const Prg& coins) const {
    const PublicKey mpk{{pools_.master_keys.take()}};
    const SecretKey msk{{pools_.master_keys.take()}};
    scheme_.setup(coins, *msk.bytes, *mpk.bytes);
    return {mpk, msk};
  }

  Ciphertext encrypt(const PublicKey& mpk, View x, const Prg& coins) const {
    Ciphertext ct{{pools_.ciphertexts.take()}};
    scheme_.encrypt(*mpk.bytes, x, policy_, coins, *ct.bytes);
    return ct;
  }

  Asked ask(const Ciphertext& ct, View y) const { return {scheme_.request(*ct.bytes), y}; }

  FunctionKey keygen(const SecretKey& msk, const Asked& asked, const Prg& coins) const {
    FunctionKey key{{pools_.function_keys.take()}};
    scheme_.keygen(*msk.bytes, asked.request, asked.y, policy_, coins, *key.bytes);
    return key;
  }

  u64 decrypt(const FunctionKey& key, const Ciphertext& ct) const { return scheme_.decrypt(*key.bytes, *ct.bytes); }

 private:
  Pools& pools_;
  Controlled scheme_;
  std::string policy_;
};

std::vector<u8> request_from_hex(std::string hex) {
  std::erase_if(hex, [](u8 c) { return std::isspace(c) != 0; });
  std::vector<u8> request(hex.size() / 2);
  require(!request.empty() && OPENSSL_hexstr2buf_ex(request.data(), request.size(), nullptr, hex.c_str(), '\0') == 1,
          "request must be the hex digits that decrypt prints when it is given a ciphertext and no key");
  return request;
}

/// The owner encrypts, the authority makes keys, and the client asks for them and decrypts.
[[noreturn]] void play_controlled(harness::Party& party, const Controlled& scheme) {
  using Party = harness::Party;
  const Function& function = scheme.inner().parameters().function;
  const harness::MetricNames files;
  const auto setup = [&] {
    party.refuse_at_setup({"x", "y", "policy"});
    party.write(Party::Folder::secret, files.secret_key, [&](Storage& msk) {
      party.write(Party::Folder::published, files.public_key,
                  [&](Storage& mpk) { scheme.setup(party.coins("setup"), msk, mpk); });
    });
  };
  const auto encrypt = [&] {
    const Params inputs = party.inputs({"x"}, {"policy"});
    const Vector x = read_vector(inputs, function, "x");
    const auto mpk = party.open(Party::Folder::published, files.public_key);
    party.give([&](Storage& ct) { scheme.encrypt(*mpk, x, owners_policy(inputs), party.coins("encrypt"), ct); });
  };
  const auto keygen = [&] {
    const Params inputs = party.inputs({"y", "request"}, {"policy"});
    const Vector y = read_vector(inputs, function, "y");
    const std::vector<u8> request = request_from_hex(inputs.text("request"));
    const auto msk = party.open(Party::Folder::secret, files.secret_key);
    try {
      party.give(
          [&](Storage& key) { scheme.keygen(*msk, request, y, owners_policy(inputs), party.coins("keygen"), key); });
    } catch (const RequestDenied& denial) {
      throw harness::Refused(denial.what());
    }
  };
  const auto decrypt = [&] {
    if (party.received().size() == 1 && party.received()[0].role != Party::Role::key) {
      party.answer().warning =
          "no key was given, so this is the request for one; the authority takes it as request=...";
      return party.print(hex_of(scheme.request(*party.only_ciphertext().bytes)));
    }
    const Party::Received key = party.one(Party::Role::key);
    party.print(std::to_string(scheme.decrypt(*key.bytes, *party.one(Party::Role::ciphertext).bytes)));
  };
  party.play({.setup = setup, .keygen = keygen, .encrypt = encrypt, .decrypt = decrypt});
}

void measure_controlled(Run& run) {
  const Controlled described = controlled_of(run.params(), run.backend());
  const bool rekey = described.inner().parameters().rekey;
  if (is_rekey_by_level(run.params())) run.derived("rekey", rekey ? 1 : 0);
  run.security(controlled_label(described, run.params()));
  if (harness::Party* party = run.party()) play_controlled(*party, described);

  const Function& function = described.inner().parameters().function;
  const Inputs inputs = inputs_of(run, function);
  const std::string distance = std::to_string(function.evaluate(inputs.x, inputs.y)[0]);
  StreamedControlled::Pools pools{run, rekey};
  harness::LifeCycle<StreamedControlled> life(
      run, [&](const Prg&) { return StreamedControlled(pools); }, harness::Tables::each_repeat);
  run.repeat([&](u64 number) {
    life.setup(number);
    const StreamedControlled& scheme = life.scheme();
    const Prg coins = life.coins("encrypt", number);
    auto ct = life.encrypt([&] { return scheme.encrypt(life.keys().mpk, inputs.x, coins); });
    const auto asked = scheme.ask(ct, inputs.y);
    auto key = life.keygen(asked, number);
    u64 result = 0;
    life.decrypt([&] { result = scheme.decrypt(key, ct); });
    run.check(std::to_string(result), distance);
    run.record_measurement("request", static_cast<u64>(asked.request.size()));
    run.record_measurement("ciphertext_and_key", run.size_of("ciphertext") + run.size_of("function_key"));

    const Prg owner = run.coins("owner", number);
    const Prg authority = run.coins("garbler", number);
    run.time("encrypt_and_keygen", [&] {
      ct = {}, key = {};
      ct = scheme.encrypt(life.keys().mpk, inputs.x, owner);
      key = scheme.keygen(life.keys().msk, scheme.ask(ct, inputs.y), authority);
    });
    run.check(std::to_string(scheme.decrypt(key, ct)), distance);
  });
}

harness::Estimate controlled_cost(const Params& params) {
  const Controlled scheme = controlled_of(params, Backend::portable);
  const Parameters& inner = scheme.inner().parameters();
  validate_inputs(params, inner.function);
  require(owners_policy(params).size() <= Controlled::max_policy_bytes, "the policy is longer than ",
          Controlled::max_policy_bytes, " bytes");
  if (harness::level_of(params)) require_level(params, controlled_label(scheme, params));
  const Parameters one_bit{.function = {.kind = Function::Kind::parity, .length = 1},
                           .cipher = authority_cipher(params)};
  harness::Estimate cost = cost_of(inner, params);
  cost.seconds = 1.5 * cost.seconds + cost_of(one_bit, params).seconds;  // it garbles twice, and stores no base keys
  return cost;
}

std::vector<harness::Parameter> controlled_parameters() {
  constexpr auto first_public = static_cast<u64>(Cipher::Kind::rsa1024);
  harness::Parameter cipher =
      harness::choice("cipher", std::span(Cipher::kind_names).subspan(first_public), "the authority's key pair");
  cipher.default_value = std::string("rsa2048");
  cipher.levels = {{112, std::string("rsa2048")}, {128, std::string("rsa3072")}};
  return std::vector{
             harness::choice("circuit", std::array<std::string_view, 1>{"hamming"}, "the family of functions")} +
         vector_parameters() +
         std::vector{cipher, harness::text("policy", "what the owner tells the authority, such as who may ask"),
                     rekey_parameter()};
}

const harness::Registration cfe({
    .name = "cfe",
    .summary = "Controlled functional encryption for the Hamming distance, where a key opens one ciphertext",
    .security_note = "Enough keys for one ciphertext give x, and keygen does not count them. "
                     "The authority must never be given a whole ciphertext.",
    .parameters = controlled_parameters(),
    .metrics = harness::metrics_of<StreamedControlled>() +
               std::vector<harness::Metric>{
                   {"encrypt_and_keygen", "s", "the owner's encryption, the request and the authority's garbling"},
                   {"request", "B", "what the client sends to the authority, besides y"},
                   {"ciphertext_and_key", "B", "all that the client receives for one answer"}},
    .uses_threads = true,
    .backends = {Backend::portable, Backend::avx2, Backend::avx512},
    .backend_runs_here = aes_runs_on,
    .estimate = controlled_cost,
    .run = measure_controlled,
});

}  // namespace
}  // namespace cryptosweep::fife
