#pragma once

// A monotone policy as a linear secret-sharing scheme, with a row for each leaf and the target (1, 0, ..., 0).
// ANDs and ORs are Lewko and Waters's, and other thresholds Shamir's. The matrix is never formed.

#include <optional>

#include "drivers/fentec/schemes/narrow.hpp"
#include "kernels/pairing/scalars.hpp"
#include "kernels/policy/policy.hpp"

namespace cryptosweep::fentec {

class SpanProgram {
 public:
  struct Row {
    u64 attribute;  ///< among names()
    u64 use;        ///< how many earlier rows have that attribute
  };
  struct Weighted {
    u64 row;
    pairing::Fr weight;
  };

  /// Throws BadInput on a malformed policy, and on one with `not`.
  explicit SpanProgram(std::string_view policy);

  const std::vector<std::string>& names() const { return policy_.names; }
  const std::vector<Row>& rows() const { return rows_; }
  u64 columns() const { return columns_; }
  /// The multiplications by small integers in one call of times().
  u64 multiplications() const { return multiplications_; }
  /// The rows of the attribute that is named most often.
  u64 max_uses() const;

  /// The matrix times a column of scalars or points.
  template <class T>
  std::vector<T> times(std::span<const T> column) const {
    std::vector<T> shares;
    column = column.first(columns_);
    const T secret = column[0];
    column = column.subspan(1);
    deal(policy_.formula, secret, column, shares);
    return shares;
  }

  /// As few rows as the tree allows, of these attributes, and the weights that add them up to the target.
  std::optional<std::vector<Weighted>> reconstruction(std::span<const std::string> attributes) const;

 private:
  void list_rows(const policy::Formula& node, std::vector<u64>& uses);

  template <class T>
  static void deal(const policy::Formula& node, const T& value, std::span<const T>& unused, std::vector<T>& shares) {
    if (node.kind == policy::Formula::Kind::attribute) return shares.push_back(value);
    const std::span<const T> own = unused.first(node.needed - 1);
    unused = unused.subspan(own.size());
    for (u64 i = 0; i < node.children.size(); ++i) {
      T share = value;
      if (node.needed == node.children.size()) {  // a chain, whose links cancel
        if (i > 0) share = -own[i - 1];
        if (i < own.size()) share += own[i];
      } else if (!own.empty()) {
        T higher = own.back();
        for (u64 degree = own.size() - 1; degree-- > 0;) higher = higher * static_cast<i64>(i + 1) + own[degree];
        share += higher * static_cast<i64>(i + 1);
      }
      deal(node.children[i], share, unused, shares);
    }
  }

  policy::Policy policy_;
  std::vector<Row> rows_;
  u64 columns_ = 1;
  u64 multiplications_ = 0;
};

}  // namespace cryptosweep::fentec
