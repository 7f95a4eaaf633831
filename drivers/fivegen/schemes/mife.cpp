#include "drivers/fivegen/schemes/mife.hpp"

namespace cryptosweep::fivegen {
namespace {

constexpr std::string_view mife_key_kind = "5gen.msk";

struct StoredMifeKey {
  void visit(Archive& archive) {
    archive.raw(seed);
    archive.bytes(public_key);
  }

  Block seed;
  Sha256Digest public_key;
};

Sha256Digest digest_of_public_key(const SecretKey& key) {
  Storage stored;
  key.store_public_key(stored);
  return Sha256().add({stored.read(0, stored.size()), stored.size()}).finish();
}

}  // namespace

Mife::Mife(Program program, u64 nonce_bits) : program_(std::move(program)) {
  program_.validate();
  require(program_.outputs.size() >= 2, "multi-input encryption needs a column for each output, and at least two, ",
          "or it could not tell a spliced ciphertext from a good one");
  require(program_.steps.size() <= MapChoice::max_kappa, "the program has ", program_.steps.size(),
          " steps, and the limit is ", MapChoice::max_kappa);
  u64 universe = 0;
  for (u64 position = 0; position < program_.positions.size(); ++position) {
    const u64 steps = program_.steps_of(position).size();
    require(steps > 0, "position ", position + 1, " has no steps");
    universe += families_.emplace_back(universe, steps, nonce_bits).size();
  }
  requirements_ = {program_.steps.size(), all_indices(universe), program_.log_monomials()};
}

u64 Mife::encodings_of(const std::vector<bool>& positions) const {
  u64 count = 0;
  for (const Program::Step& step : program_.steps) count += positions.at(step.position) ? step.encodings() : 0;
  return count;
}

Mife::Key Mife::setup(const MapChoice& map, Backend backend, const Prg& coins) const {
  auto key = fivegen::setup(map, requirements_, backend, coins.derive("map"));
  Kilian kilian(program_, key->plaintexts(), coins.derive("kilian"));
  return {std::move(key), std::move(kilian), coins.seed()};
}

std::string Mife::label_of_key(const MapChoice& map) const {
  return concat(map_names.at(static_cast<u64>(map.kind)), " ", map.lambda, " ", map.n, " ", requirements_.top.size(),
                " ", hex_of(program_.fingerprint()));
}

void Mife::store_key(const MapChoice& map, const Key& key, Storage& out) const {
  Archive::of(StoredMifeKey{key.seed, digest_of_public_key(*key.map)}).store(mife_key_kind, label_of_key(map), out);
}

Mife::Key Mife::load_key(const MapChoice& map, Backend backend, Storage& in) const {
  StoredMifeKey stored{};
  Archive::read_into(stored, Archive::load(mife_key_kind, label_of_key(map), in));
  Key key = setup(map, backend, Prg(aes_backend_for(backend), stored.seed));
  require<CorruptObject>(digest_of_public_key(*key.map) == stored.public_key,
                         "the secret key is damaged: its seed gives another public key");
  return key;
}

void Mife::encrypt(const Key& key, const Program::Input& input, const std::vector<bool>& positions, const Prg& coins,
                   Storage& out, const Communicator& comm) const {
  require(input.size() == program_.steps.size() && positions.size() == families_.size(),
          "an input has a digit for each step, and a mark for each position");
  const std::vector<u8> marks(positions.begin(), positions.end());
  EncodingWriter writer(*key.map, label(), marks, encodings_of(positions), coins, out, comm);
  const Prg nonce_coins = coins.derive("nonce");
  for (u64 position = 0; position < families_.size(); ++position) {
    if (!positions[position]) continue;
    WordStream words(nonce_coins, position);
    const Integer nonce = bigint::random_bits(words, families_[position].name_bits);
    u64 turn = 0;
    for (const u64 j : program_.steps_of(position))
      writer.add_matrix(program_, key.kilian, j, input[j], families_[position].level(turn++, nonce));
  }
  writer.finish();
}

u64 Mife::eval(const PublicKey& key, std::span<Storage* const> ciphertexts, const Communicator& comm) const {
  require(ciphertexts.size() == families_.size(), "the program takes ", families_.size(), " ciphertexts, not ",
          ciphertexts.size());
  std::vector<EncodingReader> readers;
  std::vector<u64> next;
  for (u64 position = 0; position < families_.size(); ++position) {
    const auto marks = readers.emplace_back(key, label(), *ciphertexts[position], comm).own_fields();
    std::vector<bool> held(marks.begin(), marks.end());
    require<CorruptObject>(held.size() == families_.size() && encodings_of(held) == readers.back().count(),
                           "a ciphertext's components do not match its length");
    require<DecryptionFailed>(held[position], "ciphertext ", position + 1, " has no component for its position");
    std::fill(held.begin() + static_cast<i64>(position), held.end(), false);
    next.push_back(encodings_of(held));
  }
  std::vector<u8> row;
  for (const Program::Step& step : program_.steps) {
    row = readers[step.position].multiplied(row, step, next[step.position]);
    next[step.position] += step.encodings();
  }
  const std::optional<u64> column = column_of(pattern_of(key, row));
  if (!column) throw DecryptionFailed("the ciphertexts give no single output: they are spliced, damaged or invalid");
  return *column;
}

}  // namespace cryptosweep::fivegen
