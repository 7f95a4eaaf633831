#include "drivers/kpabe/schemes/schedule.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::kpabe {

Schedule::Schedule(const Circuit& circuit, const Communicator& comm, u64 attributes)
    : is_deferred(circuit.wires.size()) {
  std::vector<u64> ready;  // the round in which each wire can be made
  for (const Wire& wire : circuit.wires) {
    require(wire.attribute < attributes, "the policy reads attribute ", wire.attribute + 1, " of ", attributes);
    const u64 owner = comm.owner_of(wire.attribute, attributes);
    u64 round = 0;
    if (wire.kind != Wire::Kind::input) {
      round = ready[wire.second];
      if (owners[wire.second] != owner) {
        rounds.resize(std::max(rounds.size(), round + 1));
        // Its owner would otherwise wait for the second operand before starting on the first.
        if (ready[wire.first] <= round && circuit.wires[wire.first].kind != Wire::Kind::input) {
          rounds[ready[wire.first]].push_back({wire.first, owner, owner});
          is_deferred[wire.first] = true;
        }
        rounds[round++].push_back({wire.second, owners[wire.second], owner});
      }
      round = std::max(round, ready[wire.first]);
    }
    owners.push_back(owner);
    ready.push_back(round);
  }
}

ring::Row broadcast(const Communicator& comm, const ring::Engine& engine, const ring::Row& row, u64 count, u64 from) {
  if (comm.size == 1) return row;
  std::vector<u8> bytes;
  if (comm.rank == from) bytes = engine.packed(row);
  comm.broadcast(bytes, from);
  return comm.rank == from ? row : engine.unpack(bytes.data(), count, engine.ring().bits);
}

}  // namespace cryptosweep::kpabe
