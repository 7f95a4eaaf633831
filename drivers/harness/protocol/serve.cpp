#include "drivers/harness/protocol/serve.hpp"

#include <flint/flint.h>
#include <gmp.h>
#include <openssl/crypto.h>

#include <fstream>
#include <iostream>

#include "drivers/harness/levels.hpp"
#include "drivers/harness/party.hpp"
#include "drivers/harness/placement.hpp"
#include "drivers/harness/process.hpp"
#include "drivers/harness/protocol/json.hpp"
#include "drivers/harness/run.hpp"
#include "kernels/random/aes_vector.hpp"

namespace cryptosweep::harness {
namespace {

using harness::json_of;  // the overloads below would hide it

/// Where the answers go. Any thread may end the process with one.
std::ostream* answers = nullptr;

void print(const Json& json) { *answers << line_of(json) + "\n" << std::flush; }

Json describe(const Parameter& parameter) {
  Json json{{"type", parameter.type}, {"default", json_of(parameter.default_value)}, {"help", parameter.help}};
  if (parameter.minimum != Value()) json["range"] = {json_of(parameter.minimum), json_of(parameter.maximum)};
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  if (!parameter.dataset.empty()) json["dataset"] = parameter.dataset;
  if (parameter.is_compiled) json["compiled"] = true;
  if (!parameter.variants.empty()) json["variants"] = parameter.variants;
  for (const auto& [vector, when] : parameter.length_of)
    json["length_of"].push_back({{"vector", vector}, {"when", when}});
  for (const auto& [bits, value, when] : parameter.levels) {
    json["levels"].push_back({{"bits", bits}, {"value", json_of(value)}});
    if (!when.empty()) json["levels"].back()["when"] = when;
  }
  return json;
}

void describe() {
  Json all = Json::object();
  for (const auto& [name, experiment] : experiments()) {
    Json& json = all[name] = {{"summary", experiment.summary}, {"security_note", experiment.security_note}};
    json["function_class"] = experiment.function_class;
    json["is_scheme"] = experiment.is_scheme;
    for (const Parameter& parameter : experiment.parameters) json["parameters"][parameter.name] = describe(parameter);
    for (const Metric& metric : experiment.metrics)
      json["metrics"][metric.name] = {{"unit", metric.unit}, {"help", metric.help}};
  }
  print({{"protocol", protocol_version}, {"experiments", all}});
}

void estimate(std::istream& in) {
  for (std::string line; std::getline(in, line);) {
    const Json point = Json::parse(line);
    const Experiment& experiment = experiments().at(point.at("experiment").get<std::string>());
    try {
      const Params params(experiment.parameters, values_of(point.at("params")));
      const Estimate estimate = vetted_estimate(experiment, params);
      print({{"seconds", estimate.seconds}, {"memory", estimate.memory}, {"disk", estimate.disk}});
    } catch (const BadInput& error) {
      print({{"error", error.what()}});
    } catch (const LevelNotReached& error) {
      print({{"skipped", error.what()}});
    }
  }
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class Enum>
Json word_or_null(std::optional<Enum> value, const std::vector<std::string_view>& words) {
  return value ? Json(words.at(static_cast<u64>(*value))) : Json();
}

Json json_of(const Security& security) {
  return {{"bits", or_null(security.bits)},
          {"note", security.note},
          {"keys", word_or_null(security.keys, {"public", "secret"})},
          {"collusion", security.collusion == unbounded_collusion ? Json("unbounded") : or_null(security.collusion)},
          {"notion", word_or_null(security.notion, {"adaptive", "selective"})},
          {"assumption", security.assumption.empty() ? Json() : Json(security.assumption)},
          {"post_quantum", or_null(security.post_quantum)},
          {"hides_function", or_null(security.hides_function)},
          {"standing", word_or_null(security.standing, {"sound", "toy", "experimental", "broken"})},
          {"accepted_bits", or_null(security.accepted_bits)}};
}

Json json_of(const Measurement& metric) {
  Json json{{"value", json_of(metric.value)}, {"unit", metric.unit}, {"basis", metric.basis}};
  if (!metric.time) return json;
  const TimeSummary& time = *metric.time;
  json["samples"] = metric.samples;
  if (time.interval) json["interval"] = *time.interval;
  json["retaken"] = time.retaken;
  json["quality"] = time.is_steady ? "steady" : "disturbed";
  for (const auto& [name, amount] :
       {std::pair("first", time.first), std::pair("cpu", time.typical.cpu_seconds),
        std::pair("cycles", time.typical.cycles), std::pair("instructions", time.typical.instructions)})
    if (amount > 0) json[name] = amount;
  if (!metric.includes.empty()) json["includes"] = metric.includes;
  return json;
}

Json json_of(const Result& result, const World& world, u64 threads) {
  Json json{{"derived", Json::object()},
            {"status", result.status},
            {"reason", result.reason.empty() ? Json() : Json(result.reason)},
            {"output", json_of(result.output)},
            {"digests", result.digests},
            {"security", json_of(result.security)},
            {"metrics", Json::object()},
            {"series", Json::object()}};
  for (const auto& [name, value] : result.derived) json["derived"][name] = json_of(value);
  for (const auto& [name, metric] : result.metrics) json["metrics"][name] = json_of(metric);
  for (const auto& [name, columns] : result.series)
    for (const auto& [column, values] : columns)
      for (const Value& value : values) json["series"][name][column].push_back(json_of(value));
  json["provenance"] = {
      {"compiler", CRYPTOSWEEP_COMPILER},
      {"libraries",
       {{"openssl", OpenSSL_version(OPENSSL_VERSION_STRING)},
        {"gmp", concat(__GNU_MP_VERSION, ".", __GNU_MP_VERSION_MINOR, ".", __GNU_MP_VERSION_PATCHLEVEL)},
        {"flint", FLINT_VERSION},
        {"mpi", world.library()}}},
      {"host", host_name()},
      {"cpu", cpu_model()},
      {"gpu", json_of(result.gpu)},
      {"backend", result.backend ? Json(name_of(*result.backend)) : Json()},
      {"threads", threads},
      {"ranks", world.size()}};
  for (const auto& [name, version] : Library::all()) json["provenance"]["libraries"][name] = version;
  if (const Backend aes = result.backend ? aes_backend_for(*result.backend) : fastest_aes_backend();
      aes != Backend::portable)
    json["provenance"]["aes_register_bits"] = aes_register_bits(aes);
  if (result.disk_full) json["provenance"]["disk_full"] = true;
  if (result.probe_seconds > 0) json["provenance"]["probe_seconds"] = result.probe_seconds;
  return json;
}

Json read_request(const World& world, std::istream& in) {
  std::string line;
  if (world.rank() == 0) std::getline(in, line);
  std::vector<u8> bytes(line.begin(), line.end());
  world.broadcast(bytes);
  return Json::parse(bytes);
}

/// A CPU for each of this rank's threads, or none if they may share. The request's "cores" are those of all ranks;
/// without them the launcher has placed the ranks.
std::vector<int> own_cpus(const Json& request, const World& world, u64 threads, const Topology& topology,
                          Leases& leases) {
  if (request.at("params").value("oversubscribe", false)) return {};
  const auto all = request.value("cores", std::vector<int>{});
  if (all.empty()) return agree_on_cpus(world, threads, topology, leases);
  require<std::runtime_error>(all.size() >= world.size() * threads, "the request has fewer cores than threads");
  const auto own = std::span(all).subspan(world.rank() * threads, threads);
  return {own.begin(), own.end()};
}

/// Starts each rank's threads, and returns the record's account of where they all run.
Json start_threads(const Json& request, const World& world, u64 threads, Leases& leases) {
  const Topology topology;
  const std::vector<int> pinned = own_cpus(request, world, threads, topology, leases);
  const u64 seen = harness::start_threads(threads, pinned);
  require<std::runtime_error>(seen == threads, "threads=", threads, " was asked for, but OpenMP started ", seen);

  Json own{{"node", node_name()}, {"pinned", !pinned.empty()}};
  for (const int cpu : pinned.empty() ? allowed_cpus() : pinned) {
    own["cpus"].push_back(cpu);
    own["sockets"].push_back(topology.socket(cpu));
    if (const std::string kind = topology.kind(cpu); !kind.empty()) own["kinds"].push_back(kind);
  }
  Json all = Json::array();
  for (const std::string& line : world.gather_lines(line_of(own))) all.push_back(Json::parse(line));
  return all;
}

[[noreturn]] void stop(const Json& result) {
  print(result);
  World::abort(1);
}

/// Where the host keeps its best probe. That depends on the cores, on how many are busy at once, and on whether this
/// is a GPU driver, whose probe is other code.
std::filesystem::path probe_file(const Json& request, const Json& own_cores, u64 threads, u64 ranks) {
  const std::filesystem::path folder = request.value("leases", "");
  if (folder.empty()) return {};
  const bool is_gpu_driver = request.at("params").value("backend", "") == "cuda";
  const std::string kind = concat(cpu_model(), line_of(own_cores.value("kinds", Json())), is_gpu_driver);
  return folder / concat("probe-", ranks, "x", threads, "-", std::hash<std::string>{}(kind));
}

/// The frequency governors of all ranks' CPUs, each once.
std::string governors_of(const Json& own_cores, const World& world) {
  const Topology topology;
  std::string own;
  for (const int cpu : own_cores.at("cpus")) own += topology.governor(cpu) + " ";
  std::set<std::string> names;
  for (const std::string& line : world.gather_lines(own)) {
    std::istringstream words(line);
    for (std::string name; words >> name;) names.insert(name);
  }
  std::string all;
  for (const std::string& name : names) all += (all.empty() ? "" : " + ") + name;
  return all;
}

void end_turn(std::istream& in) {
  with_threads_asleep([&] {
    print({{"turn", "over"}});
    std::string go_on;
    std::getline(in, go_on);
  });
}

Request request_of(const Json& json, std::istream& in) {
  Request request{.experiment = json.at("experiment"),
                  .params = values_of(json.at("params")),
                  .scratch = json.value("scratch", "/tmp"),
                  .keep = json.value("keep", "")};
  request.seconds = json.value("seconds", request.seconds);
  request.spare_seconds = json.value("spare_seconds", 0.0);
  if (json.value("turns", false)) request.end_turn = [&in] { end_turn(in); };
  return request;
}

void run(u64 ranks, std::istream& in) {
  prepare_process();
  start_counters();
  const World world(ranks);
  const Json json = read_request(world, in);
  const u64 limit = json.value("memory", ~u64{0}) / ranks;
  const auto exceeded = [limit] {
    stop({{"status", "out-of-memory"}, {"reason", concat("a rank passed its memory limit of ", limit, " bytes")}});
  };
  watch_memory(limit, exceeded);
  const u64 threads = json.at("params").value("threads", u64{1});
  Leases leases(json.value("leases", ""));
  const Json cores = start_threads(json, world, threads, leases);

  Request request = request_of(json, in);
  request.probe_file = probe_file(json, cores[world.rank()], threads, ranks);
  const Result result = Run::execute(request, world);
  if (result.status != "ok") stop(json_of(result, world, threads));
  if (peak_memory() > limit) exceeded();

  const std::vector<std::string> models = world.gather_lines(cpu_model());
  const std::string governor = governors_of(cores[world.rank()], world);
  const u64 cpu_milliseconds = world.sum(std::llround(1e3 * process_cpu_seconds()));
  if (world.rank() == 0) {
    Json whole = json_of(result, world, threads);
    // Only here: every rank that fails prints its result, and a launcher would mix long lines.
    whole["provenance"]["cores"] = cores;
    whole["provenance"]["cpu_seconds"] = static_cast<double>(cpu_milliseconds) / 1e3;
    if (!governor.empty()) whole["provenance"]["governor"] = governor;
    // Ranks on different models must not pass for one of them.
    auto& named = whole["provenance"]["cpu"].get_ref<std::string&>();
    for (const std::string& model : models)
      if (named.find(model) == std::string::npos) named += " + " + model;
    print(whole);
  }
  world.finish();
}

Party::Command command_of(const Json& json) {
  const auto step = std::ranges::find(Party::step_names, json.at("step").get<std::string>());
  require(step != Party::step_names.end(), "this driver has no step ", line_of(json.at("step")));
  Party::Command command{.step = static_cast<Party::Step>(step - Party::step_names.begin()),
                         .inputs = values_of(json.value("inputs", Json::object())),
                         .setup_id = json.value("setup", ""),
                         .notes = json.value("notes", Party::Notes()),
                         .public_folder = json.at("public").get<std::string>(),
                         .secret_folder = json.value("secret", ""),
                         .is_kept = json.value("kept", false),
                         .file = json.value("file", ""),
                         .out = json.value("out", "")};
  if (json.contains("seed")) command.seed = json.at("seed").get<u64>();
  for (const Json& object : json.value("objects", Json::array())) {
    std::optional<Party::Role> role;
    if (object.contains("role")) role = object.at("role") == "key" ? Party::Role::key : Party::Role::ciphertext;
    command.objects.push_back(
        {object.at("name"), object.at("path").get<std::string>(), role, object.value("notes", Party::Notes())});
  }
  return command;
}

Json json_of(const Party::Answer& answer) {
  Json json{{"status", "ok"},
            {"output", or_null(answer.output)},
            {"notes", answer.notes},
            {"params", Json::object()},
            {"changing", answer.changing},
            {"nonce", answer.nonce},
            {"punctures", answer.punctures},
            {"warning", answer.warning},
            {"security", json_of(answer.security)}};
  for (const auto& [name, value] : answer.params) json["params"][name] = json_of(value);
  return json;
}

/// Answers one command of docs/party.md, and returns the exit status.
int party(std::istream& in) {
  prepare_process();
  const auto refuse = [](const char* status, const std::exception& error) {
    print({{"status", status}, {"reason", error.what()}});
    return 1;
  };
  try {
    const Json json = read_request(World::alone(), in);
    harness::start_threads(json.at("params").value("threads", u64{1}), {});
    print(json_of(Party::execute(request_of(json, in), command_of(json))));
    return 0;
  } catch (const BadInput& error) {
    return refuse("bad-input", error);
  } catch (const LevelNotReached& error) {
    return refuse("bad-input", error);
  } catch (const CorruptObject& error) {
    return refuse("bad-input", error);
  } catch (const Refused& error) {
    return refuse("refused", error);
  } catch (const DecryptionFailed& error) {
    return refuse("refused", error);
  } catch (const std::bad_alloc&) {
    return refuse("failed", std::runtime_error("there is not enough memory"));
  } catch (const std::exception& error) {
    return refuse("failed", error);
  }
}

}  // namespace

int serve(const std::vector<std::string>& words, std::istream& in, std::ostream& out) {
  answers = &out;
  std::ofstream result_file;
  try {
    if (words == std::vector<std::string>{"describe"}) {
      describe();
    } else if (words == std::vector<std::string>{"estimate"}) {
      estimate(in);
    } else if (words == std::vector<std::string>{"party"}) {
      return party(in);
    } else if (words.size() == 2 && words[0] == "run") {
      run(std::stoull(words[1]), in);
    } else if (words.size() == 4 && words[0] == "run") {
      std::ifstream request(words[2]);
      result_file.open(words[3], std::ios::app);  // every rank that fails adds a line
      answers = &result_file;
      run(std::stoull(words[1]), request);
    } else {
      std::cerr << "This driver is started by cryptosweep. "
                   "Usage: describe | estimate | run RANKS [REQUEST RESULT] | party\n";
      return 2;
    }
  } catch (const Unavailable& error) {
    stop({{"status", "skipped"}, {"reason", error.what()}});
  } catch (const std::exception& error) {
    stop({{"status", "failed"}, {"reason", error.what()}});
  }
  return 0;
}

}  // namespace cryptosweep::harness
