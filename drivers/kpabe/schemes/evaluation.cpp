// Homomorphic evaluation, depth first, so that only one path's rows are ever in memory.
// With D the digits of B_1, a product is B = -B_2 D and C = x_2 C_1 - D^T C_2. That is section VI-B, with -D for its
// Psi.

#include "drivers/kpabe/schemes/schedule.hpp"
#include "drivers/kpabe/schemes/scheme.hpp"

namespace cryptosweep::kpabe {
namespace {

using ring::Row;

class Evaluation {
 public:
  struct Task {
    const Ciphertext* ciphertext = nullptr;  ///< none for B alone
    const WireRows* gate_rows = nullptr;     ///< if given, no B is computed
    Storage* keep_gate_rows = nullptr;
  };

  Evaluation(const Scheme& scheme, const PublicKey& mpk, const Circuit& f, Task task)
      : scheme_(scheme),
        on_(scheme.engine()),
        comm_(scheme.comm()),
        m_(scheme.parameters().sizes.m()),
        mpk_(mpk),
        f_(f),
        task_(task),
        schedule_(f, comm_, scheme.parameters().attributes),
        values_(task.ciphertext != nullptr ? f.values(task.ciphertext->x) : std::vector<i32>(f.wires.size())),
        needs_c_(task.ciphertext != nullptr ? f.needed(task.ciphertext->x) : std::vector<bool>(f.wires.size())),
        one_{scheme.public_row_of(on_, mpk, 0),
             task.ciphertext != nullptr ? scheme.to_engine(task.ciphertext->c_0) : Row()} {}

  Evaluated run() {
    for (const auto& round : schedule_.rounds) {
      std::map<u64, Evaluated> made;
      for (const auto& [wire, from, to] : round)
        if (from == comm_.rank) made[wire] = evaluate(wire, m_);
      for (const auto& [wire, from, to] : round) {
        Evaluated rows = from == to ? made[wire] : shared(wire, made[wire]);
        if (to == comm_.rank) arrived_[wire] = std::move(rows);
      }
    }
    const u64 root = f_.root();
    const auto [b, c] = shared(root, schedule_.owners[root] == comm_.rank ? evaluate(root, m_) : Evaluated());
    Evaluated result{b ? scheme_.to_cpu(b) : b, c ? scheme_.to_cpu(c) : c};
    on_.finish();
    return result;
  }

 private:
  bool needs_b() const { return task_.gate_rows == nullptr; }

  Evaluated shared(u64 wire, const Evaluated& own) const {
    const u64 from = schedule_.owners[wire];
    return {needs_b() ? broadcast(comm_, on_, own.b, m_, from) : Row(),
            needs_c_[wire] ? broadcast(comm_, on_, own.c, m_, from) : Row()};
  }

  Row unpacked(const u8* bytes) const { return on_.unpack(bytes, m_, on_.ring().bits); }

  /// Only the first `columns` entries of the rows are made for certain.
  Evaluated evaluate(u64 index, u64 columns) {
    if (auto found = arrived_.extract(index)) return std::move(found.mapped());
    if (!needs_b() && !needs_c_[index]) return {};
    const Wire& wire = f_.wires[index];
    if (wire.kind == Wire::Kind::input)
      return {needs_b() ? scheme_.input_row(on_, mpk_, wire) : Row(), needs_c_[index] ? ciphertext_row(wire) : Row()};
    if (wire.kind == Wire::Kind::product) return product(wire, columns);
    const Evaluated first = evaluate(wire.first, columns);
    const Evaluated second = evaluate(wire.second, columns);
    if (first.b) on_.combine(first.b.slice(0, columns), {{first.b}, {second.b}});
    if (first.c) on_.combine(first.c.slice(0, columns), {{first.c}, {second.c}});
    return first;
  }

  Row ciphertext_row(const Wire& input) const {
    const u64 first = comm_.first_of(comm_.rank, scheme_.parameters().attributes);
    Row row = unpacked(task_.ciphertext->rows.read(input.attribute - first));
    if (input.negated) on_.combine(row, {{one_.c}, {row, -1}});
    return row;
  }

  /// Column j reads entry j of the first operand. D has a row for each digit, so no column reads the last two entries
  /// of the second.
  Evaluated product(const Wire& wire, u64 columns) {
    const ring::Digits digits = scheme_.parameters().sizes.digits();
    const Evaluated first = evaluate(wire.first, task_.keep_gate_rows != nullptr ? m_ : columns);
    const Evaluated second = evaluate(wire.second, digits.count);
    const Row decomposed = needs_b() ? first.b : scheme_.operand_row(on_, mpk_, f_, *task_.gate_rows, wire.first);
    if (task_.keep_gate_rows != nullptr && f_.wires[wire.first].kind != Wire::Kind::input)
      scheme_.codec().append_wire_row(wire.first, on_, decomposed, *task_.keep_gate_rows);
    const i32 sign = wire.negated ? -1 : 1;
    const i32 ones = wire.negated ? 1 : 0;
    Evaluated result;
    std::vector<Row> rows;
    std::vector<ring::Output> outputs;
    if (second.b) {
      rows.push_back(second.b);
      outputs.push_back({result.b = on_.row(columns), -sign, {{one_.b, ones}}});
    }
    if (second.c) {
      rows.push_back(second.c);
      outputs.push_back({result.c = on_.row(columns), -sign, {{one_.c, ones}, {first.c, sign * values_[wire.second]}}});
    }
    on_.multiplier(rows, digits)->multiply(decomposed.slice(0, columns), outputs);
    return result;
  }

  const Scheme& scheme_;
  const ring::Engine& on_;
  const Communicator& comm_;
  u64 m_;
  const PublicKey& mpk_;
  const Circuit& f_;
  Task task_;
  Schedule schedule_;
  std::vector<i32> values_;
  std::vector<bool> needs_c_;
  Evaluated one_;
  std::map<u64, Evaluated> arrived_;
};

}  // namespace

Row Scheme::input_row(const ring::Engine& on, const PublicKey& mpk, const Wire& input) const {
  Row row = public_row_of(on, mpk, input.attribute + 1);
  if (input.negated) on.combine(row, {{public_row_of(on, mpk, 0)}, {row, -1}});
  return row;
}

Row Scheme::operand_row(const ring::Engine& on, const PublicKey& mpk, const Circuit& f, const WireRows& gate_rows,
                        u64 wire) const {
  if (f.wires[wire].kind == Wire::Kind::input) return input_row(on, mpk, f.wires[wire]);
  return on.unpack(gate_rows.read(wire), parameters_.sizes.m(), parameters_.ring.bits);
}

Row Scheme::eval_pk(const PublicKey& mpk, const Circuit& f, Storage* gate_rows) const {
  if (gate_rows != nullptr) codec_.begin_wire_rows(WireRows::gate_rows, f.decomposed_gates(), *gate_rows);
  return Evaluation(*this, mpk, f, {.keep_gate_rows = gate_rows}).run().b;
}

Row Scheme::eval_ct(const PublicKey& mpk, const Circuit& f, const WireRows& gate_rows, const Ciphertext& ct) const {
  return Evaluation(*this, mpk, f, {&ct, &gate_rows}).run().c;
}

Evaluated Scheme::eval_ct_pk(const PublicKey& mpk, const Circuit& f, const Ciphertext& ct) const {
  return Evaluation(*this, mpk, f, {&ct}).run();
}

}  // namespace cryptosweep::kpabe
