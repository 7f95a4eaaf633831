#include <algorithm>
#include <charconv>

#include "kernels/core/errors.hpp"
#include "kernels/policy/policy.hpp"

namespace cryptosweep::policy {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool is_in_name(char c) {
  const bool is_beyond_ascii = static_cast<u8>(c) >= 0x80;
  return is_beyond_ascii || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
         std::string_view("_.:@-").find(c) != std::string_view::npos;
}

class Tokens {
 public:
  Tokens(std::string_view text, const char* subject) : text_(text), subject_(subject) { next(); }

  bool at_end() const { return token_.empty(); }
  bool at_name() const {
    return !at_end() && is_in_name(token_[0]) && !is("and") && !is("or") && !is("not") && !is("of");
  }

  std::string_view next() {
    const std::string_view passed = token_;
    start_ += token_.size();
    while (start_ < text_.size() && is_space(text_[start_])) ++start_;
    const std::string_view rest = text_.substr(start_);
    const u64 name_length = std::ranges::find_if_not(rest, is_in_name) - rest.begin();
    token_ = rest.substr(0, std::max(name_length, u64{1}));
    return passed;
  }

  bool take(std::string_view wanted) {
    if (!is(wanted)) return false;
    next();
    return true;
  }

  void expect(bool is_met, std::string_view wanted) const {
    if (is_met) return;
    const std::string found = at_end() ? "the end" : concat("'", token_.substr(0, 40), "'");
    throw BadInput(concat(subject_, ": expected ", wanted, " at character ", start_ + 1, ", and found ", found));
  }

  bool is(std::string_view wanted) const {
    return std::ranges::equal(token_, wanted, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; });
  }

 private:
  std::string_view text_;
  const char* subject_;
  u64 start_ = 0;
  std::string_view token_;
};

u64 place_of(std::string_view name, std::vector<std::string>& names) {
  const u64 place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.emplace_back(name);
  return place;
}

Formula threshold(u64 needed, std::vector<Formula> children) {
  if (children.size() == 1) return std::move(children[0]);
  return {.kind = Formula::Kind::threshold, .needed = needed, .children = std::move(children)};
}

class Parser {
 public:
  Parser(std::string_view text, bool is_formula)
      : is_formula_(is_formula), subject_(is_formula ? "formula" : "policy"), tokens_(text, subject_) {}

  Policy whole() {
    Formula formula = disjunction(0);
    tokens_.expect(tokens_.at_end(), "'and', 'or' or the end");
    return {std::move(formula), std::move(names_)};
  }

 private:
  bool take_in_formula(std::string_view wanted) { return is_formula_ && tokens_.take(wanted); }

  Formula disjunction(u64 depth) {
    std::vector<Formula> options;
    do options.push_back(parity(depth));
    while (tokens_.take("or") || take_in_formula("|"));
    return threshold(1, std::move(options));
  }

  Formula parity(u64 depth) {
    Formula sum{Formula::Kind::parity};
    do sum.children.push_back(conjunction(depth));
    while (take_in_formula("xor") || take_in_formula("^"));
    if (sum.children.size() == 1) return std::move(sum.children[0]);
    return sum;
  }

  Formula conjunction(u64 depth) {
    std::vector<Formula> conditions;
    do conditions.push_back(operand(depth));
    while (tokens_.take("and") || take_in_formula("&"));
    const u64 all = conditions.size();
    return threshold(all, std::move(conditions));
  }

  Formula operand(u64 depth) {
    require(depth <= most_nesting, subject_, ": it nests deeper than ", most_nesting);
    if (tokens_.take("not") || take_in_formula("!") || take_in_formula("~")) {
      Formula negation{Formula::Kind::negation};
      negation.children.push_back(operand(depth + 1));
      return negation;
    }
    if (tokens_.take("(")) {
      Formula inner = disjunction(depth + 1);
      tokens_.expect(tokens_.take(")"), "'and', 'or' or a closing bracket");
      return inner;
    }
    tokens_.expect(tokens_.at_name() && !(is_formula_ && tokens_.is("xor")),
                   is_formula_ ? "a variable" : "an attribute");
    const std::string_view name = tokens_.next();
    if (tokens_.take("of")) return gate(name, depth);
    require(++leaves_ <= most_leaves, subject_, ": it has more than ", most_leaves, " leaves");
    return {.kind = Formula::Kind::attribute, .attribute = place_of(name, names_)};
  }

  Formula gate(std::string_view number, u64 depth) {
    tokens_.expect(tokens_.take("("), "an opening bracket");
    std::vector<Formula> children;
    do children.push_back(disjunction(depth + 1));
    while (tokens_.take(","));
    tokens_.expect(tokens_.take(")"), "a comma or a closing bracket");
    u64 needed = 0;
    const bool is_number = std::from_chars(number.begin(), number.end(), needed).ptr == number.end();
    require(is_number && needed >= 1 && needed <= children.size(), subject_, ": '", number.substr(0, 40),
            " of' needs a number from 1 to ", children.size());
    return threshold(needed, std::move(children));
  }

  bool is_formula_;
  const char* subject_;
  Tokens tokens_;
  std::vector<std::string> names_;
  u64 leaves_ = 0;
};

}  // namespace

Policy parse(std::string_view text) { return Parser(text, false).whole(); }
Policy parse_formula(std::string_view text) { return Parser(text, true).whole(); }

std::vector<std::string> parse_names(std::string_view text) {
  std::vector<std::string> names;
  for (Tokens tokens(text, "have"); !tokens.at_end(); tokens.take(",")) {
    tokens.expect(tokens.at_name(), "an attribute");
    require(place_of(tokens.next(), names) < most_leaves, "have: there are more than ", most_leaves, " attributes");
  }
  return names;
}

}  // namespace cryptosweep::policy
