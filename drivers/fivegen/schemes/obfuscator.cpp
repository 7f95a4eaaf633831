#include "drivers/fivegen/schemes/obfuscator.hpp"

#include "drivers/fivegen/schemes/partitions.hpp"

namespace cryptosweep::fivegen {
namespace {

u64 digit_bits(const Program::Step& step) { return std::bit_width(step.symbols.size() - 1); }

}  // namespace

Obfuscator::Obfuscator(Program program) : program_(std::move(program)), reads_(program_.steps.size()), starts_{0} {
  program_.validate();
  require(program_.steps.size() <= MapChoice::max_kappa, "the program has ", program_.steps.size(),
          " steps, and the limit is ", MapChoice::max_kappa);
  u64 universe = 0;
  for (u64 position = 0; position < program_.positions.size(); ++position) {
    const std::vector<u64> steps = program_.steps_of(position);
    if (steps.empty()) continue;
    const Program::Step& first = program_.steps[steps[0]];
    for (u64 turn = 0; turn < steps.size(); ++turn) {
      require(program_.steps[steps[turn]].symbols == first.symbols, "steps ", steps[0] + 1, " and ", steps[turn] + 1,
              " read one variable, and their symbols differ");
      reads_[steps[turn]] = {universe, steps.size(), turn};
    }
    universe += PartitionFamily{universe, steps.size(), digit_bits(first)}.size();
  }
  for (const Program::Step& step : program_.steps)
    starts_.push_back(starts_.back() + step.symbols.size() * step.encodings());
  requirements_ = {program_.steps.size(), all_indices(universe), program_.log_monomials()};
}

Level Obfuscator::level_of(u64 j, u64 digit) const {
  const auto [first_index, reads, turn] = reads_[j];
  const u64 bits = digit_bits(program_.steps[j]);
  return bits == 1 ? straddling_set(first_index, reads, turn, digit)
                   : PartitionFamily{first_index, reads, bits}.level(turn, digit);
}

void Obfuscator::obfuscate(const SecretKey& key, const Prg& coins, Storage& out, const Communicator& comm) const {
  const Kilian kilian(program_, key.plaintexts(), coins.derive("kilian"));
  EncodingWriter writer(key, label(), {}, encodings(), coins, out, comm);
  for (u64 j = 0; j < program_.steps.size(); ++j)
    for (u64 digit = 0; digit < program_.steps[j].symbols.size(); ++digit)
      writer.add_matrix(program_, kilian, j, digit, level_of(j, digit));
  writer.finish();
}

Program::Pattern Obfuscator::eval(const PublicKey& key, Storage& obfuscation, const Program::Input& input,
                                  const Communicator& comm) const {
  EncodingReader reader(key, label(), obfuscation, comm);
  require<CorruptObject>(reader.count() == encodings(), "the obfuscation has the wrong number of encodings");
  require(input.size() == program_.steps.size(), "an input has a digit for each step");
  std::vector<u8> row;
  for (u64 j = 0; j < input.size(); ++j) {
    const Program::Step& step = program_.steps[j];
    require(input[j] < step.symbols.size(), "step ", j + 1, " has no digit ", input[j]);
    row = reader.multiplied(row, step, starts_[j] + input[j] * step.encodings());
  }
  return pattern_of(key, row);
}

}  // namespace cryptosweep::fivegen
