#include "drivers/fentec/experiments/client_files.hpp"
#include "drivers/fentec/experiments/measure.hpp"
#include "drivers/fentec/schemes/fh_multi_ipe.hpp"
#include "drivers/fentec/schemes/fhipe.hpp"
#include "drivers/fentec/schemes/pk_fhipe.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace harness;

std::vector<Parameter> parameters_up_to(i64 length) {
  return InnerProducts::parameters(length) + std::vector{curve_parameter(), tables_parameter()};
}

/// A point of the ciphertext and one of the key, each made and read back, and their pairing.
constexpr double coordinate_seconds = 2 * seconds::in_g1 + 2 * seconds::in_g2 + seconds::pairing;

/// By how much the point's curve scales the seconds of a product of scalars.
double scalar_factor(const Params& params) { return std::pow(CurveBytes(params).scalar / 32, 2); }

/// The estimate for that many coordinates, scalars in the master key, and seconds of other work in a repeat.
Estimate estimate_for(const Params& params, u64 coordinates, double scalars, double other_seconds,
                      LogarithmTable built) {
  const auto points = static_cast<double>(coordinates);
  const CurveBytes bytes(params);
  const double own_seconds =
      curve_factor(params) * coordinate_seconds * points + scalar_factor(params) * 1.3e-7 * scalars;
  Estimate cost =
      estimate_of(params, own_seconds + other_seconds, 4 * bytes.scalar * scalars + 10.4 * bytes.g1 * points);
  cost.memory += lines_memory(params, coordinates);
  cost.disk = bytes.scalar * scalars;
  require_storable(cost.disk, "the master key");
  return with_logarithm(cost, params, search_of(InnerProducts(params)), curve_factor(params) * seconds::target_step,
                        built);
}

std::string k_lin_name(u64 k) { return k == 1 ? "SXDH" : concat(k, "-Lin"); }

const Registration fhipe({
    .name = "fhipe",
    .summary = "Secret-key inner products that hide the function too",
    .security_note = "Secure in the generic group model. Whoever can encrypt can learn a key's function.",
    .parameters = parameters_up_to(10'000),
    .metrics = metrics_of<Fhipe>(),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const u64 length = params.integer("length");
          return estimate_for(params, length + 3, std::pow(length + 2, 2), 0, LogarithmTable::never);
        },
    .run =
        [](Run& run) {
          const InnerProducts point(run.params());
          const Curve curve = curve_of(run.params());
          run.security(pairing_label(run.params(), {.keys = KeyModel::secret_key,
                                                    .notion = Notion::adaptive,
                                                    .assumption = "generic group",
                                                    .caveat = "whoever can encrypt can learn a key's function",
                                                    .hides_function = true}));
          measure_with_tables(run, point, [&](const Prg&) { return Fhipe(curve, point.shape); });
        },
});

