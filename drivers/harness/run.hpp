#pragma once

#include <chrono>

#include "drivers/harness/experiment.hpp"
#include "drivers/harness/security.hpp"
#include "drivers/harness/world.hpp"
#include "kernels/io/storage.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::harness {

/// A result differs from the function computed in the clear.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Request {
  std::string experiment;
  std::map<std::string, Value> params = {};
  std::filesystem::path scratch = std::filesystem::temp_directory_path();
  std::filesystem::path keep = {};  ///< where to leave the objects, if anywhere
  /// Sees each object once it is measured and before it is read back; tests damage it here.
  std::function<void(const std::string& metric, Storage&)> after_storing = nullptr;
};

struct Measurement {
  std::string unit;
  std::string basis;
  Value value;
  std::vector<double> samples;
};

/// Named columns of one length, such as a trace or a curve.
using Series = std::vector<std::pair<std::string, std::vector<Value>>>;

/// The driver's part of a record.
struct Result {
  std::string status = "ok";
  std::string reason;
  bool disk_full = false;
  Value output;
  Security security;
  std::map<std::string, Value> derived;
  std::map<std::string, std::string> digests;
  std::map<std::string, Measurement> metrics;
  std::map<std::string, Series> series;
  std::optional<Backend> backend;
  Value gpu;
};

/// Times one call on this rank, for an operation that changes something and so cannot be looped.
double seconds_of_one(const std::function<void()>& operation);

/// An experiment's handle on one point: its parameters, clock and record. Every rank runs the experiment and makes the
/// same calls.
class Run {
 public:
  /// Runs one point. Whatever the experiment throws becomes the status, with "bad-input" for BadInput.
  static Result execute(const Request& request, const World& world);

  const Params& params() const { return params_; }
  const World& world() const { return world_; }
  Backend backend() const { return backend_; }
  u64 repeats() const { return params_.integer("repeats"); }
  /// A random generator derived from the point's seed, as by Prg::derive.
  Prg coins(std::string_view purpose, u64 index = 0) const;

  /// Adds one sample: the slowest rank's seconds for a call. A quick operation is called
  /// many times, so it must give the same result each time.
  void time(const std::string& metric, const std::function<void()>& operation) {
    sample(metric, seconds_of(operation));
  }
  /// Times an operation as time() does, without recording it. sample() records seconds that were divided or added up.
  double seconds_of(const std::function<void()>& operation);
  void sample(const std::string& metric, double seconds);
  /// The median of a metric's samples so far.
  double median_of(const std::string& metric) const;
  bool has_series(const std::string& series) const { return result_.series.contains(series); }
  /// Stops the clock during `work`, for the parts of a timed operation that are not the algorithm.
  void off_clock(const std::function<void()>& work);
  /// Throws WrongResult unless `got` equals `expected`. The first answer checked is the record's output.
  void check(const std::string& got, const std::string& expected);

  const std::filesystem::path& scratch() const { return request_.scratch; }
  /// Empty storage for an object, whose use of the disk is off the clock.
  std::unique_ptr<Storage> storage();
  /// Measures an object that starts with an Envelope. The first time, also takes its digest
  /// if it is `reproducible`, and keeps it if asked to.
  void measure(const std::string& metric, Storage& object, bool reproducible = true);
  /// The size that measure() recorded for `metric`.
  u64 size_of(const std::string& metric) const;

  /// Records a metric that was observed in this run, such as a failure rate.
  void record_measurement(const std::string& metric, u64 value);
  void record_measurement(const std::string& metric, double value);
  /// Records a metric that a formula or a count gives.
  void computed(const std::string& metric, u64 value);
  void computed(const std::string& metric, double value);
  /// Records a parameter that the experiment chose.
  void derived(const std::string& name, u64 value);
  /// Appends a row to a series. All its rows have the same columns, in the same order.
  void add_row(const std::string& series, const std::vector<std::pair<std::string, Value>>& cells);
  void security(Security stated) { result_.security = with_common_limits(std::move(stated)); }
  /// Short security labels, for an experiment that is not encryption and so has only a level or a remark.
  void security(double bits, const std::string& note) { security({.bits = bits, .note = note}); }
  void security(const std::string& note) { security({.note = note}); }
  /// Leaves the back end out of the record, for a point on which it has no effect.
  void has_no_backend() { result_.backend.reset(); }
  void ran_on_gpu(std::string name) { result_.gpu = std::move(name); }

 private:
  using Clock = std::chrono::steady_clock;
  class ClockedStorage;

  Run(const Experiment& experiment, const Request& request, const World& world, Result& result);
  Measurement& measurement(const std::string& metric, const char* basis);

  const Experiment& experiment_;
  const Request& request_;
  const World& world_;
  Result& result_;
  Params params_;
  Backend backend_;
  Clock::duration paused_{};
  u64 checks_ = 0;
};

}  // namespace cryptosweep::harness
