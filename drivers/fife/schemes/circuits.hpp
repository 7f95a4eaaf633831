#pragma once

// The universal circuits U(x, y). Their inputs are the bits of y; x is the garbler's message.
// Both are made from the Function alone, so neither the gates nor the sizes can depend on x.

#include "drivers/fife/schemes/function.hpp"
#include "kernels/garble/circuit.hpp"

namespace cryptosweep::fife {

/// Our circuit: x stays in the garbler's private constants, sums are carry-save, and p is reduced once.
/// Its message is a word for each of Function::weights, or else the bits of x, 64 to a word.
garble::Circuit lean_circuit(const Function& function);

/// The thesis's circuit (section 4.2), from the blocks of its table 4.2.
/// Its message is a wire for each bit of each of Function::features.
garble::Circuit thesis_circuit(const Function& function);

/// A Bristol circuit is one component in either style.
garble::Circuit bristol_circuit(const Function& function, garble::Builder::Style style);

}  // namespace cryptosweep::fife
