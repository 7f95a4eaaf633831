#include <iostream>

#include "drivers/harness/protocol/serve.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only reporting an error can still throw
  return cryptosweep::harness::serve({argv + 1, argv + argc}, std::cin, std::cout);
}
