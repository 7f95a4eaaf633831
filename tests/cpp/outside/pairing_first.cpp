#include "once.hpp"
// GMP comes second here.
#include <iostream>

#include "drivers/fentec/schemes/ddh.hpp"
#include "parts.hpp"

int main() try {
  using namespace cryptosweep;
  std::cout << user::gmp_first() << "\n";

  const fentec::Ddh ddh(groups::P256(), fentec::InnerProduct(2, 10), true);
  const auto [mpk, msk] = ddh.setup(Prg::from_system());
  const fentec::Vector x{5, 6};
  std::cout << mpz_class(ddh.decrypt(ddh.keygen(msk, x), ddh.encrypt(mpk, x, Prg::from_system()))) << "\n";

  // The usual curve stays in use while the larger one is.
  const pairing::Generators usual(pairing::Curve::bls_381);
  std::cout << user::on_larger_curve({pairing::Curve::bls_446}) << "\n" << open_twice(usual.curve()) << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
