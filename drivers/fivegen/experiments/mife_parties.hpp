#pragma once

// Multi-input encryption as separate parties. A ciphertext has components for some positions, and decryption takes one
// component for each.

#include "drivers/fivegen/experiments/description.hpp"
#include "drivers/fivegen/schemes/mife.hpp"
#include "drivers/harness/party.hpp"

namespace cryptosweep::fivegen {

/// How an experiment's parties name their numbers.
struct MifeInputs {
  /// A number for each position that is to be encrypted.
  using Numbers = std::vector<std::optional<Integer>>;
  using Read = std::function<Numbers(const harness::Party&, const Program&)>;

  std::vector<std::string> names;
  Read message;
  Read function = nullptr;  ///< where a position can be read as a function key
};

class MifeParties {
 public:
  using Party = harness::Party;

  MifeParties(Party& party, const Mife& mife, const MapChoice& map) : party_(party), mife_(mife), map_(map) {}

  [[noreturn]] void play(const MifeInputs& inputs) const {
    party_.play({.setup = [&] { setup(inputs.names); },
                 .keygen = inputs.function ? harness::Work([&] { encrypt(inputs.function); }) : nullptr,
                 .encrypt = [&] { encrypt(inputs.message); },
                 .decrypt = [&] { decrypt(inputs.function != nullptr); }});
  }

 private:
  static constexpr const char* public_name = "public_key";
  static constexpr const char* secret_name = "master_secret_key";

  void setup(const std::vector<std::string>& inputs) const {
    party_.refuse_at_setup(inputs);
    const Mife::Key key = mife_.setup(map_, party_.run().backend(), party_.coins("setup"));
    party_.write(Party::Folder::published, public_name, [&](Storage& out) { key.map->store_public_key(out); });
    party_.write(Party::Folder::secret, secret_name, [&](Storage& out) { mife_.store_key(map_, key, out); });
  }

  void encrypt(const MifeInputs::Read& read) const {
    const auto stored = party_.open(Party::Folder::secret, secret_name);
    Integers numbers;
    std::vector<bool> positions;
    std::string marks;
    for (const std::optional<Integer>& number : read(party_, mife_.program())) {
      numbers.push_back(number.value_or(0));
      positions.push_back(number.has_value());
      marks += number ? '1' : '0';
    }
    const Program::Input input = mife_.program().input_of(numbers);
    const Mife::Key key = mife_.load_key(map_, party_.run().backend(), *stored);
    party_.give([&](Storage& out) { mife_.encrypt(key, input, positions, party_.coins("encrypt"), out); },
                {{"positions", marks}});
  }

  /// Only one object may have each position. But a compared or kept ciphertext has all of them, so there object i
  /// serves position i if each can, with any key last.
  void decrypt(bool compares_two) const {
    std::vector<Party::Received> objects = party_.received();
    std::ranges::stable_partition(objects, [](const Party::Received& each) { return each.role != Party::Role::key; });
    require(!compares_two || objects.size() == 2 || party_.is_kept(),
            "decrypt takes two ciphertexts, or a key and a ciphertext");
    const u64 count = mife_.program().positions.size();
    const auto holds = [&](u64 i, u64 position) {
      return objects[i].note_or("positions", std::string(count, '1')).at(position) == '1';
    };
    bool is_in_order = (compares_two || party_.is_kept()) && objects.size() == count;
    for (u64 position = 0; position < count && is_in_order; ++position) is_in_order = holds(position, position);
    std::vector<Storage*> components;
    for (u64 position = 0; position < count; ++position) {
      for (u64 i = 0; i < objects.size(); ++i)
        if (is_in_order ? i == position : holds(i, position)) components.push_back(objects[i].bytes.get());
      require(components.size() == position + 1, "decrypt needs exactly one ciphertext with input ", position + 1,
              " of ", count, ", and was given ", components.size() - position);
    }
    const auto key = load_public_key(*party_.open(Party::Folder::published, public_name), party_.run().backend());
    party_.print(mife_.program().outputs[mife_.eval(*key, components)]);
  }

  Party& party_;
  const Mife& mife_;
  const MapChoice& map_;
};

}  // namespace cryptosweep::fivegen
