#include "drivers/fivegen/experiments/cost.hpp"
#include "drivers/fivegen/schemes/clt.hpp"

namespace cryptosweep::fivegen {
namespace {

using namespace harness;
using Bytes = std::vector<u8>;

constexpr u64 dot_terms = 4;

MapChoice chosen_map(const Params& params) {
  MapChoice map = map_of(params);
  map.n = params.integer_or("n", 0);
  if (map.kind != MapKind::clt) params.require_default("crt", "unless mmap=clt");
  if (map.kind == MapKind::dummy) params.require_default("n", "on the dummy map");
  return map;
}

Requirements requirements_of(const Params& params) {
  return {params.integer("kappa"), all_indices(params.integer("kappa")), 3};
}

/// One key's operations. Each result is raised to the top level, and compared there with its value in the clear.
class Round {
 public:
  Round(Run& run, SecretKey& key, u64 repeat)
      : run_(run),
        key_(key),
        ring_(key.plaintexts()),
        coins_(run.coins("encode", repeat)),
        public_key_(publish_key(run, key)) {}

  void measure() {
    const auto [row, encoded_row] = fresh(0, dot_terms);
    const auto [column, encoded_column] = fresh(1, dot_terms);
    for (u64 index = 2; index < run_.params().integer("kappa"); ++index) rest_.push_back(fresh(index, 1));
    const u64 bytes = key_.encoding_bytes();

    Bytes result;
    run_.time("dot_product", [&] { result = public_key_->product(encoded_row, encoded_column); });
    check(result, ring_.product({1, dot_terms, row}, {dot_terms, 1, column}).entries[0]);

    std::shared_ptr<const PreparedLevel> level;
    run_.time("prepare_level", [&] { level = key_.prepare({{0, 1}}); });
    const EncodeRequest item{row[0], level, draws_++};
    const Bytes by_tree = key_.encoding_of(item.value, {{0, 1}}, coins_, item.number);
    const Bytes right_answer = top_encoding(ring_.times(row[0], column[0]));
    if (run_.params().text("crt") == "flat")
      run_.time_once("precompute_flat", [&] { dynamic_cast<CltKey&>(key_).use_flat_crt(); });
    Bytes encoding(bytes);
    run_.time("encode", [&] { key_.encode({&item, 1}, coins_, encoding.data()); });
    require<WrongResult>(encoding == by_tree, "the same coins gave two encodings");

    const auto stored = run_.storage();
    Envelope{"5gen.enc", 1, bytes, {}}.write(*stored);
    stored->append(encoding);
    run_.measure("encoding", *stored);
    const Encodings read_back(stored->read(Envelope::read(*stored).header_bytes, bytes), bytes);
    run_.time("multiply", [&] { result = public_key_->product(read_back, Encodings(encoded_column).first(bytes)); });
    const Bytes top = raised(result);
    Bytes difference;
    run_.time("add", [&] { difference = public_key_->sum(top, -1, right_answer); });
    bool is_zero = false;
    run_.time("zero_test", [&] { is_zero = public_key_->is_zero(difference); });
    run_.check(verdict(is_zero), verdict(true));
    run_.check(verdict(public_key_->is_zero(top)), verdict(false));
  }

 private:
  using Values = std::pair<std::vector<Plaintext>, Bytes>;

  static std::string verdict(bool is_zero) { return is_zero ? "zero" : "not zero"; }

  Values fresh(u64 index, u64 count) {
    const auto level = key_.prepare({{index, 1}});
    Values values{{}, Bytes(count * key_.encoding_bytes())};
    std::vector<EncodeRequest> items;
    for (; items.size() < count; ++draws_)
      items.push_back({values.first.emplace_back(ring_.random(coins_.derive("value"), draws_)), level, draws_});
    key_.encode(items, coins_, values.second.data());
    return values;
  }

  Bytes raised(Bytes encoding) const {
    for (const Values& factor : rest_) encoding = public_key_->product(encoding, factor.second);
    return encoding;
  }
  Bytes top_encoding(Plaintext value) {
    for (const Values& factor : rest_) value = ring_.times(value, factor.first[0]);
    return key_.encoding_of(std::move(value), requirements_of(run_.params()).top, coins_, draws_++);
  }
  void check(const Bytes& encoding, const Plaintext& value) {
    run_.check(verdict(public_key_->is_zero(public_key_->sum(raised(encoding), -1, top_encoding(value)))),
               verdict(true));
  }

  Run& run_;
  SecretKey& key_;
  const PlaintextRing& ring_;
  Prg coins_;
  std::unique_ptr<PublicKey> public_key_;
  std::vector<Values> rest_;
  u64 draws_ = 0;
};

void measure_operations(Run& run) {
  const MapChoice map = chosen_map(run.params());
  const Requirements requirements = requirements_of(run.params());
  describe_map(run, map, requirements, MapUse::alone);
  run.repeat([&](u64 repeat) {
    const Prg coins = run.coins("setup", repeat);
    std::unique_ptr<SecretKey> key;
    run.time("setup", [&] {
      if (key) run.off_clock([&] { key.reset(); });
      key = setup(map, requirements, run.backend(), coins);
    });
    Round(run, *key, repeat).measure();
  });
}

Estimate estimate_operations(const Params& params) {
  const auto repeats = static_cast<double>(params.integer("repeats"));
  const auto kappa = static_cast<double>(params.integer("kappa"));
  return estimate_of(params, chosen_map(params), requirements_of(params),
                     {.indices = repeats * 3 * kappa,
                      .encodings = repeats * (kappa + 10),
                      .products = repeats * (4 * kappa + 12),
                      .widest = dot_terms,
                      .stored_at_once = 2,
                      .held = kappa + 8,
                      .flat_encodings = params.text("crt") == "flat" ? repeats : 0,
                      .is_streamed = false});
}

const Registration map_operations(on_maps({
    .name = "mmap",
    .summary = "The operations of a multilinear map",
    .security_note = security_note(MapUse::alone),
    .is_scheme = false,
    .parameters = map_parameters() +
                  std::vector{
                      integer("kappa", 2, 2, MapChoice::max_kappa, "the degree, and the number of indices"),
                      choice("crt", std::array<std::string_view, 2>{"tree", "flat"},
                             "how CLT's timed encoding joins its residues"),
                      integer("n", {}, 1, 1 << 20,
                              "CLT's moduli or GGHLite's dimension, in place of lambda's, to match another library")},
    .metrics = {{"setup", "s", "making the secret key and the zero tester"},
                {"prepare_level", "s", "what all encodings at one level share, for a level of one index"},
                {"encode", "s", "one encoding at a prepared level"},
                {"add", "s", "one sum"},
                {"multiply", "s", "one product"},
                {"dot_product", "s", "a sum of four products"},
                {"zero_test", "s", "of a zero"},
                {"precompute_flat", "s", "the flat CRT's cofactors, if they fit in 1 GiB"},
                {"encoding", "B", "its stored size"}},
    .estimate = estimate_operations,
    .run = measure_operations,
}));

}  // namespace
}  // namespace cryptosweep::fivegen
