#include "drivers/fife/schemes/circuits.hpp"

namespace cryptosweep::fife {

garble::Circuit bristol_circuit(const Function& function, garble::Builder::Style style) {
  const auto x_bits = static_cast<u32>(function.x_size());
  const auto y_bits = static_cast<u32>(function.y_size());
  garble::Builder builder(style, y_bits, style == garble::Builder::Style::lean ? ceil_div(x_bits, 64) : x_bits);
  garble::Wires inputs = builder.message_bits(0, x_bits);
  for (const garble::Wire wire : builder.inputs(0, y_bits)) inputs.push_back(wire);
  const garble::Wires outputs = builder.reveal(function.circuit->build(builder, inputs));
  builder.order_by_depth();
  garble::Circuit circuit(y_bits);
  circuit.add(std::move(builder).finish(outputs), 1);
  return circuit;
}

}  // namespace cryptosweep::fife
