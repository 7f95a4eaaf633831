#pragma once

#include <cmath>

#include "drivers/harness/experiment.hpp"
#include "drivers/harness/sampler.hpp"
#include "drivers/harness/security.hpp"
#include "drivers/harness/world.hpp"
#include "kernels/io/storage.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::harness {

class Party;

/// A result differs from the function computed in the clear.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Request {
  std::string experiment;
  std::map<std::string, Value> params = {};
  std::filesystem::path scratch = std::filesystem::temp_directory_path();
  std::filesystem::path keep = {};  ///< where to leave the objects, if anywhere
  double seconds = INFINITY;        ///< the point's budget, within which `precision` ends
  double spare_seconds = 0;         ///< the most of that which may go to waiting and retaking
  std::filesystem::path probe_file = {};
  /// Called between repeats. It returns when the other points that take turns with this one have had theirs.
  Work end_turn = nullptr;
  /// Sees each object once it is measured and before it is read back; tests damage it here.
  std::function<void(const std::string& metric, Storage&)> after_storing = nullptr;
  Party* party = nullptr;
};

struct Measurement {
  std::string unit;
  std::string basis;
  Value value;
  std::vector<double> samples;
  std::optional<TimeSummary> time;
  std::vector<std::string> includes;  ///< what a scheme could not keep off this time's clock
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
  double probe_seconds = 0;
};

/// Times one call on this thread, within an operation that Run is timing.
double seconds_of_one(const Work& operation);

/// An experiment's handle on one point: its parameters, clock and record. Every rank runs the experiment and makes the
/// same calls.
class Run {
 public:
  /// Runs one point. Whatever the experiment throws becomes the status, with "bad-input" for BadInput.
  static Result execute(const Request& request, const World& world);

  const Params& params() const { return params_; }
  const World& world() const { return *world_; }
  Backend backend() const { return backend_; }
  u64 repeats() const { return params_.integer("repeats"); }
  /// A random generator derived from the point's seed, as by Prg::derive; for a party, from its secret coins.
  Prg coins(std::string_view purpose, u64 index = 0) const;
  /// The party whose command this is, or null in a measurement. measure_scheme() serves it; see party.hpp.
  Party* party() const { return request_.party; }
  /// Refuses a party. Timing anything does so too, so this is for an experiment that has much to do before that.
  void require_measurement() const;

  /// Calls body(0), body(1) and so on: `repeats` times, and then for as long as `precision` asks. Other points may
  /// take their turns between the calls.
  void repeat(const std::function<void(u64 number)>& body);
  u64 repeat_number() const { return repeat_number_; }
  /// Whether `precision` asks for more samples of a time.
  bool lacks_precision(const std::string& metric) const;
  /// Calls `work` on rank 0 only, and as if that were the only rank.
  void on_first_rank(const Work& work);

  /// Adds one sample: the slowest rank's seconds for a call. The operation is called again if it is quick, or was
  /// disturbed, so it must give the same result each time.
  void time(const std::string& metric, const Work& operation) { record(metric, take({metric, operation})); }
  /// The same for an operation that changes something, and so is called just once.
  void time_once(const std::string& metric, const Work& operation) {
    record(metric, take({.name = metric, .call = operation, .is_repeatable = false}));
  }
  /// Within a timed operation: also records `work` as a time of its own, or that `share` of it.
  void part(const std::string& metric, const Work& work, double share = 1) { sampler_.part(metric, work, share); }
  /// The two halves of time(), for samples that are added up. take() records the operation's parts.
  Sample take(const Operation& operation);
  void record(const std::string& metric, const Sample& sample, std::vector<std::string> includes = {});
  /// Times an operation as time() does, without recording it.
  double seconds_of(const Work& operation) { return take({"", operation}).cost.seconds; }
  /// Records seconds that were worked out from the operation that was timed last, and so are as disturbed as it was.
  void sample(const std::string& metric, double seconds);
  /// The median of a metric's samples so far.
  double median_of(const std::string& metric) const;
  bool has_series(const std::string& series) const { return result_.series.contains(series); }
  /// Stops the clock during `work`, for the parts of a timed operation that are not the algorithm.
  void off_clock(const Work& work) { sampler_.off_clock(work); }
  /// Throws WrongResult unless `got` equals `expected`. The first answer checked is the record's output.
  void check(const std::string& got, const std::string& expected);

  const std::filesystem::path& scratch() const { return request_.scratch; }
  /// Empty storage for an object, whose use of the disk is off the clock.
  std::unique_ptr<Storage> storage();
  /// Measures an object that starts with an Envelope. The first time, also takes its digest
  /// if it is `reproducible`, and keeps it if asked to.
  void measure(const std::string& metric, Storage& object, bool reproducible = true);
  /// Says that each object's records are bytes as another library wrote them. A size then leaves the Envelope out, and
  /// is the largest of all repeats, since such an encoding seldom has a fixed width. There are no digests.
  void has_foreign_objects() { has_foreign_objects_ = true; }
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
  const Security& security() const { return result_.security; }
  /// Foreign objects have randomness of their own, which the seed does not limit; so call has_foreign_objects() first.
  /// A label that misses the point's `security` skips it, so state it before the work.
  void security(Security stated);
  /// Short security labels, for an experiment that is not encryption and so has only a level or a remark.
  void security(double bits, const std::string& note) { security({.bits = bits, .note = note}); }
  void security(const std::string& note) { security(Security{.note = note}); }
  /// Leaves the back end out of the record, for a point on which it has no effect.
  void has_no_backend() { result_.backend.reset(); }
  void ran_on_gpu(std::string name) { result_.gpu = std::move(name); }

 private:
  friend Party;
  class ClockedStorage;

  Run(const Experiment& experiment, const Request& request, const World& world, Result& result);
  Measurement& measurement(const std::string& metric, const char* basis);
  /// Calls `round` at least that often, and then while a time that it samples lacks precision and the budget lasts.
  void in_rounds(u64 at_least, const std::function<void(u64)>& round);
  void summarize_times();

  const Experiment& experiment_;
  const Request& request_;
  const World* world_;
  Result& result_;
  Params params_;
  Backend backend_;
  Sampler sampler_;
  std::map<std::string, std::vector<Sample>> times_;
  std::optional<Sample> last_taken_;
  double started_ = now();  ///< moved on by the turns of other points
  bool has_repeated_ = false;
  bool has_foreign_objects_ = false;
  u64 repeat_number_ = 0;
  u64 checks_ = 0;
};

}  // namespace cryptosweep::harness