/// The authority has the whole master key and makes the function keys. Each client has its own part, and encrypts.
[[noreturn]] void play_clients(Party& party, const InnerProducts& point, const FhMultiIpe& scheme, u64 clients) {
  using Folder = Party::Folder;
  const std::string label = scheme.label();
  const auto setup = [&] {
    point.vet_setup(party);
    const auto keys = scheme.setup(party.coins("setup"));
    party.write(Folder::published, "master_public_key", [&](Storage& out) { store_object(scheme, keys.mpk, out); });
    party.write(Folder::secret, "master_secret_key", [&](Storage& out) { store_object(scheme, keys.msk, out); });
    for (u64 i = 0; i < clients; ++i) {
      Archive own;
      Scalars columns = keys.msk.B_hat[i];
      own.items(scalar_codec, columns, columns.size());
      party.write(Folder::secret, client_file(i),
                  [&](Storage& out) { own.store(SecretKeyKind::kind, concat(label, ", client ", i), out); });
    }
  };
  const auto msk = [&] {
    return load_object<FhMultiIpe::SecretKey>(scheme, *party.open(Folder::secret, "master_secret_key"));
  };
  const auto keygen = [&] {
    const auto key = scheme.keygen(msk(), point.function_from(party), party.coins("keygen"));
    party.give([&](Storage& out) { store_object(scheme, key, out); });
  };
  const auto columns_of = [&](u64 client) {
    const std::vector<u8> bytes = Archive::load(SecretKeyKind::kind, concat(label, ", client ", client),
                                                *party.open(Folder::secret, client_file(client)));
    Scalars columns;
    Archive(bytes).items(scalar_codec, columns, bytes.size() / scalar_codec.bytes());
    return columns;
  };
  const auto encrypt = [&] {
    const Params inputs = party.inputs({"x"}, {"client"});
    const ActingClients acting(inputs, clients);
    const Domain own = point.shape.x.share_of(clients);
    const Vector x = checked_vector(inputs, "x", own, acting.count);
    const Rows<Fr> kept = party.is_kept() ? msk().B_hat : Rows<Fr>();
    Archive cts;
    for (u64 i = 0, client = acting.first; i < acting.count; ++i, ++client) {
      std::vector<G1> c = scheme.encrypt_own(party.is_kept() ? kept[client] : columns_of(client),
                                             View(x).subspan(i * own.length, own.length), party.coins("encrypt", i));
      cts.items(group1, c, c.size());
    }
    party.give([&](Storage& out) { cts.store(CiphertextKind::kind, label, out); }, acting.with_client({}));
  };
  const auto decrypt = [&] {
    const auto mpk = load_object<FhMultiIpe::PublicKey>(scheme, *party.open(Folder::published, "master_public_key"));
    const auto key = load_object<FhMultiIpe::FunctionKey>(scheme, *party.one(Party::Role::key).bytes);
    const std::vector<u8> cts = of_all_clients(party, Party::Role::ciphertext, clients, label);
    point.tell(party, scheme.decrypt(mpk, key, unarchived<FhMultiIpe::Ciphertext>(scheme, cts)));
  };
  party.play({.setup = setup, .keygen = keygen, .encrypt = encrypt, .decrypt = decrypt});
}

