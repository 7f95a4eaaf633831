#include "drivers/harness/scheme_parties.hpp"

namespace cryptosweep::harness {
namespace {

/// The commands of one scheme. The coins that make it are secret, and differ in every command, unless it has
/// published() them.
class SchemeParties {
 public:
  SchemeParties(Party& party, MakeStoredScheme make) : party_(party), make_(std::move(make)) {
    // A metric that the scheme leaves out of its records gives its file no name.
    const MetricNames usual;
    if (traits_.names.public_key.empty()) traits_.names.public_key = usual.public_key;
    if (traits_.names.secret_key.empty()) traits_.names.secret_key = usual.secret_key;
  }

  bool has_function_key() const { return traits_.has_function_key; }

  void setup() const {
    const MasterKeys keys = scheme_->setup(party_.coins("setup"));
    if (party_.needs_trial()) try_out(keys);
    if (keys.mpk) party_.write(folder_of_mpk(), traits_.names.public_key, copying(keys.mpk));
    party_.write(Party::Folder::secret, traits_.names.secret_key, copying(keys.msk));
  }

  void keygen() const {
    const Bytes secret = msk();
    party_.give(copying(scheme_->keygen({mpk(), secret}, Inputs::given, party_.coins("keygen"))));
  }

  void encrypt() const {
    const Bytes secret = traits_.encrypts_with_public_key ? nullptr : msk();
    party_.give(copying(scheme_->encrypt({mpk(), secret}, Inputs::given, party_.coins("encrypt"))));
  }

  void decrypt() const {
    const Bytes key = has_function_key() ? party_.one(Party::Role::key).bytes : nullptr;
    const Bytes ct = has_function_key() ? party_.one(Party::Role::ciphertext).bytes : party_.only_ciphertext().bytes;
    scheme_->decrypt(traits_.decrypts_with_public_key ? mpk() : nullptr, key, ct, Inputs::given);
  }

 private:
  using Bytes = StoredScheme::Bytes;
  using Inputs = StoredScheme::Inputs;
  using MasterKeys = StoredScheme::MasterKeys;

  static Party::Writer copying(const Bytes& object) {
    return [object](Storage& out) { copy_object(*object, out); };
  }

  std::unique_ptr<StoredScheme> made(u64 number) const { return make_(party_.run().coins("paramgen", number)); }

  /// What a secret-key scheme encrypts with is a secret, whatever its type is called.
  Party::Folder folder_of_mpk() const {
    const bool is_secret = traits_.encrypts_with_public_key && party_.run().security().keys == KeyModel::secret_key;
    return is_secret ? Party::Folder::secret : Party::Folder::published;
  }
  Bytes mpk() const {
    return traits_.has_public_key ? party_.open(folder_of_mpk(), traits_.names.public_key) : nullptr;
  }
  Bytes msk() const { return party_.open(Party::Folder::secret, traits_.names.secret_key); }

  /// Each party makes the scheme anew, and would get wrong answers from one that then differs.
  void try_out(const MasterKeys& keys) const try {
    const Bytes key = made(1)->keygen(keys, Inputs::drawn, party_.coins("trial", 0));
    const Bytes ct = made(2)->encrypt(keys, Inputs::drawn, party_.coins("trial", 1));
    made(3)->decrypt(keys.mpk, key, ct, Inputs::drawn);
  } catch (const std::runtime_error& error) {
    party_.refuse(concat("a trial of its stored keys failed (", error.what(),
                         "). Either it is wrong, or each party makes it with other random parameters, which then "
                         "belong in its public key"));
  }

  Party& party_;
  MakeStoredScheme make_;
  std::unique_ptr<StoredScheme> scheme_ = made(0);
  StoredScheme::Traits traits_ = scheme_->traits();
};

}  // namespace

Party::Algorithms algorithms_of(Party& party, const MakeStoredScheme& make) {
  const auto parties = std::make_shared<SchemeParties>(party, make);
  return {.setup = [parties] { parties->setup(); },
          .keygen = parties->has_function_key() ? Work([parties] { parties->keygen(); }) : nullptr,
          .encrypt = [parties] { parties->encrypt(); },
          .decrypt = [parties] { parties->decrypt(); }};
}

}  // namespace cryptosweep::harness
