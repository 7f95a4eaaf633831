#pragma once

// Keys and ciphertexts have the named parts of their papers, while the kernels gain from long batches, which share a
// table, an inversion and a parallel loop. These functions convert between the two.
// A part is one entry, an optional entry, or a range of parts.

#include "kernels/groups/fixed_base.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep::fentec {

template <class T>
using Rows = std::vector<std::vector<T>>;

namespace detail {

template <class T, class Part>
void for_each_entry(Part& part, const auto& action) {
  if constexpr (std::same_as<std::remove_const_t<Part>, T>) {
    action(part);
  } else if constexpr (std::ranges::range<Part>) {
    for (auto& each : part) for_each_entry<T>(each, action);
  } else if (part.has_value()) {
    action(*part);
  }
}

template <class T>
u64 count_entries(const auto&... parts) {
  u64 count = 0;
  (for_each_entry<T>(parts, [&](const T&) { ++count; }), ...);
  return count;
}

template <class G>
typename G::Element blank_like(const typename G::Scalar&) {
  return {};
}
template <class G>
std::vector<typename G::Element> blank_like(const std::vector<typename G::Scalar>& scalars) {
  return std::vector<typename G::Element>(scalars.size());
}

}  // namespace detail

/// The entries of the parts, end to end.
template <class T>
std::vector<T> joined(const auto&... parts) {
  std::vector<T> batch;
  batch.reserve(detail::count_entries<T>(parts...));
  (detail::for_each_entry<T>(parts, [&](const T& entry) { batch.push_back(entry); }), ...);
  return batch;
}

/// The reverse of joined(), into parts that have their sizes already. Throws BadInput unless the batch just fills them.
template <class T>
void split(std::vector<T> batch, auto&... parts) {
  require(batch.size() == detail::count_entries<T>(parts...), "a key or ciphertext has another length");
  auto next = batch.begin();
  (detail::for_each_entry<T>(parts, [&](T& entry) { entry = std::move(*next++); }), ...);
}

/// Cuts a batch into rows of `width` entries.
template <class T>
Rows<T> rows_of(std::vector<T> batch, u64 width) {
  Rows<T> rows(batch.size() / width, std::vector<T>(width));
  split(std::move(batch), rows);
  return rows;
}

/// Lets `work` change the entries of the parts as one vector.
template <class T>
void change_together(const auto& work, auto&... parts) {
  std::vector<T> batch;
  batch.reserve(detail::count_entries<T>(parts...));
  (detail::for_each_entry<T>(parts, [&](T& entry) { batch.push_back(std::move(entry)); }), ...);
  work(batch);
  split(std::move(batch), parts...);
}

template <groups::Group G>
void normalize_together(const G& group, auto&... parts) {
  change_together<typename G::Element>([&](auto& elements) { group.normalize(elements); }, parts...);
}

template <groups::Group G>
void prepare_together(u64 bits, auto&... parts) {
  change_together<groups::FixedBase<G>>([&](auto& bases) { groups::prepare_each(bases, bits); }, parts...);
}

/// A tuple with the normalized multiple of `base` for each part that is a scalar, and a vector of them for each vector.
template <groups::Group G>
auto times_together(const groups::FixedBase<G>& base, const auto&... parts) {
  std::tuple multiples{detail::blank_like<G>(parts)...};
  std::apply([&](auto&... each) { split(base.times_each(joined<typename G::Scalar>(parts...)), each...); }, multiples);
  return multiples;
}

/// Visits each of `first` and then the `count` entries of `rest`. Reading checks them all in one parallel loop.
template <class Codec, class T>
void visit_together(Archive& archive, const Codec& codec, std::initializer_list<T*> first, std::vector<T>& rest,
                    u64 count) {
  if (!archive.is_reading()) {
    for (T* entry : first) archive.item(codec, *entry);
    return archive.items(codec, rest, count);
  }
  archive.items(codec, rest, first.size() + count);
  auto next = rest.begin();
  for (T* entry : first) *entry = std::move(*next++);
  rest.erase(rest.begin(), next);
}

/// Visits `count` rows of `width` entries in one parallel loop.
template <class Codec, class T>
void visit_rows(Archive& archive, const Codec& codec, Rows<T>& rows, u64 count, u64 width) {
  std::vector<T> batch = joined<T>(rows);
  archive.items(codec, batch, count * width);
  if (archive.is_reading()) rows = rows_of(std::move(batch), width);
}

}  // namespace cryptosweep::fentec
