#include "drivers/harness/run.hpp"

#include <ranges>
#include <system_error>
#include <utility>

#include "drivers/harness/levels.hpp"
#include "drivers/harness/objects.hpp"
#include "drivers/harness/party.hpp"
#include "drivers/harness/process.hpp"
#include "kernels/io/envelope.hpp"

namespace cryptosweep::harness {
namespace {

/// `precision` leaves the rest of the budget for starting the driver and for what follows the last repeat.
constexpr double budget_share = 0.9;

Backend choose_backend(const Experiment& experiment, const Params& params) {
  const auto runs = [&](Backend backend) {
    return experiment.backend_runs_here == nullptr || experiment.backend_runs_here(backend);
  };
  if (params.text("backend") == "auto")
    return *std::find_if(experiment.backends.rbegin(), experiment.backends.rend(),
                         [&](Backend backend) { return backend != Backend::cuda && runs(backend); });
  const auto backend = params.choice<Backend>("backend", backend_names);
  require<Unavailable>(runs(backend), "needs hardware for backend=", name_of(backend), ", which this machine lacks");
  return backend;
}

}  // namespace

double seconds_of_one(const Work& operation) {
  const double start = now();
  operation();
  return now() - start;
}

class Run::ClockedStorage final : public Storage {
 public:
  explicit ClockedStorage(Run& run) : Storage(run.request_.scratch), run_(run) {}

 private:
  void entering_disk() override { was_running_ = run_.sampler_.pause(); }
  void leaving_disk() override {
    if (was_running_) run_.sampler_.resume();
  }

