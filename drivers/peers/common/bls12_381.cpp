#include "drivers/peers/common/bls12_381.hpp"

#include <openssl/crypto.h>

namespace cryptosweep::peers {
namespace {

using namespace harness;
using namespace pairing;

template <class Element>
concept IsPoint = std::same_as<Element, G1> || std::same_as<Element, G2>;

/// mcl writes a number little-endian, with its lowest coefficient first.
template <class Element>
void append(Bytes& bytes, Element element) {
  if constexpr (IsPoint<Element>) {
    element.normalize();
    append(bytes, element.x);
    append(bytes, element.y);
  } else {
    std::array<u8, sizeof element> written;
    const u64 size = element.serialize(written.data(), written.size());
    bytes.insert(bytes.end(), std::reverse_iterator(written.begin() + size), written.rend());
  }
}

/// Takes an element off the end of the bytes, which have been reversed.
template <class Element>
Element take_last(Bytes& reversed) {
  Element element;
  if constexpr (IsPoint<Element>) {
    const auto x = take_last<typename Element::Fp>(reversed);
    element.set(x, take_last<typename Element::Fp>(reversed), false);
  } else {
    const u64 size = sizeof element;  // on this curve, the words of a number are as long as its bytes
    require<std::logic_error>(
        reversed.size() >= size && element.deserialize(&reversed[reversed.size() - size], size) == size,
        "an exchanged number is cut off or too large");
    reversed.resize(reversed.size() - size);
  }
  return element;
}

Bytes bytes_of_text(std::string_view text) { return {text.begin(), text.end()}; }

/// One of RFC 9380's suites, with the x of its test vector for the message abc.
template <class Point>
struct Suite {
  const char* metric;
  std::string_view tag;
  const char* x_of_abc;
  void (*mcl_hash)(Point& point, const void* message, size_t message_size, const char* tag, size_t tag_size);
};

const Suite<G1> g1_suite{
    "hash_to_g1", "QUUX-V01-CS02-with-BLS12381G1_XMD:SHA-256_SSWU_RO_",
    "03567bc5ef9c690c2ab2ecdf6a96ef1c139cc0b2f284dca0a9a7943388a49a3aee664ba5379a7655d3c68900be2f6903",
    mcl::hashAndMapToG1};
const Suite<G2> g2_suite{
    "hash_to_g2", "QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_",
    "139cddbccdc5e91b9623efd38c49f81a6f83f175e80b06fc374de9eb4b41dfe4ca3a230ed250fbe3a2acf73a41177fd8"
    "02c2d18e033b960562aae3cab37a27ce00d80ccd5ba4b7fe0e7a210245129dbec7780ccc7954725f4168aff2787776e6",
    mcl::hashAndMapToG2};

/// A point of the curve whose cofactor was never cleared.
template <class Point>
Point outside_its_group() {
  const Candidate<Point> drawn = draw_candidate<Point>("outside", "");
  typename Point::Fp y;
  require<std::logic_error>(Point::Fp::squareRoot(y, drawn.square), "a drawn point is not on its curve");
  Point point;
  point.set(drawn.x, y, false);
  return point;
}

/// A Miller value to the power (p^6 - 1)(p^2 + 1), which only a whole test tells from an element of GT.
GT only_cyclotomic(const GT& miller_value) {
  const GT unitary = target.negated(miller_value) / miller_value;
  GT conjugate;
  GT::Frobenius2(conjugate, unitary);
  return conjugate * unitary;
}

/// One repeat. Each input is a known multiple of a generator, so its result comes by another route: from scalars.
class Repeat {
 public:
  Repeat(Run& run, const Implementation& implementation, const Generators& curve, u64 number)
      : run_(run), implementation_(implementation), curve_(curve), coins_(run.coins("inputs", number)) {}

  template <class Base>
  void multiples(const char* metric, const Base& generator) {
    Scalars logarithms = draw(batch());
    const Scalars k = draw(1);
    const Bytes points = exchanged(generator.times_each(logarithms));
    for (Fr& each : logarithms) each *= k[0];
    time(metric, {points, exchanged(k)}, exchanged(generator.times_each(logarithms)), batch());
  }

  void sum() {
    const Scalars logarithms = draw(run_.params().integer("terms"));
    const Scalars ks = draw(logarithms.size());
    time("g1_sum", {exchanged(curve_.g1.times_each(logarithms)), exchanged(ks)},
         exchanged<G1>({curve_.g1.times(inner_product(logarithms, ks))}));
  }

  template <class Point>
  void hashes(const Suite<Point>& suite) {
    std::string lines;
    std::vector<Point> points;
    for (u64 i = 0; i < batch(); ++i) {
      const std::string message = i == 0 ? "abc" : concat("attribute ", random_.next());
      lines += (i == 0 ? "" : "\n") + message;
      suite.mcl_hash(points.emplace_back(), message.data(), message.size(), suite.tag.data(), suite.tag.size());
    }
    Bytes expected = exchanged(points);
    u64 size = 0;
    OPENSSL_hexstr2buf_ex(expected.data(), expected.size(), &size, suite.x_of_abc, '\0');
    require<std::logic_error>(size > 0, "a test vector is not hex");
    time(suite.metric, {bytes_of_text(suite.tag), bytes_of_text(lines)}, expected, batch());
  }

