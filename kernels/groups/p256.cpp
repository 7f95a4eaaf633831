// The group law of P-256, which is y^2 = x^3 - 3x + b, and its encoding.

#include "kernels/groups/p256.hpp"

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/lanes/curve_over.hpp"

namespace cryptosweep::groups {
namespace {

using p256::FourWords;
using p256::Number;
using p256::one;

Number doubled(const Number& a) { return a + a; }
Number tripled(const Number& a) { return a + a + a; }

Number y_squared_at(const Number& x) {
  static const Number b =
      Number::of({0x3bce3c3e27d2604b, 0x651d06b0cc53b0f6, 0xb3ebbd55769886bc, 0x5ac635d8aa3a93e7}).value();
  return (squared(x) - tripled(one)) * x + b;
}

/// Its x and y over the denominator of a point whose z is a.z times this factor.
std::pair<Number, Number> scaled(const P256::Element& a, const Number& factor) {
  if (factor == one) return {a.x, a.y};
  const Number square = squared(factor);
  return {a.x * square, a.y * (square * factor)};
}

const lanes::Field* p256_lane_field() { return lanes::Field::chosen(p256::prime, one.words); }

/// Raises each to (p + 1) / 4 = 2^254 - 2^222 + 2^190 + 2^94, which gives a root of a square. They take their steps in
/// turn, so that none waits for its last.
template <class F>
void raise_to_root(std::span<F> xs) {
  const std::vector<F> first(xs.begin(), xs.end());
  const auto square_each = [&](u64 times) {
    for (u64 step = 0; step < times; ++step)
      for (F& x : xs) square(x);
  };
  const auto multiply_each = [&](const std::vector<F>& factors) {
    for (u64 i = 0; i < xs.size(); ++i) xs[i] *= factors[i];
  };
  for (u64 ones = 1; ones < 32; ones *= 2) {
    const std::vector<F> before(xs.begin(), xs.end());
    square_each(ones);
    multiply_each(before);
  }
  for (const u64 gap : {32, 96}) {
    square_each(gap);
    multiply_each(first);
  }
  square_each(94);
}

void raise_to_root_in(const lanes::Field& field, std::span<Number> xs) {
  std::vector<lanes::PerLane<u64*>> places(ceil_div(xs.size(), field.lanes()));
  for (u64 i = 0; i < xs.size(); ++i) places[i / field.lanes()][i % field.lanes()] = xs[i].words.data();
  std::vector<lanes::Fp> vectors;
  vectors.reserve(places.size());
  for (const auto& each : places) {
    lanes::PerLane<const u64*> numbers;
    std::ranges::copy(each, numbers.begin());
    vectors.push_back(field.load(numbers, lanes::Form::outer));
  }
  raise_to_root<lanes::Fp>(vectors);
  for (u64 i = 0; i < vectors.size(); ++i) field.store(vectors[i], places[i], lanes::Form::outer);
}

/// The 32 bytes of a number from the highest down, and its words from the lowest up, are each other's reverse.
void reverse_number(const void* in, void* out) {
  std::reverse_copy(static_cast<const u8*>(in), static_cast<const u8*>(in) + sizeof(FourWords), static_cast<u8*>(out));
}

/// The field may be null.
void decode_points(const lanes::Field* field, const u8* in, std::span<P256::Element> points) {
  const u64 bytes = P256().bytes();
  std::vector<Number> ys(points.size());
  for (u64 i = 0; i < points.size(); ++i) {
    FourWords integer;
    reverse_number(in + i * bytes + 1, &integer);
    const std::optional<Number> x = Number::of(integer);
    const u8 tag = in[i * bytes];
    require<CorruptObject>(x && (tag == 2 || tag == 3 || (tag == 0 && x->is_zero())),
                           "a stored point is not in compressed form");
    ys[i] = tag == 0 ? Number() : y_squared_at(*x);
    points[i] = {*x, ys[i], tag == 0 ? Number() : one};
  }
  field != nullptr ? raise_to_root_in(*field, ys) : raise_to_root<Number>(ys);
  for (u64 i = 0; i < points.size(); ++i) {
    require<CorruptObject>(squared(ys[i]) == points[i].y, "a stored point is not on its curve");
    points[i].y = ys[i].integer()[0] % 2 == in[i * bytes] % 2U ? ys[i] : -ys[i];
  }
}

}  // namespace

bigint::Integer P256::order() const {
  return bigint::Integer("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551", 16);
}

P256::Element P256::generator() const {
  static const Element g{
      Number::of({0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247}).value(),
      Number::of({0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b}).value(), one};
  return g;
}

void P256::add(Element& out, const Element& a, const Element& b) const {
  if (a.z.is_zero() || b.z.is_zero()) {
    out = a.z.is_zero() ? b : a;
    return;
  }
  const auto [x, y] = scaled(a, b.z);
  const auto [other_x, other_y] = scaled(b, a.z);
  const Number run = other_x - x;
  const Number rise = other_y - y;
  if (run.is_zero() && rise.is_zero()) return twice(out, a);
  const Number run_squared = squared(run);
  const Number run_cubed = run * run_squared;
  const Number v = x * run_squared;
  out.z = (b.z == one ? a.z : a.z * b.z) * run;
  out.x = squared(rise) - run_cubed - doubled(v);
  out.y = rise * (v - out.x) - y * run_cubed;
}

void P256::twice(Element& out, const Element& a) const {
  const Number zz = squared(a.z);
  const Number slope = tripled((a.x - zz) * (a.x + zz));
  const Number twice_yy = doubled(squared(a.y));
  const Number s = doubled(a.x * twice_yy);
  out.z = doubled(a.y * a.z);
  out.x = squared(slope) - doubled(s);
  out.y = slope * (s - out.x) - doubled(squared(twice_yy));
}

bool P256::equal(const Element& a, const Element& b) const {
  if (a.z.is_zero() || b.z.is_zero()) return a.z == b.z;
  return scaled(a, b.z) == scaled(b, a.z);
}

void P256::normalize(std::span<Element> points) const {
  const auto is_normalized = [](const Element& a) { return a.z == one || a.z.is_zero(); };
  std::vector<Number> inverses;
  for (const Element& a : points)
    if (!is_normalized(a)) inverses.push_back(a.z);
  invert_each(inverses);
  for (auto inverse = inverses.begin(); Element& a : points)
    if (!is_normalized(a)) {
      const auto [x, y] = scaled(a, *inverse++);
      a = {x, y, one};
    }
}

Words P256::words_of(const Scalar& k) const {
  require(k >= 0, "a scalar is negative");
  return bigint::words_of(k);
}

const lanes::BatchCurve* P256::batch_curve() const {
  const auto define = [](const lanes::Field& field) {
    return lanes::CurveDefinition<lanes::Fp>{.field = &field, .number_words = p256::prime.size(), .a_is_minus_3 = true};
  };
  const lanes::Field* const field = p256_lane_field();
  return field != nullptr ? &lanes::curve_over<lanes::Fp>(*field, define) : nullptr;
}

void P256::encode(const Element& a, u8* out) const {
  std::fill_n(out, bytes(), 0);
  if (a.z.is_zero()) return;
  Element affine = a;
  normalize({&affine, 1});
  out[0] = static_cast<u8>(2 + affine.y.integer()[0] % 2);
  reverse_number(affine.x.integer().data(), out + 1);
}

P256::Element P256::decode(const u8* in) const {
  Element point;
  decode_each(in, {&point, 1});
  return point;
}

void P256::decode_each(const u8* in, std::span<Element> points) const {
  const lanes::BatchCurve* const curve = batch_curve();
  if (curve == nullptr || 2 * points.size() < curve->lanes())
    return parallel_for(points.size(), [&](u64 i) { decode_points(nullptr, in + i * bytes(), points.subspan(i, 1)); });
  constexpr u64 most_vectors = 8;
  const auto decode_chunk = [&](u64 first, u64 count) {
    decode_points(p256_lane_field(), in + first * bytes(), points.subspan(first, count));
  };
  curve->in_chunks(points.size(), decode_chunk, most_vectors);
}

Walk<P256>::Walk(const P256& group, const P256::Element& start, const P256::Element& step)
    : group_(group), at_(start), multiples_{step} {
  group_.normalize({&at_, 1});
  group_.normalize(multiples_);
}

void Walk<P256>::next(std::span<u64> fingerprints) {
  constexpr u64 longest_run = 64;  // which shares an inversion well, and has few multiples to find
  const u64 known = multiples_.size();
  multiples_.resize(std::clamp(fingerprints.size(), known, longest_run));
  for (u64 i = known; i < multiples_.size(); ++i) group_.add(multiples_[i], multiples_[i - 1], multiples_[0]);
  group_.normalize(std::span(multiples_).subspan(known));
  for (u64 first = 0; first < fingerprints.size(); first += longest_run)
    run(fingerprints.subspan(first, std::min(longest_run, fingerprints.size() - first)));
}

void Walk<P256>::run(std::span<u64> fingerprints) {
  const P256::Element start = at_;
  const auto has_chord = [&](const P256::Element& term) {
    return start.z == one && term.z == one && term.x != start.x;
  };
  std::vector<Number> over_runs(fingerprints.size());
  for (u64 i = 0; i < over_runs.size(); ++i) over_runs[i] = has_chord(multiples_[i]) ? multiples_[i].x - start.x : one;
  invert_each(over_runs);
  for (u64 i = 0; i < fingerprints.size(); ++i) {
    fingerprints[i] = group_.fingerprint(at_);
    const P256::Element& term = multiples_[i];
    if (has_chord(term)) {
      const Number slope = (term.y - start.y) * over_runs[i];
      at_.x = squared(slope) - start.x - term.x;
      at_.z = one;
      if (i + 1 == fingerprints.size()) at_.y = slope * (start.x - at_.x) - start.y;
    } else {
      group_.add(at_, start, term);
      group_.normalize({&at_, 1});
    }
  }
}

}  // namespace cryptosweep::groups
