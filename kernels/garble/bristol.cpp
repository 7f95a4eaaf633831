#include "kernels/garble/bristol.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "kernels/io/text_file.hpp"

namespace cryptosweep::garble {

/// The text as lines of words, passing over blank ones.
class BristolCircuit::Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text) {}

  bool advance() {
    words_.clear();
    while (words_.empty() && !rest_.empty()) {
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
      ++number_;
      for (u64 start = 0; (start = line.find_first_not_of(" \t\r")) != std::string_view::npos;) {
        line.remove_prefix(start);
        words_.push_back(line.substr(0, line.find_first_of(" \t\r")));
        line.remove_prefix(words_.back().size());
      }
    }
    return !words_.empty();
  }

  u64 size() const { return words_.size(); }
  std::string_view last() const { return words_.back(); }
  std::string shown(u64 index) const {
    std::string word(words_[index].substr(0, 24));
    std::ranges::replace_if(word, [](char c) { return c < ' ' || c > '~'; }, '?');
    return word;
  }

  u64 number(u64 index) const {
    u64 value = 0;
    const char* end = words_[index].data() + words_[index].size();
    const auto [stop, error] = std::from_chars(words_[index].data(), end, value);
    if (error != std::errc{} || stop != end) expect(false, "'", shown(index), "' is not a whole number below 2^64");
    return value;
  }

  /// A line that gives a count and then that many widths.
  std::vector<u64> widths(const char* of, u64 most) {
    expect(advance(), "the file ends inside its header, so it is truncated");
    expect(number(0) == size() - 1 && size() > 1, "expected the number of ", of, " and then the width of each");
    std::vector<u64> found;
    for (u64 i = 1, total = 0; i < size(); ++i) {
      found.push_back(number(i));
      expect(found.back() <= most - total, "the ", of, " have more than ", most, " bits");
      total += found.back();
    }
    return found;
  }

  template <class... Parts>
  void expect(bool holds, const Parts&... message) const {
    require(holds, "line ", std::max(number_, u64{1}), ": ", message...);
  }

 private:
  std::string_view rest_;
  std::vector<std::string_view> words_;
  u64 number_ = 0;
};

BristolCircuit::BristolCircuit(std::string_view text) {
  Lines lines(text);
  lines.expect(lines.advance() && lines.size() == 2, "expected the numbers of gates and wires");
  const u64 gates = lines.number(0);
  wires_ = lines.number(1);
  lines.expect(gates <= most_wires, "the header claims ", gates, " gates, and the limit is ", most_wires);
  lines.expect(wires_ <= most_wires, "the header claims ", wires_, " wires, and the limit is ", most_wires);
  input_widths_ = lines.widths("inputs", std::min(wires_, most_input_bits));
  output_widths_ = lines.widths("outputs", wires_);
  input_bits_ = std::reduce(input_widths_.begin(), input_widths_.end());
  output_bits_ = std::reduce(output_widths_.begin(), output_widths_.end());
  lines.expect(output_bits_ > 0, "the circuit has no output");

  std::vector<bool> assigned(wires_);
  std::fill_n(assigned.begin(), input_bits_, true);
  for (u64 done = 0; done < gates; ++done) {
    lines.expect(lines.advance(), "the file is truncated: it ends after ", done, " of its ", gates, " gates");
    read_gate(lines, assigned);
  }
  lines.expect(!lines.advance(), "there are more gates than the ", gates, " that the header gives");
  require(wires_ <= input_bits_ + text.size() + 65536, "the header claims ", wires_,
          " wires, far more than the gates use");
  for (u64 wire = wires_ - output_bits_; wire < wires_; ++wire)
    require(assigned[wire], "no gate sets output wire ", wire);

  Sha256 hash;
  hash.add(concat(wires_, " ", input_widths_[0], " ", input_bits_, " ", output_bits_, "\n"));
  fingerprint_ = hash.add({reinterpret_cast<const u8*>(steps_.data()), steps_.size() * sizeof(Step)}).finish();
}

