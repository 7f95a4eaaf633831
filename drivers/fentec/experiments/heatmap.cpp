// FENTEC's traffic heatmap, on made-up trips through a square city. Each traveller is a client of dmcfe, and encrypts
// for each place whether they passed it. The key for the sum of all travellers then gives each place's count.

#include <numeric>

#include "drivers/fentec/experiments/clients.hpp"
#include "drivers/fentec/schemes/dmcfe.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

struct City {
  explicit City(const Params& params) : travellers(params.integer("travellers")), side(params.integer("side")) {}

  u64 places() const { return side * side; }

  /// A 1 for each place, row by row, on the way from a home anywhere to work near the centre. The trip turns once.
  Vector trip(const Prg& coins) const {
    constexpr u64 averaged = 4;
    const std::vector<u64> home = coins.uniform(0, 2, side);
    const u64 first_axis = coins.uniform(1, 1, 2)[0];
    Vector visits(places());
    std::array at{home[0], home[1]};
    visits[at[1] * side + at[0]] = 1;
    for (const u64 axis : {first_axis, 1 - first_axis}) {
      const std::vector<u64> draws = coins.uniform(2 + axis, averaged, side);
      const u64 work = (std::reduce(draws.begin(), draws.end()) + averaged / 2) / averaged;
      while (at[axis] != work) {
        at[axis] = at[axis] < work ? at[axis] + 1 : at[axis] - 1;
        visits[at[1] * side + at[0]] = 1;
      }
    }
    return visits;
  }

  u64 travellers;
  u64 side;
};

/// The function class. A repeat is a day, with fresh trips.
struct Traffic : City {
  using Function = Vector;
  using Message = Vector;  ///< the travellers' trips, end to end

  Function function(const Run&, u64) const { return Vector(travellers, 1); }
  Message message(const Run& run, u64 day) const {
    Vector trips;
    for (u64 i = 0; i < travellers; ++i)
      std::ranges::copy(trip(run.coins("trips", day).derive("trip", i)), std::back_inserter(trips));
    return trips;
  }
  void check(Run& run, const Vector& counts, const Function&, const Message& trips) const {
    Vector clear(places());
    for (u64 k = 0; k < trips.size(); ++k) clear[k % places()] += trips[k];
    run.check(concat(std::ranges::max(counts)), concat(std::ranges::max(clear)));
    for (u64 place = 0; place < places(); ++place) run.check(concat(counts.at(place)), concat(clear[place]));
    if (run.has_series("heatmap")) return;
    for (u64 place = 0; place < places(); ++place)
      run.add_row("heatmap", {{"column", static_cast<i64>(place % side)},
                              {"row", static_cast<i64>(place / side)},
                              {"travellers", counts[place]}});
  }
};

/// dmcfe for a client who has an entry for each place.
class DmcfeOverPlaces : public Dmcfe {
 public:
  using Ciphertext = std::vector<Dmcfe::Ciphertext>;

  DmcfeOverPlaces(Curve curve, const City& city) : Dmcfe(curve, {city.travellers, 1}), places_(city.places()) {}

  /// It names the day too, since a second trip under the same labels would show how the two differ.
  static std::string place_label(std::string_view day, u64 place) { return concat(day, ", place ", place); }

  Ciphertext encrypt(const ClientKey& key, View trip, std::string_view day) const {
    return encrypt_each(key, trip, labels_on(day));
  }
  Vector decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts,
                 std::string_view day) const {
    return decrypt_each(y, shares, cts, labels_on(day));
  }

  std::string label() const { return concat(Dmcfe::label(), " at ", places_, " places"); }
  using Dmcfe::visit;
  void visit(Archive& archive, Ciphertext& cts) const {
    cts.resize(places_);
    visit_each(archive, cts);
  }

 private:
  std::vector<std::string> labels_on(std::string_view day) const {
    std::vector<std::string> labels;
    for (u64 place = 0; place < places_; ++place) labels.push_back(place_label(day, place));
    return labels;
  }

  u64 places_;
};

class Travellers : public Clients<DmcfeOverPlaces> {
 public:
  Travellers(Run& run, Curve curve, const City& city)
      : Clients(run, city.travellers, curve, city), point_(run), city_(city) {}

