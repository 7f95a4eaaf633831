#include "drivers/harness/party.hpp"

#include "drivers/harness/levels.hpp"
#include "drivers/harness/sealed_file.hpp"
#include "kernels/core/openssl.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep::harness {
namespace {

/// No std::exception, so that it passes the handlers of an experiment.
struct CommandDone {};

std::string in_words(const std::vector<std::string>& words) {
  std::string text;
  for (u64 i = 0; i < words.size(); ++i) text += concat(i == 0 ? "" : i + 1 < words.size() ? ", " : " and ", words[i]);
  return text;
}

std::string hash_of_file(const std::filesystem::path& path) {
  Storage file(path, Storage::Mode::read);
  Sha256 hash;
  for_each_window(file, 0, file.size(), [&](std::span<const u8> bytes) { hash.add(bytes); });
  return hex_of(hash.finish());
}

/// The parameters as a setup's inputs. A file counts by its contents, and what changes no result is left out.
std::map<std::string, Value> inputs_of_setup(const Experiment& experiment, std::map<std::string, Value> params) {
  for (const char* setting : {"threads", "backend"}) params.erase(setting);
  for (const Parameter& parameter : experiment.parameters)
    if (parameter.type == "file" && params.contains(parameter.name))
      params[parameter.name] = hash_of_file(std::get<std::string>(params[parameter.name]));
  params["experiment"] = experiment.name;
  return params;
}

/// A seed gives other coins for any other step, setup or input, since coins that are used twice give secrets away.
Prg coins_for(const Party::Command& command) {
  if (!command.seed) return Prg::from_system();
  Sha256 all;
  const auto add = [&](const std::string& text) { all.add(concat(text.size(), ":", text)); };
  add(concat("cryptosweep party ", *command.seed, " ", static_cast<u64>(command.step), " ", command.setup_id));
  for (const auto& [name, value] : command.inputs) {
    add(name);
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (!std::is_same_v<T, std::monostate>) add(concat(held));
        },
        value);
  }
  if (!command.file.empty()) add(hash_of_file(command.file));
  return {fastest_aes_backend(), Block::load(all.finish().data())};
}

std::string hex_of_seed(const Prg& coins) { return hex_of(std::bit_cast<std::array<u8, sizeof(Block)>>(coins.seed())); }

void write_file(const std::filesystem::path& path, const Party::Writer& writer) {
  Storage file(path, Storage::Mode::create);
  writer(file);
  file.flush();
}

}  // namespace

std::string Party::Received::note_or(const std::string& note, const std::string& otherwise) const {
  return notes.contains(note) ? notes.at(note) : otherwise;
}

Party::Party(std::string experiment, Command command)
    : experiment_(std::move(experiment)), command_(std::move(command)), coins_(coins_for(command_)) {}

Party::Answer Party::execute(Request request, Command command) {
  require(experiments().contains(request.experiment), "this driver has no experiment ", request.experiment);
  const Experiment& experiment = experiments().at(request.experiment);
  if (command.step == Step::setup || command.step == Step::obfuscate)
    command.inputs = inputs_of_setup(experiment, request.params);
  Party party(request.experiment, std::move(command));
  request.party = &party;
  Result result;
  Run run(experiment, request, World::alone(), result);
  party.run_ = &run;
  if (party.is_setup()) vetted_estimate(experiment, run.params());
  try {
    experiment.run(run);
    run.require_measurement();
  } catch (const CommandDone&) {
    party.answer_.security = result.security;
  }
  // Another library draws its own randomness, so a seed does not say which keys it made.
  if (party.is_setup())
    party.answer_.nonce = hex_of_seed(run.has_foreign_objects_ ? Prg::from_system() : party.coins("nonce"));
  return party.answer_;
}

void Party::play(const Algorithms& algorithms) {
  const std::array all{&algorithms.setup,    &algorithms.keygen,  &algorithms.encrypt,   &algorithms.decrypt,
                       &algorithms.puncture, &algorithms.advance, &algorithms.obfuscate, &algorithms.evaluate};
  std::vector<std::string> steps;
  for (u64 i = 0; i < all.size(); ++i)
    if (*all[i]) steps.emplace_back(step_names[i]);
  const Work& algorithm = *all.at(static_cast<u64>(command_.step));
  require(algorithm != nullptr, experiment_, " has no ", step_name(), "; its steps are ", in_words(steps));
  if (command_.step == Step::decrypt || command_.step == Step::puncture) inputs({});
  is_playing_ = true;
  for (Received& object : command_.objects) receive(object);
  algorithm();
  throw CommandDone();
}

void Party::receive(Received& object) const try {
  object.bytes = std::make_shared<Storage>(object.path, Storage::Mode::read);
  if (!is_sealed_file(*object.bytes)) return;
  object.sealed = std::exchange(object.bytes, run().storage());
  read_sealed_ciphertext(*object.sealed, *object.bytes);
} catch (const CorruptObject& error) {
  throw CorruptObject(concat(object.name, ": ", error.what()));
}

void Party::refuse(std::string_view reason) const {
  throw BadInput(concat(experiment_, " has no separate parties: ", reason, ". `cryptosweep one` measures it"));
}