void BristolCircuit::read_gate(Lines& lines, std::vector<bool>& assigned) {
  const char* incomplete = "the gate is truncated, or its counts do not match its wires";
  lines.expect(lines.size() >= 5, incomplete);
  const u64 ins = lines.number(0);
  const u64 outs = lines.number(1);
  lines.expect(ins < lines.size() && outs < lines.size() && lines.size() == ins + outs + 3, incomplete);

  static constexpr std::pair<std::string_view, Kind> names[] = {
      {"XOR", Kind::exclusive_or}, {"AND", Kind::conjunction}, {"MAND", Kind::conjunction}, {"INV", Kind::negation},
      {"NOT", Kind::negation},     {"EQW", Kind::copy},        {"EQ", Kind::constant}};
  const auto* name = std::ranges::find(names, lines.last(), [](const auto& entry) { return entry.first; });
  if (name == std::end(names))
    lines.expect(false, "unknown or truncated gate '", lines.shown(lines.size() - 1),
                 "'; the kinds are XOR, AND, INV, EQ, EQW and MAND");
  const Kind kind = name->second;
  const u64 arity = kind == Kind::exclusive_or || kind == Kind::conjunction ? 2 : 1;
  lines.expect(ins == arity * outs && (outs == 1 || name->first == "MAND"), name->first, " cannot have ", ins,
               " inputs and ", outs, " outputs");

  const auto wire = [&](u64 word, bool is_input) {
    const u64 index = lines.number(2 + word);
    if (is_input && kind == Kind::constant) {
      lines.expect(index <= 1, "EQ takes the constant 0 or 1");
    } else {
      lines.expect(index < wires_, "wire ", index, " is beyond the ", wires_, " that the header gives");
      lines.expect(assigned[index] == is_input, "wire ", index,
                   is_input ? " is read before it is set" : " is set twice");
    }
    return static_cast<u32>(index);
  };
  for (u64 i = 0; i < outs; ++i) {
    steps_.push_back({kind, wire(i, true), wire(i + (arity - 1) * outs, true), wire(ins + i, false)});
    assigned[steps_.back().out] = true;
  }
}

template <class Value, class Gates>
std::vector<Value> BristolCircuit::run(std::span<const Value> inputs, Gates& gates) const {
  require(inputs.size() == input_bits_, "the circuit takes ", input_bits_, " bits, not ", inputs.size());
  std::vector<Value> values(wires_);
  std::ranges::copy(inputs, values.begin());
  for (const auto& [kind, a, b, out] : steps_) {
    switch (kind) {
      case Kind::exclusive_or: values[out] = gates.exclusive_or(values[a], values[b]); break;
      case Kind::conjunction: values[out] = gates.conjunction(values[a], values[b]); break;
      case Kind::negation: values[out] = gates.exclusive_or(values[a], Value{1}); break;
      case Kind::copy: values[out] = values[a]; break;
      case Kind::constant: values[out] = Value{a}; break;
    }
  }
  return {values.end() - static_cast<std::ptrdiff_t>(output_bits_), values.end()};
}

std::vector<u64> BristolCircuit::evaluate(std::span<const u64> inputs) const {
  struct {
    std::bit_xor<u64> exclusive_or;
    std::bit_and<u64> conjunction;
  } in_the_clear;
  return run(inputs, in_the_clear);
}

Wires BristolCircuit::build(Builder& builder, std::span<const Wire> inputs) const { return run(inputs, builder); }

std::vector<u64> BristolCircuit::rebuild(std::span<const u64> inputs, GateMaker exclusive_or,
                                         GateMaker conjunction) const {
  struct {
    GateMaker exclusive_or;
    GateMaker conjunction;
  } gates{std::move(exclusive_or), std::move(conjunction)};
  return run(inputs, gates);
}

std::shared_ptr<const BristolCircuit> read_bristol(const std::string& path) {
  static std::pair<std::string, std::shared_ptr<const BristolCircuit>> last;  // a sweep plans many points on one file
  if (last.first != path)
    last = {path, parse_file(path, BristolCircuit::most_file_bytes,
                             [](std::string_view text) { return std::make_shared<const BristolCircuit>(text); })};
  return last.second;
}

}  // namespace cryptosweep::garble