  /// The server tries to learn more than the counts, about one traveller at one place.
  void after_decrypt(const auto&, const FunctionKey& key, const Ciphertext& all) const {
    const u64 victim = point_.repeat_number() % city_.travellers;
    const u64 place = point_.repeat_number() % city_.places();
    const Attempt honest{Vector(city_.travellers, 1), key.each, at(all, place),
                         DmcfeOverPlaces::place_label(round_label(), place)};
    std::vector attempts(5, honest);
    attempts[0].shares[victim].d.assign(2, group2.zero());  // without the traveller's consent
    attempts[1].cts[victim].c = group1.zero();              // the others' count, to subtract
    attempts[2].y.assign(city_.travellers, 0);              // the traveller's entry alone
    attempts[2].y[victim] = 1;
    attempts[3].cts[victim] = all.each[victim][(place + 1) % city_.places()];  // the difference of two places
    attempts[4].label = DmcfeOverPlaces::place_label("another day", place);

    point_.check(outcome_of(honest), "a count");
    for (const Attempt& attempt : attempts) point_.check(outcome_of(attempt), "nothing");
    point_.record_measurement("refused", u64{attempts.size()});
  }

 private:
  struct Attempt {
    Vector y;
    std::vector<Dmcfe::KeyShare> shares;
    std::vector<Dmcfe::Ciphertext> cts;
    std::string label;
  };

  static std::vector<Dmcfe::Ciphertext> at(const Ciphertext& all, u64 place) {
    std::vector<Dmcfe::Ciphertext> cts;
    for (const auto& own : all.each) cts.push_back(own[place]);
    return cts;
  }

  const char* outcome_of(const Attempt& attempt) const try {
    scheme().Dmcfe::decrypt(attempt.y, attempt.shares, attempt.cts, attempt.label);
    return "a count";
  } catch (const DecryptionFailed&) {
    return "nothing";
  }

  Run& point_;
  City city_;
};

Estimate heatmap_estimate(const Params& params) {
  const City city(params);
  validate_ranks(params, city.travellers);
  const auto travellers = static_cast<double>(city.travellers);
  const auto places = static_cast<double>(city.places());
  const auto ranks = static_cast<double>(params.integer("ranks"));
  const double own =
      travellers * (0.7 * travellers * seconds::in_g1 + 25 * seconds::in_g2 + 5 * places * seconds::in_g1);
  const double on_each_rank = places * (1.3 * travellers * seconds::in_g1 + 7 * seconds::pairing);
  return estimate_of(params, curve_factor(params) * (own + ranks * on_each_rank),
                     3 * CurveBytes(params).g1 * travellers * places * ranks);
}

void measure_heatmap(Run& run) {
  run.require_measurement();
  const City city(run.params());
  run.derived("places", city.places());
  run.security(pairing_label(
      run.params(), {KeyModel::secret_key, Notion::adaptive, "SXDH",
                     "with random oracles; corrupt travellers are fixed beforehand, and each other encrypts exactly "
                     "once a day; the key holder learns each place's exact count"}));
  measure_with_tables(run, Traffic{city}, [&](const Prg&) { return Travellers(run, curve_of(run.params()), city); });
}

const Registration heatmap({
    .name = "heatmap",
    .summary = "A traffic heatmap from made-up trips, which their travellers encrypt under dmcfe; the output is the "
               "busiest place's count. A client is one traveller",
    .security_note = "The key holder learns each place's exact count, which on a quiet map can show a single trip.",
    .parameters = {integer("travellers", 20, 2, 4096, "each of whom makes one trip a day; a repeat is a day"),
                   integer("side", 8, 2, 64, "of the square city, in places"), curve_parameter(), tables_parameter()},
    .metrics = metrics_of<Travellers>() + client_metrics() +
               std::vector<Metric>{{"refused", "count", "the attempts in a repeat to learn more than the counts"}},
    .uses_threads = true,
    .uses_ranks = true,
    .estimate = heatmap_estimate,
    .run = measure_heatmap,
});

}  // namespace
}  // namespace cryptosweep::fentec