Params Party::inputs(const std::vector<std::string>& needed, const std::vector<std::string>& optional) const {
  const std::vector<std::string> taken = needed + optional;
  Params params = run().params();
  for (const auto& [name, value] : command_.inputs)
    require(std::ranges::count(taken, name) > 0 || params.holds(name, value), step_name(), " of ", experiment_,
            " takes ", taken.empty() ? "no key=value" : in_words(taken), ", and not ", name.substr(0, 40));
  for (const std::string& name : needed)
    require(command_.inputs.contains(name), step_name(), " of ", experiment_, " needs ", name, "=...");
  for (const std::string& name : taken)
    params.set(name, command_.inputs.contains(name) ? command_.inputs.at(name) : Value());
  return params;
}

u64 Party::index_in(const Params& inputs, const std::string& name, u64 count) {
  std::istringstream text(inputs.text(name));
  u64 number = 0;
  require(text >> number && (text >> std::ws).eof() && number >= 1 && number <= count, name, " must be from 1 to ",
          count, ", not ", inputs.text(name).substr(0, 40));
  return number - 1;
}

void Party::refuse_at_setup(const std::vector<std::string>& names) const {
  for (const std::string& name : names)
    require(!run().params().has(name), "setup takes no ", name, ", since its parameters are public; give ", name,
            " to keygen or encrypt");
}

std::string Party::remembered(const std::string& name, const std::function<std::string()>& draw) {
  if (is_kept()) return draw();
  if (is_setup() && !answer_.notes.contains(name)) answer_.notes[name] = draw();
  const Notes& notes = is_setup() ? answer_.notes : command_.notes;
  require<CorruptObject>(notes.contains(name), "the key folder does not record its ", name);
  return notes.at(name);
}

const std::filesystem::path& Party::place_of(Folder folder) const {
  return folder == Folder::secret ? command_.secret_folder : command_.public_folder;
}

bool Party::has(Folder folder, std::string_view name) const {
  return !place_of(folder).empty() && exists(place_of(folder) / name);
}

std::filesystem::path Party::path_of(Folder folder, std::string_view name) const {
  require(!place_of(folder).empty(), step_name(), " of ", experiment_, " takes the secret ", name,
          ", so it needs the whole key folder, and not only its public part");
  require(has(folder, name), step_name(), " of ", experiment_, " needs ",
          is_kept()                  ? ""
          : folder == Folder::secret ? "secret/"
                                     : "public/",
          name, ", which the folder lacks");
  return place_of(folder) / name;
}

std::shared_ptr<Storage> Party::open(Folder folder, std::string_view name, Storage::Mode mode) const {
  return std::make_shared<Storage>(path_of(folder, name), mode);
}

std::filesystem::path Party::new_path(Folder folder, std::string_view name) const {
  std::filesystem::path path = place_of(folder) / name;
  create_directory(path.parent_path(), place_of(folder));  // with the same permissions
  return path;
}

void Party::write(Folder folder, std::string_view name, const Writer& writer) const {
  write_file(new_path(folder, name), writer);
}

std::vector<Party::Received> Party::all(Role role) const {
  bool has_key = std::ranges::count(received(), std::optional(Role::key), &Received::role) > 0;
  std::vector<Received> found;
  for (const Received& object : received()) {
    const Role own = object.role.value_or(has_key ? Role::ciphertext : Role::key);
    has_key = has_key || own == Role::key;
    if (own == role) found.push_back(object);
  }
  return found;
}

Party::Received Party::one(Role role) const {
  const std::vector<Received> found = all(role);
  require(found.size() == 1, step_name(), " of ", experiment_, " takes one ",
          role == Role::key ? "function key" : "ciphertext", ", and was given ", found.size());
  return found[0];
}

const Party::Received& Party::only_ciphertext() const {
  require(received().size() == 1 && received()[0].role != Role::key, step_name(), " of ", experiment_,
          " takes one ciphertext, and no other file");
  return received()[0];
}

void Party::give(const Writer& writer, Notes notes) {
  require(command_.file.empty() || file_secret_, experiment_, " encrypts no file, so leave --in out");
  answer_.notes = std::move(notes);
  if (!file_secret_) return write_file(command_.out, writer);
  const auto ciphertext = run().storage();
  writer(*ciphertext);
  Storage file(command_.file, Storage::Mode::read);
  write_file(command_.out, [&](Storage& out) { write_sealed_file(*ciphertext, *file_secret_, file, out); });
}

void Party::seal_file(std::span<const u8> secret) {
  require(!command_.file.empty(), experiment_, " encrypts a file; name it with --in FILE");
  file_secret_.emplace(secret.begin(), secret.end());
}

void Party::open_file(const Received& ciphertext, std::span<const u8> secret) {
  if (!ciphertext.sealed) return print(hex_of(secret));
  write_file(command_.out, [&](Storage& out) { read_sealed_file(*ciphertext.sealed, secret, out); });
}

Prg published(const Run& run, const Prg& coins, const std::string& name) {
  if (run.party() == nullptr) return coins;
  const std::string hex = run.party()->remembered(name, [&] { return hex_of_seed(coins); });
  std::array<u8, sizeof(Block)> seed{};
  for (u64 i = 0; i < seed.size(); ++i) seed[i] = static_cast<u8>(std::stoul(hex.substr(2 * i, 2), nullptr, 16));
  return {coins.backend(), std::bit_cast<Block>(seed)};
}

void copy_object(Storage& from, Storage& to) {
  for_each_window(from, 0, from.size(), [&](std::span<const u8> bytes) { to.append(bytes); });
}

}  // namespace cryptosweep::harness
