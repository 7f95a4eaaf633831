// Decrypts the files of `one --keep DIR` with the library alone, as someone else's program would.
// Usage: second-party FUNCTION_KEY CIPHERTEXT [BRISTOL_CIRCUIT]

#include <fstream>
#include <iostream>

#include "drivers/fife/schemes/scheme.hpp"

int main(int argc, char** argv) try {
  using namespace cryptosweep;
  require(argc == 3 || argc == 4, "usage: second-party FUNCTION_KEY CIPHERTEXT [BRISTOL_CIRCUIT]");
  std::shared_ptr<const garble::BristolCircuit> circuit;
  if (argc == 4) circuit = std::make_shared<garble::BristolCircuit>(concat(std::ifstream(argv[3]).rdbuf()));

  Storage key(argv[1], Storage::Mode::read);
  Storage ciphertext(argv[2], Storage::Mode::read);
  for (const u64 entry : fife::Scheme::of_key(key, circuit)->decrypt(key, ciphertext)) std::cout << entry;
  std::cout << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
