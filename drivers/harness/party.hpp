#pragma once

// One command of one party: a single algorithm, between files, and with nothing timed. docs/party.md has the commands.

#include "drivers/harness/run.hpp"

namespace cryptosweep::harness {

/// The scheme's rules forbid what was asked, though all its inputs are sound.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Run::party() gives one in place of a measurement. Run::params() are then those of setup, in every command.
class Party {
 public:
  enum class Step : u8 { setup, keygen, encrypt, decrypt, puncture, advance, obfuscate, evaluate };
  static constexpr std::array<std::string_view, 8> step_names{"setup",    "keygen",  "encrypt",   "decrypt",
                                                              "puncture", "advance", "obfuscate", "evaluate"};
  enum class Folder : u8 { published, secret };
  enum class Role : u8 { key, ciphertext };
  /// Text that travels with an object or a setup, and is as public as that is.
  using Notes = std::map<std::string, std::string>;
  using Writer = std::function<void(Storage&)>;

  /// A function key or a ciphertext that the command was given.
  struct Received {
    std::string note_or(const std::string& note, const std::string& otherwise) const;

    std::string name;  ///< for messages
    std::filesystem::path path;
    std::optional<Role> role;  ///< none for an object of `one --keep`, which has no notes either
    Notes notes;
    std::shared_ptr<Storage> bytes = nullptr;   ///< as the scheme stored it
    std::shared_ptr<Storage> sealed = nullptr;  ///< the same with the file that it encrypts, if there is one
  };

  struct Command {
    Step step;
    std::map<std::string, Value> inputs = {};
    std::optional<u64> seed = {};
    std::string setup_id = {};
    Notes notes = {};  ///< of the setup
    std::filesystem::path public_folder = {};
    std::filesystem::path secret_folder = {};  ///< empty for a party that has only the public one
    bool is_kept = false;                      ///< both are one folder of `one --keep`
    std::vector<Received> objects = {};
    std::filesystem::path file = {};  ///< to encrypt
    std::filesystem::path out = {};
  };

  struct Answer {
    std::optional<std::string> output;
    Notes notes;                          ///< of what was made
    std::map<std::string, Value> params;  ///< to record in place of the given ones; an empty value for none
    std::map<std::string, std::array<u64, 2>> changing;  ///< in each secret file, the bytes that change in place
    std::string nonce;                                   ///< tells this setup from any other
    bool punctures = false;                              ///< the result may be shown only after the step `puncture`
    std::string warning;
    Security security;
  };

  /// What a scheme does at each step that it has. Those of keygen, encrypt, advance and evaluate call inputs().
  struct Algorithms {
    Work setup = nullptr;
    Work keygen = nullptr;
    Work encrypt = nullptr;
    Work decrypt = nullptr;
    Work puncture = nullptr;
    Work advance = nullptr;
    Work obfuscate = nullptr;
    Work evaluate = nullptr;
  };

  /// Carries a command out, or throws. Request::params are those of setup.
  static Answer execute(Request request, Command command);

  /// Calls this command's algorithm, and leaves the experiment by an exception that execute() catches.
  [[noreturn]] void play(const Algorithms& algorithms);
  /// Throws BadInput, which says that the experiment has no parties because it is as `reason` says.
  [[noreturn]] void refuse(std::string_view reason) const;
  bool is_playing() const { return is_playing_; }

  Run& run() const { return *run_; }
  /// Whether this command makes the folder.
  bool is_setup() const { return command_.step == Step::setup || command_.step == Step::obfuscate; }
  bool is_kept() const { return command_.is_kept; }
  /// Secret coins, from the operating system unless the command has a seed. No other command has the same.
  Prg coins(std::string_view purpose, u64 index = 0) const { return coins_.derive(purpose, index); }

  /// The parameters of setup, with this command's inputs in their place. Throws BadInput if a needed one is missing, or
  /// another is given.
  Params inputs(const std::vector<std::string>& needed, const std::vector<std::string>& optional = {}) const;
  /// An input that numbers one of `count` things from 1, as an index from 0.
  static u64 index_in(const Params& inputs, const std::string& name, u64 count);
  /// Throws BadInput if setup is given any of these, which are the secret inputs of later steps.
  void refuse_at_setup(const std::vector<std::string>& names) const;
  /// At setup, records another value of a parameter for later commands; an empty one keeps the given one secret.
  void record(const std::string& name, Value value) { answer_.params[name] = std::move(value); }
  /// Spares setup its trial of the keys, for a scheme that is known to be the same for all parties. The trial decrypts
  /// drawn inputs, which may take far longer than the user's will.
  void omit_trial() { needs_trial_ = false; }
  bool needs_trial() const { return needs_trial_; }
  /// A public value of the setup. It is drawn once, there; for kept objects it is drawn again from their seed.
  std::string remembered(const std::string& name, const std::function<std::string()>& draw);

  bool has(Folder folder, std::string_view name) const;
  /// Throws BadInput if the party does not have that file.
  std::filesystem::path path_of(Folder folder, std::string_view name) const;
  std::shared_ptr<Storage> open(Folder folder, std::string_view name, Storage::Mode mode = Storage::Mode::read) const;
  /// At setup: the path of a new file, whose name may start with a subfolder.
  std::filesystem::path new_path(Folder folder, std::string_view name) const;
  void write(Folder folder, std::string_view name, const Writer& writer) const;
  /// At setup: says that later steps change the bytes [first, end) of a secret file, which its checksum leaves out.
  void changes_in_place(const std::string& name, u64 first, u64 end) { answer_.changing[name] = {first, end}; }

  const std::vector<Received>& received() const { return command_.objects; }
  /// For a scheme with function keys: the objects of one role. Of those that state none, the first is the key.
  std::vector<Received> all(Role role) const;
  /// The same where there must be exactly one.
  Received one(Role role) const;
  /// For a scheme without function keys.
  const Received& only_ciphertext() const;

  /// Writes the function key or the ciphertext that this command makes.
  void give(const Writer& writer, Notes notes = {});
  /// Says that the ciphertext to be given hides `secret`, under which the user's file is then encrypted with it.
  void seal_file(std::span<const u8> secret);
  /// Decrypts the file of a ciphertext from the secret that it hid. One that has no file gives the secret in hex.
  void open_file(const Received& ciphertext, std::span<const u8> secret);
  void print(std::string output) { answer_.output = std::move(output); }
  Answer& answer() { return answer_; }

 private:
  Party(std::string experiment, Command command);
  std::string_view step_name() const { return step_names.at(static_cast<u64>(command_.step)); }
  const std::filesystem::path& place_of(Folder folder) const;
  void receive(Received& object) const;

  std::string experiment_;
  Command command_;
  Prg coins_;
  Run* run_ = nullptr;
  Answer answer_;
  std::optional<std::vector<u8>> file_secret_;
  bool is_playing_ = false;
  bool needs_trial_ = true;
};

/// Declares that `coins` only make public parameters, such as a matrix, so that all parties may have the same.
/// In a measurement it gives them back as they are.
Prg published(const Run& run, const Prg& coins, const std::string& name = "paramgen");

/// Appends all of `from` to `to`.
void copy_object(Storage& from, Storage& to);

}  // namespace cryptosweep::harness
