#pragma once

// The obfuscator and the evaluator as separate parties, for both obfuscators. The map's secret key is never stored.

#include "drivers/fivegen/experiments/description.hpp"
#include "drivers/fivegen/schemes/program.hpp"
#include "drivers/harness/party.hpp"

namespace cryptosweep::fivegen {

/// Writes the public key and the obfuscation, and keeps the parameters in `secrets` out of the folder.
inline void publish_obfuscation(harness::Party& party, const Requirements& requirements, MapUse use,
                                const std::vector<std::string>& secrets,
                                const std::function<void(const SecretKey&, const Prg&, Storage&)>& obfuscate) {
  constexpr auto folder = harness::Party::Folder::published;
  Run& run = party.run();
  require(!run.params().has("input"), "obfuscate takes no input; give it to evaluate");
  for (const std::string& name : secrets) party.record(name, {});
  describe_map(run, map_of(run.params()), requirements, use);
  const auto key = setup(map_of(run.params()), requirements, run.backend(), party.coins("setup"));
  party.write(folder, "public_key", [&](Storage& out) { key->store_public_key(out); });
  party.write(folder, "obfuscation", [&](Storage& out) { obfuscate(*key, party.coins("obfuscat"), out); });
}

struct PublishedObfuscation {
  explicit PublishedObfuscation(const harness::Party& party)
      : key(load_public_key(*party.open(harness::Party::Folder::published, "public_key"), party.run().backend())),
        encodings(party.open(harness::Party::Folder::published, party.is_kept() ? "obfuscation_size" : "obfuscation")) {
  }

  std::unique_ptr<PublicKey> key;
  std::shared_ptr<Storage> encodings;  ///< a kept one is named after its metric
};

/// All that an evaluator knows of a branching program: everything but its matrices.
struct ProgramShape {
  static constexpr const char* file = "shape";
  static constexpr std::string_view kind = "5gen.shape";

  void visit(Archive& archive) {
    const auto resize = [&](auto& list) {
      u64 count = list.size();
      archive.number(count, archive.unread_bytes());
      list.resize(count);
    };
    const auto names = [&](std::vector<std::string>& list) {
      resize(list);
      for (std::string& name : list) archive.text(name);
    };
    names(program.positions);
    names(program.outputs);
    archive.text(when_zero);
    resize(program.steps);
    for (Program::Step& step : program.steps) {
      for (u64* size : {&step.position, &step.rows, &step.columns}) archive.number(*size);
      names(step.symbols);
      step.matrices.resize(step.symbols.size());
    }
  }

  Program program;
  std::string when_zero;
};

}  // namespace cryptosweep::fivegen