const Registration multi_input({
    .name = "fh-multi-ipe",
    .summary = "Inner products over many clients that hide the function too; times are for all clients together",
    .security_note = "Secure under k-Lin. There are no labels, so any ciphertexts of different clients combine.",
    .function_class = "multi-input-inner-product",
    .parameters = parameters_up_to(100'000) +
                  std::vector{clients_parameter(), integer("k", 2, 1, 8, "of the k-Lin assumption; 1 is SXDH")},
    .metrics = metrics_of<FhMultiIpe>(),
    .uses_threads = true,
    .estimate =
        [](const Params& params) {
          const u64 clients = clients_of(params);
          const u64 dimension = 2 * params.integer("length") / clients + 2 * params.integer("k") + 1;
          const double scalars = static_cast<double>(clients * dimension * dimension);
          const double basis_seconds = scalar_factor(params) * 2.5e-8 * scalars * static_cast<double>(dimension);
          return estimate_for(params, clients * dimension, scalars, basis_seconds, LogarithmTable::each_repeat);
        },
    .run =
        [](Run& run) {
          const Params& params = run.params();
          const InnerProducts point(params);
          run.derived("clients", clients_of(params));
          run.security(pairing_label(params, {.keys = KeyModel::secret_key,
                                              .notion = Notion::adaptive,
                                              .assumption = k_lin_name(params.integer("k")),
                                              .caveat = "no labels, so ciphertexts of different rounds combine",
                                              .hides_function = true}));
          const auto make = [&](const Prg&) {
            return FhMultiIpe(curve_of(params), point.shape, clients_of(params), params.integer("k"));
          };
          if (Party* party = run.party()) play_clients(*party, point, make(run.coins("paramgen")), clients_of(params));
          measure_with_tables(run, point, make);
        },
});

/// A given x must lie in M's span, so M is then the identity.
u64 rank_of(const Params& params) {
  const u64 length = params.integer("length");
  if (params.has("x")) params.require_default("rank", "when x is given");
  const u64 rank = params.integer_or("rank", params.has("x") ? length : ceil_div(length, 2));
  require(rank <= length, "rank=", rank, " is more than length=", length);
  return rank;
}

Estimate estimate_public_key(const Params& params) {
  const u64 length = params.integer("length");
  const double entries = key_table_entries(params, length + 4);
  const double for_public_key =
      2 * seconds::in_g1 * static_cast<double>(length + 2 * rank_of(params)) + seconds::table_entry * entries;
  Estimate cost = estimate_for(params, length + 4, 4 * static_cast<double>(length),
                               curve_factor(params) * for_public_key, LogarithmTable::once);
  cost.memory += 1.1 * CurveBytes(params).g1 * entries;
  return cost;
}

/// Inner products with the messages M t, each of which is given as its t.
struct InSpan : InnerProducts {
  Message message(const Run& run, u64 number) const {
    Vector t = InnerProducts::message(run, number);
    t.resize(m.columns);
    return t;
  }
  void check(Run& run, i128 result, View y, View t) const { InnerProducts::check(run, result, y, m.times(t)); }
  /// M starts with the identity, so an x in its span starts with its t.
  Message message_from(Party& party) const {
    const Vector whole = InnerProducts::message_from(party);
    Vector t(whole.begin(), whole.begin() + static_cast<i64>(m.columns));
    const Vector spanned = m.times(t);
    for (const auto& [row, column, value] : m.entries)
      require(spanned[row] == whole[row], "x is not in the span of this setup's M: entry ", row + 1, " must be ",
              value < 0 ? "the negative of" : "equal to", " entry ", column + 1);
    return t;
  }

  const SparseMatrix& m;
};

void measure_public_key(Run& run) {
  const InnerProducts point(run.params());
  const u64 length = point.shape.length();
  // The identity, and below it rows that each repeat one coordinate or its negative.
  SparseMatrix m{length, rank_of(run.params()), {}};
  // A party is given its x, so M has full rank unless setup asked for less.
  if (run.party() != nullptr && !run.party()->is_kept()) m.columns = run.params().integer_or("rank", length);
  const std::vector<u64> draws = published(run, run.coins("span"), "span").uniform(0, length, 2 * m.columns);
  for (u64 row = 0; row < length; ++row)
    m.entries.push_back({row, row < m.columns ? row : draws[row] / 2, row < m.columns || draws[row] % 2 == 0 ? 1 : -1});
  const Curve curve = curve_of(run.params());
  run.derived("rank", m.columns);
  const char* leakage = m.columns == length ? "at full rank a key hides nothing of its function"
                                            : "a key hides its function but for M^T y";
  run.security(pairing_label(run.params(), {KeyModel::public_key, Notion::selective, "SXDH",
                                            concat("the proof is semi-adaptive; ", leakage)}));
  measure_with_tables(run, InSpan{point, m}, [&](const Prg&) { return PkFhipe(curve, point.shape, m); });
}

const Registration public_key({
    .name = "pk-fhipe",
    .summary = "Public-key inner products, for messages in the span of a matrix M, that hide the rest of the function",
    .security_note = "Semi-adaptively secure under SXDH. A key shows M^T y, which is all of y when M has full rank.",
    .function_class = "subspace-inner-product",
    .parameters = parameters_up_to(100'000) +
                  std::vector{integer("rank", {}, 1, 100'000,
                                      "M's columns; else half the length, or all of it when x is given")},
    .metrics = metrics_of<PkFhipe>(),
    .uses_threads = true,
    .estimate = estimate_public_key,
    .run = measure_public_key,
});

}  // namespace
}  // namespace cryptosweep::fentec
