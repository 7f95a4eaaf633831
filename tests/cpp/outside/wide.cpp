#include "once.hpp"
#include "parts.hpp"

std::string user::on_larger_curve(bfe mcl) {
  const bfe pairing = mcl;
  return open_twice(pairing.pairing);
}
