#include "drivers/fentec/schemes/lwe_matrix.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

LweMatrix::LweMatrix(u64 m, u64 n, const Integer& q, Block seed, Backend backend, Communicator comm)
    : m_(m), n_(n), residues_{q}, expander_(aes_backend_for(backend), seed), backend_(backend), comm_(std::move(comm)) {
  require(n >= Fingerprint::entries, "n must be at least ", Fingerprint::entries, ", not ", n);
}

std::string LweMatrix::label() const {
  return concat(m_, " by ", n_, " mod ", residues_.modulus.get_str(), " from ", expander_.seed().lo, " ",
                expander_.seed().hi);
}

void LweMatrix::visit(Archive& archive) const { archive.constant(expander_.seed()); }

LweMatrix::Tile LweMatrix::tile_at(u64 index) const {
  const u64 first = row_of_tile(comm_.rank) + index * tile_rows;
  return {first, std::min(tile_rows, m_ - first), index * tile_rows};
}

LimbRows LweMatrix::expanded(const Tile& tile) const {
  LimbRows rows = zeros(tile.rows, n_);
  for (u64 i = 0; i < tile.rows; ++i) expand(tile.first + i, rows, i);
  return rows;
}

void LweMatrix::for_tiles(const std::function<void(const Tile&)>& work) const {
  parallel_for(ceil_div(local_rows(), tile_rows), [&](u64 index) { work(tile_at(index)); });
}

Integers LweMatrix::sum_over_tiles(u64 count, const std::function<void(const Tile&, Integers&)>& add) const {
  std::vector<Integers> parts(available_threads(), Integers(count));
  parallel_for(parts.size(), [&](u64 part) {
    for (u64 index = part; index * tile_rows < local_rows(); index += parts.size()) add(tile_at(index), parts[part]);
  });
  const auto add_up = [&] {
    for (u64 j = 0; j < count; ++j) {
      for (u64 part = 1; part < parts.size(); ++part) parts[0][j] += parts[part][j];
      parts[0][j] = reduced(std::move(parts[0][j]), residues_.modulus);
    }
  };
  add_up();
  if (comm_.size > 1) {
    Archive own;
    own.items(residues_, parts[0], count);
    const std::vector<u8> bytes = comm_.gather(own.written());
    Archive all(bytes);
    parts.resize(comm_.size);
    for (Integers& part : parts) all.items(residues_, part, count);
    add_up();
  }
  return std::move(parts[0]);
}

}  // namespace cryptosweep::fentec
