#include "kernels/pairing/hash_batches.hpp"

#include "kernels/lanes/roots.hpp"
#include "kernels/pairing/by_vectors.hpp"
#include "kernels/pairing/hash.hpp"
#include "kernels/pairing/sswu.hpp"
#include "kernels/pairing/subgroup_formulas.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

template <class Point>
std::vector<Point> draw_each_on_curve(std::string_view tag, std::span<const std::string> messages) {
  std::vector<Point> points(messages.size());
  const lanes::Field* const field = lane_field_for(points.size());
  const auto in_lanes = [&](u64 first, u64 size) {
    PerLane<Candidate<Point>> candidates;
    lanes::Mask is_negated = 0;
    for (u64 lane = 0; lane < size; ++lane) {
      candidates[lane] = draw_candidate<Point>(tag, messages[first + lane]);
      is_negated |= static_cast<lanes::Mask>(candidates[lane].is_negated) << lane;
    }
    const auto drawn = std::span<const Candidate<Point>>(candidates).first(size);
    const auto y = square_root(load(*field, addresses(drawn, &Candidate<Point>::square)));
    store(select(is_negated, -y, y), addresses(std::span(points).subspan(first, size), &Point::y));
    for (u64 lane = 0; lane < size; ++lane) {
      points[first + lane].x = drawn[lane].x;
      points[first + lane].z = 1;
    }
    return field->all_lanes();
  };
  by_vectors(field, points.size(), in_lanes,
             [&](u64 i) { points[i] = point_of(draw_candidate<Point>(tag, messages[i])); });
  return points;
}

}  // namespace

template <class Point>
void clear_cofactors(std::span<Point> points) {
  constexpr bool is_g1 = std::is_same_v<Point, mcl::G1>;
  if (is_g1 && !curve_constants().is_bls) return;
  const lanes::Field* const field = lane_field_for(points.size());
  const auto in_lanes = [&](u64 first, u64 size) {
    JacobianLanes<Point> p = load_points<Point>(*field, points.subspan(first, size));
    if constexpr (is_g1)
      p = subgroup_formulas::into_bls_g1(p);
    else
      p = subgroup_formulas::into_g2(p);
    PerLane<Point> cleared;
    store_points<Point>(p, std::span(cleared).first(size));
    const lanes::Mask settled = ~zeros(p.z);
    for (u64 lane = 0; lane < size; ++lane)
      if ((settled >> lane & 1) != 0) points[first + lane] = cleared[lane];
    return settled;
  };
  by_vectors(field, points.size(), in_lanes, [&](u64 i) { points[i] = without_cofactor(points[i]); });
}

template <class Point>
std::vector<Point> hash_each_to_curve(std::string_view tag, std::span<const std::string> messages) {
  if constexpr (build_width == Width::narrow)
    if (is_on_bls_curve()) {
      std::vector<std::array<typename Point::Fp, 2>> us(messages.size());
      parallel_for(us.size(), [&](u64 i) { us[i] = hash_to_field<typename Point::Fp>(tag, messages[i]); });
      return map_each_to_curve<Point>(us);
    }
  return draw_each_on_curve<Point>(tag, messages);
}

template <class Point>
std::vector<Point> hash_each(std::string_view tag, std::span<const std::string> messages) {
  std::vector<Point> points = hash_each_to_curve<Point>(tag, messages);
  clear_cofactors<Point>(points);
  return points;
}

template <class Point>
std::vector<Point> draw_each(std::string_view tag, std::span<const std::string> messages) {
  std::vector<Point> points = draw_each_on_curve<Point>(tag, messages);
  clear_cofactors<Point>(points);
  return points;
}

template std::vector<mcl::G1> hash_each(std::string_view, std::span<const std::string>);
template std::vector<mcl::G2> hash_each(std::string_view, std::span<const std::string>);
template std::vector<mcl::G1> draw_each(std::string_view, std::span<const std::string>);
template std::vector<mcl::G2> draw_each(std::string_view, std::span<const std::string>);
template std::vector<mcl::G1> hash_each_to_curve(std::string_view, std::span<const std::string>);
template std::vector<mcl::G2> hash_each_to_curve(std::string_view, std::span<const std::string>);
template void clear_cofactors(std::span<mcl::G1>);
template void clear_cofactors(std::span<mcl::G2>);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
