#include <fcntl.h>
#include <unistd.h>

#include <ext/stdio_filebuf.h>
#include <iostream>

#include "drivers/harness/protocol/serve.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only reporting an error can still throw
  // The answers get a descriptor of their own, so that what a scheme prints goes to the log and spoils none.
  __gnu_cxx::stdio_filebuf<char> own(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), std::ios::out);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::ostream answers(&own);
  return cryptosweep::harness::serve({argv + 1, argv + argc}, std::cin, answers);
}