  template <class Base, class Element>
  void decoding(const std::string& metric, const Base& generator, const Element& outsider) {
    std::vector<Element> elements = generator.times_each(draw(batch()));
    time(metric, {exchanged(elements)}, exchanged(elements), batch());
    elements[random_.next() % batch()] = outsider;
    const bool is_refused = untimed_result(implementation_(metric, {exchanged(elements)})).empty();
    run_.check(is_refused ? "refused" : concat("that ", metric, " takes an element outside its group"), "refused");
  }

  void final_exponentiations() {
    const Scalars logarithms = draw(batch());
    std::vector<GT> values;
    for (const G1& p : curve_.g1.times_each(logarithms)) values.push_back(miller_sum({&p, 1}, {&curve_.g2.value(), 1}));
    time("final_exponentiation", {exchanged(values)}, exchanged(curve_.gt.times_each(logarithms)), batch());
  }

  void product(const char* metric, u64 pairings) {
    const Scalars a = draw(pairings);
    const Scalars b = draw(pairings);
    time(metric, {exchanged(curve_.g1.times_each(a)), exchanged(curve_.g2.times_each(b))},
         exchanged<GT>({curve_.gt.times(inner_product(a, b))}));
  }

 private:
  u64 batch() const { return run_.params().integer("batch"); }
  Scalars draw(u64 count) { return random_scalars(random_, count); }
  void time(const std::string& metric, const std::vector<Bytes>& inputs, const Bytes& expected, u64 elements = 1) {
    check_result(run_, metric, timed_result(run_, metric, implementation_(metric, inputs), elements), expected);
  }

  Run& run_;
  const Implementation& implementation_;
  const Generators& curve_;
  Prg coins_;
  WordStream random_{coins_, 0};
};

void measure(Run& run, const Implementation& implementation) {
  Generators curve(Curve::bls_381);
  curve.prepare();
  curve.gt.prepare(Fr::getBitSize(), groups::key_table);
  const GT cyclotomic = only_cyclotomic(miller_sum({&curve.g1.value(), 1}, {&curve.g2.value(), 1}));
  run.repeat([&](u64 number) {
    Repeat repeat(run, implementation, curve, number);
    repeat.multiples("g1_multiple", curve.g1);
    repeat.multiples("g2_multiple", curve.g2);
    repeat.sum();
    repeat.hashes(g1_suite);
    repeat.hashes(g2_suite);
    repeat.decoding("g1_decode", curve.g1, outside_its_group<G1>());
    repeat.decoding("g2_decode", curve.g2, outside_its_group<G2>());
    repeat.decoding("gt_decode", curve.gt, cyclotomic);
    repeat.final_exponentiations();
    repeat.product("pairing", 1);
    repeat.product("pairing_product", run.params().integer("pairings"));
    repeat.product("pairing_product_fixed", run.params().integer("pairings"));
  });
}

Estimate estimate(const Params& params) {
  const auto of = [&](const char* name) { return static_cast<double>(params.integer(name)); };
  const double each_repeat = 0.02 + 4e-3 * of("batch") + 1e-4 * of("terms") + 8e-4 * of("pairings");
  return {0.2 + of("repeats") * each_repeat, 5e7 + 1e4 * of("batch") + 2e3 * of("terms") + 1e5 * of("pairings")};
}

}  // namespace

template <class Element>
Bytes exchanged(const std::vector<Element>& elements) {
  Bytes bytes;
  for (const Element& element : elements) append(bytes, element);
  return bytes;
}

template <class Element>
std::vector<Element> from_exchanged(const Bytes& bytes) {
  Bytes reversed(bytes.rbegin(), bytes.rend());
  std::vector<Element> elements;
  while (!reversed.empty()) elements.push_back(take_last<Element>(reversed));
  return elements;
}

template Bytes exchanged(const std::vector<G1>&);
template Bytes exchanged(const std::vector<G2>&);
template Bytes exchanged(const std::vector<GT>&);
template std::vector<Fr> from_exchanged(const Bytes&);
template std::vector<G1> from_exchanged(const Bytes&);
template std::vector<G2> from_exchanged(const Bytes&);
template std::vector<GT> from_exchanged(const Bytes&);

Experiment bls12_381_experiment(std::string name, const std::string& library, Implementation implementation) {
  return {.name = std::move(name),
          .summary = "The primitives of BLS12-381 in " + library,
          .is_scheme = false,
          .parameters = {integer("batch", 64, 1, 10'000, "elements in one call, where a time is for an element"),
                         integer("terms", 128, 1, 1 << 20, "of the sum of multiples"),
                         integer("pairings", 50, 1, 10'000, "in a product")},
          .metrics = {{"g1_multiple", "s", "a point of G1 times a scalar that its batch shares"},
                      {"g2_multiple", "s", "the same in G2"},
                      {"g1_sum", "s", "a whole sum of multiples in G1"},
                      {"hash_to_g1", "s", "hashing a short message to G1, by RFC 9380"},
                      {"hash_to_g2", "s", "the same to G2"},
                      {"g1_decode", "s", "reading a compressed point of G1, with its subgroup check"},
                      {"g2_decode", "s", "the same in G2"},
                      {"gt_decode", "s", "reading an element of GT, with its subgroup check"},
                      {"final_exponentiation", "s", "of one Miller value"},
                      {"pairing", "s", "a lone pairing"},
                      {"pairing_product", "s", "a whole product of pairings"},
                      {"pairing_product_fixed", "s", "the same where the points of G2 are known in advance"}},
          .estimate = estimate,
          .run = [implementation = std::move(implementation)](Run& run) { measure(run, implementation); }};
}

}  // namespace cryptosweep::peers