  Run& run_;
  bool was_running_ = false;
};

Run::Run(const Experiment& experiment, const Request& request, const World& world, Result& result)
    : experiment_(experiment),
      request_(request),
      world_(&world),
      result_(result),
      params_(experiment.parameters, request.params),
      backend_(choose_backend(experiment, params_)),
      sampler_(Probe(request.probe_file), request.spare_seconds) {
  result.security.note = experiment.security_note;
  if (experiment.backends.size() > 1) result.backend = backend_;
}

Result Run::execute(const Request& request, const World& world) {
  Result result;
  const auto stop = [&](const char* status, const std::exception& error) {
    result.status = status;
    result.reason = error.what();
    result.metrics.clear();  // no number outlives a failed check
    result.digests.clear();
    result.series.clear();
  };
  try {
    require(experiments().contains(request.experiment), "this driver has no experiment ", request.experiment);
    const Experiment& experiment = experiments().at(request.experiment);
    Run run(experiment, request, world, result);
    const auto backend = static_cast<u64>(run.backend_);
    require<Unavailable>(world.max(static_cast<double>(backend)) * static_cast<double>(world.size()) ==
                             static_cast<double>(world.sum(backend)),
                         "needs one back end on all ranks, and their CPUs differ; set backend");
    // An experiment with a loop of its own can give more samples only by running again.
    run.in_rounds(1, [&](u64) {
      result.series.clear();
      experiment.run(run);
    });
    run.summarize_times();
    run.record_measurement("peak_memory", static_cast<u64>(world.max(static_cast<double>(peak_memory()))));
  } catch (const BadInput& error) {
    stop("bad-input", error);
  } catch (const Unavailable& error) {
    stop("skipped", error);
  } catch (const WrongResult& error) {
    stop("wrong", error);
  } catch (const DecryptionFailed& error) {
    stop("wrong", error);
  } catch (const CorruptObject& error) {
    stop("wrong", error);
  } catch (const std::bad_alloc&) {
    stop("out-of-memory", std::runtime_error("an allocation failed"));
  } catch (const std::system_error& error) {
    stop("failed", error);
    result.disk_full = error.code().value() == ENOSPC || error.code().value() == EDQUOT;
  } catch (const std::exception& error) {
    stop("failed", error);
  }
  return result;
}

Prg Run::coins(std::string_view purpose, u64 index) const {
  // The parameters of kept objects came from their seed, and must do so again.
  if (party() != nullptr && !party()->is_kept()) return party()->coins("run").derive(purpose, index);
  const Backend aes = result_.backend ? aes_backend_for(backend_) : fastest_aes_backend();
  return Prg(aes, {params_.integer("seed"), 0}).derive(purpose, index);
}

void Run::require_measurement() const {
  if (party() != nullptr) party()->refuse("it is a measurement, and not an encryption scheme");
}

void Run::repeat(const std::function<void(u64)>& body) {
  require_measurement();
  has_repeated_ = false;
  in_rounds(repeats(), [&](u64 number) { body(repeat_number_ = number); });
  has_repeated_ = true;
}

void Run::in_rounds(u64 at_least, const std::function<void(u64)>& round) {
  double longest = 0;
  for (u64 number = 0;; ++number) {
    std::map<std::string, u64> counts;
    for (const auto& [metric, samples] : times_) counts[metric] = samples.size();
    longest = std::max(longest, seconds_of_one([&] { round(number); }));
    if (number + 1 >= at_least) {
      const bool lacks = !has_repeated_ && std::ranges::any_of(times_, [&](const auto& time) {
        return time.second.size() > counts[time.first] && time.second.size() < max_repeats &&
               lacks_precision(time.first);
      });
      const bool is_late = now() - started_ + 2 * longest > budget_share * request_.seconds;
      if (world().max(lacks ? 1 : 0) == 0 || world().max(is_late ? 1 : 0) > 0) return;
    }
    if (request_.end_turn) started_ += seconds_of_one(request_.end_turn);
  }
}

bool Run::lacks_precision(const std::string& metric) const {
  if (!params_.has("precision") || !times_.contains(metric)) return false;
  const std::vector<double> seconds = seconds_in(times_.at(metric));
  const auto interval = median_interval(seconds);
  return !interval || (*interval)[1] - (*interval)[0] > params_.real("precision") * median(seconds);
}

void Run::on_first_rank(const Work& work) {
  if (world().rank() != 0) return;
  const World* all = std::exchange(world_, &World::alone());
  work();
  world_ = all;
}

Sample Run::take(const Operation& operation) {
  if (party() != nullptr && party()->is_playing()) {  // a scheme's algorithm times something of its own
    operation.call();
    return {};
  }
  require_measurement();
  const auto [whole, parts] = sampler_.take(operation, world());
  for (const auto& [metric, part] : parts) record(metric, part);
  last_taken_ = whole;
  return whole;
}

void Run::record(const std::string& metric, const Sample& sample, std::vector<std::string> includes) {
  measurement(metric, "measured").includes = std::move(includes);
  times_[metric].push_back(sample);
}

void Run::sample(const std::string& metric, double seconds) {
  Sample sample = last_taken_ ? *last_taken_ : Sample{.cost = {}, .evidence = {sampler_.probe().measure()}};
  sample.cost = {.seconds = seconds};
  sample.first = 0;
  record(metric, sample);
}

double Run::median_of(const std::string& metric) const { return median(seconds_in(times_.at(metric))); }

void Run::summarize_times() {
  sampler_.probe().share();
  if (!times_.empty()) result_.probe_seconds = sampler_.probe().best();
  for (const auto& [name, samples] : times_) {
    require<std::logic_error>(world().rank() != 0 || samples.size() <= checks_, name,
                              " was timed more often than results were checked");
    Measurement& metric = result_.metrics.at(name);
    metric.samples = seconds_in(samples);
    metric.value = median(metric.samples);
    metric.time.emplace(samples, sampler_.probe());
  }
}

void Run::check(const std::string& got, const std::string& expected) {
  if (checks_++ == 0) result_.output = got;
  require<WrongResult>(got == expected, "the result was ", got.substr(0, 200), ", and in the clear it is ",
                       expected.substr(0, 200));
}

std::unique_ptr<Storage> Run::storage() { return std::make_unique<ClockedStorage>(*this); }

void Run::measure(const std::string& metric, Storage& object, bool reproducible) {
  const u64 size = whole_size(object, world()) - (has_foreign_objects_ ? Envelope::read(object).header_bytes : 0);
  if (result_.metrics.contains(metric)) {
    require<std::logic_error>(has_foreign_objects_ || size == size_of(metric), "the size of ", metric,
                              " changed between repeats");
    record_measurement(metric, std::max(size, size_of(metric)));
  } else {
    record_measurement(metric, size);
    if (reproducible && !has_foreign_objects_) result_.digests[metric] = digest_of(object, world());
    if (!request_.keep.empty()) write_whole(object, world(), request_.keep / metric);
  }
  if (request_.after_storing) request_.after_storing(metric, object);
}

u64 Run::size_of(const std::string& metric) const { return std::get<std::int64_t>(result_.metrics.at(metric).value); }

void Run::record_measurement(const std::string& metric, u64 value) {
  measurement(metric, "measured").value = static_cast<std::int64_t>(value);
}
void Run::record_measurement(const std::string& metric, double value) { measurement(metric, "measured").value = value; }
void Run::computed(const std::string& metric, u64 value) {
  measurement(metric, "computed").value = static_cast<std::int64_t>(value);
}
void Run::computed(const std::string& metric, double value) { measurement(metric, "computed").value = value; }
void Run::derived(const std::string& name, u64 value) { result_.derived[name] = static_cast<std::int64_t>(value); }

void Run::security(Security stated) {
  const std::optional<double> bits = stated.bits;
  result_.security = with_common_limits(std::move(stated));
  if (has_foreign_objects_ && bits > seed_bits) result_.security.bits = bits;
  if (experiment_.is_scheme) require_level(params_, result_.security);
}

void Run::add_row(const std::string& series, const std::vector<std::pair<std::string, Value>>& cells) {
  Series& columns = result_.series[series];
  if (columns.empty())
    for (const auto& [name, value] : cells) columns.emplace_back(name, std::vector<Value>());
  require<std::logic_error>(std::ranges::equal(std::views::keys(columns), std::views::keys(cells)), "the rows of ",
                            series, " differ in their columns");
  for (u64 i = 0; i < cells.size(); ++i) columns[i].second.push_back(cells[i].second);
}

Measurement& Run::measurement(const std::string& metric, const char* basis) {
  const auto declared = std::ranges::find(experiment_.metrics, metric, &Metric::name);
  require<std::logic_error>(declared != experiment_.metrics.end(), experiment_.name, " does not declare the metric ",
                            metric);
  Measurement& found = result_.metrics[metric];
  found.unit = declared->unit;
  found.basis = basis;
  return found;
}

}  // namespace cryptosweep::harness
