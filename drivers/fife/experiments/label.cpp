#include "drivers/fife/experiments/label.hpp"

#include <algorithm>
#include <cmath>

namespace cryptosweep::fife {
namespace {

struct Limit {
  double bits;
  std::string cause;
  double accepted_bits = bits;
};

struct Basis {
  const char* assumption;
  bool post_quantum;
  const char* cost_model;
};

Basis basis_of(Cipher::Kind cipher) {
  switch (cipher) {
    case Cipher::Kind::aes128:
    case Cipher::Kind::aes256: return {"AES", true, "a search for one AES key"};
    case Cipher::Kind::x25519: return {"CDH", false, "Pollard's rho on Curve25519"};
    case Cipher::Kind::ml_kem: return {"Module-LWE", true, "NIST's category for ML-KEM-768"};
    default: return {"RSA", false, "NIST's strength for this RSA modulus"};
  }
}

/// A search that tests each guess against many targets at once ends that many times sooner.
double search_bits(double secret_bits, u64 targets_per_instance, u64 instances) {
  return secret_bits -
         std::log2(std::max(1.0, static_cast<double>(targets_per_instance) * static_cast<double>(instances)));
}

Limit sealing_limit(const Scheme& scheme) {
  const Parameters& parameters = scheme.parameters();
  const Cipher::Traits& cipher = scheme.one_key().cipher().traits();
  const auto bits = static_cast<double>(cipher.security_bits);
  if (parameters.cipher == Cipher::Kind::x25519) return {bits, basis_of(parameters.cipher).cost_model, 128};
  if (cipher.public_key || parameters.rekey) return {bits, basis_of(parameters.cipher).cost_model};
  return {search_bits(bits, scheme.one_key().base_keys(), parameters.instances),
          "a search for any of the AES keys, which all encrypt one nonce"};
}

Limit garbling_limit(const Parameters& parameters, const garble::Circuit& circuit) {
  if (parameters.rekey) return {128, "a search for the garbler's offset, one row at a time"};
  // The offset's lowest bit is the colour bit, and is known.
  return {search_bits(127, circuit.counts().rows(), parameters.instances),
          "a search for the garbler's offset against all rows, which share one AES key"};
}

}  // namespace

harness::Security label_of(const Scheme& scheme, const std::optional<SetSecurity>& sets) {
  const Parameters& parameters = scheme.parameters();
  const bool is_public = scheme.one_key().cipher().traits().public_key;
  const Basis basis = basis_of(parameters.cipher);
  std::string assumption = basis.assumption;
  std::vector<Limit> limits{{harness::seed_bits, "a search for one 128-bit secret"}, sealing_limit(scheme)};
  if (const garble::Circuit* circuit = scheme.one_key().encoding().circuit()) {
    limits.push_back(garbling_limit(parameters, *circuit));
    assumption = is_public ? assumption + ", ideal cipher" : "ideal cipher";
  }
  if (sets)
    limits.push_back(
        {sets->bits, concat("the chance that the sets of some coalition among ", sets->issued, " issued keys fail")});
  const bool has_own_colours = parameters.rekey && scheme.one_key().encoding().circuit() != nullptr;
  const Limit weakest = std::ranges::min(limits, {}, &Limit::bits);
  return {.bits = weakest.bits,
          .keys = is_public ? harness::KeyModel::public_key : harness::KeyModel::secret_key,
          .collusion = sets ? sets->q : parameters.instances,
          .assumption = assumption,
          .post_quantum = basis.post_quantum,
          .hides_function = false,
          .standing = harness::Standing::sound,
          .note = concat("limited by ", weakest.cause, "; for keys issued before the ciphertext",
                         sets && parameters.function.masks == 0 ? "; no masks" : "",
                         has_own_colours ? "; the colour bits are made in an unpublished way" : ""),
          .accepted_bits = std::ranges::min(limits, {}, &Limit::accepted_bits).accepted_bits};
}

harness::Parameter rekey_parameter() {
  return {.name = "rekey",
          .type = "boolean",
          .help =
              "an AES key for each garbled row and a nonce for each base key, for 128 bits at any size; "
              "auto is true only where `security` needs it",
          .default_value = std::string("auto"),
          .choices = {"auto"}};
}

bool is_rekey_by_level(const harness::Params& params) { return params.is_word("rekey") && harness::level_of(params); }

bool rekey_of(const harness::Params& params, const std::function<harness::Security()>& label_without) {
  if (is_rekey_by_level(params)) return !harness::reaches(label_without(), params.integer("security"));
  return !params.is_word("rekey") && params.flag("rekey");
}

}  // namespace cryptosweep::fife
