#include "drivers/harness/run.hpp"

#include <ranges>
#include <system_error>

#include "drivers/harness/objects.hpp"
#include "drivers/harness/process.hpp"

namespace cryptosweep::harness {
namespace {

constexpr double min_sample_seconds = 0.002;
/// An operation that is mostly disk would otherwise loop for long to gather its clocked time.
constexpr double max_loop_seconds = 0.05;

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

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

}  // namespace

double seconds_of_one(const std::function<void()>& operation) {
  const auto start = std::chrono::steady_clock::now();
  operation();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Run::ClockedStorage final : public Storage {
 public:
  explicit ClockedStorage(Run& run) : Storage(run.request_.scratch), run_(run) {}

 private:
  void entering_disk() override { entered_ = Clock::now(); }
  void leaving_disk() override { run_.paused_ += Clock::now() - entered_; }

  Run& run_;
  Clock::time_point entered_;
};

Run::Run(const Experiment& experiment, const Request& request, const World& world, Result& result)
    : experiment_(experiment),
      request_(request),
      world_(world),
      result_(result),
      params_(experiment.parameters, request.params),
      backend_(choose_backend(experiment, params_)) {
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
    experiment.run(run);
    for (auto& [name, metric] : result.metrics) {
      require<std::logic_error>(metric.samples.size() <= run.checks_, name,
                                " was timed more often than results were checked");
      if (!metric.samples.empty()) metric.value = median(metric.samples);
    }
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
  const Backend aes = result_.backend ? aes_backend_for(backend_) : fastest_aes_backend();
  return Prg(aes, {params_.integer("seed"), 0}).derive(purpose, index);
}

double Run::seconds_of(const std::function<void()>& operation) {
  using Seconds = std::chrono::duration<double>;
  double clocked = 0;
  double wall = 0;
  u64 calls = 0;
  while (clocked < min_sample_seconds && wall < max_loop_seconds) {
    const u64 more = std::max(calls, u64{1});
    world_.barrier();
    paused_ = {};
    const auto start = Clock::now();
    for (u64 call = 0; call < more; ++call) operation();
    const auto elapsed = Clock::now() - start;
    clocked += world_.max(Seconds(elapsed - paused_).count());
    wall += world_.max(Seconds(elapsed).count());
    calls += more;
  }
  return clocked / static_cast<double>(calls);
}

void Run::sample(const std::string& metric, double seconds) {
  measurement(metric, "measured").samples.push_back(seconds);
}

double Run::median_of(const std::string& metric) const { return median(result_.metrics.at(metric).samples); }

void Run::off_clock(const std::function<void()>& work) {
  const auto before = paused_;
  const auto start = Clock::now();
  work();
  paused_ = before + (Clock::now() - start);
}

void Run::check(const std::string& got, const std::string& expected) {
  if (checks_++ == 0) result_.output = got;
  require<WrongResult>(got == expected, "the result was ", got.substr(0, 200), ", and in the clear it is ",
                       expected.substr(0, 200));
}

std::unique_ptr<Storage> Run::storage() { return std::make_unique<ClockedStorage>(*this); }

void Run::measure(const std::string& metric, Storage& object, bool reproducible) {
  const u64 size = whole_size(object, world_);
  if (result_.metrics.contains(metric)) {
    require<std::logic_error>(size == size_of(metric), "the size of ", metric, " changed between repeats");
  } else {
    record_measurement(metric, size);
    if (reproducible) result_.digests[metric] = digest_of(object, world_);
    if (!request_.keep.empty()) write_whole(object, world_, request_.keep / metric);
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
