#include "drivers/fentec/schemes/paillier.hpp"
// mcl comes second here.
#include "drivers/fentec/schemes/fhipe.hpp"
#include "parts.hpp"

std::string user::gmp_first() {
  using namespace cryptosweep;
  const auto coins = [] { return Prg::from_system(); };
  const fentec::InnerProduct shape(2, 10);
  const fentec::Vector x{1, -2}, y{3, 4};

  const fentec::Fhipe pairing(pairing::Curve::bn_254, shape);
  const auto secret = pairing.setup(coins()).msk;
  const i64 paired = pairing.decrypt(pairing.keygen(secret, y, coins()), pairing.encrypt(secret, x, coins()));

  const fentec::Paillier mcl(fentec::Paillier::Modulus::generate(512, Backend::portable, coins()), shape,
                             Backend::portable);
  const auto [mpk, msk] = mcl.setup(coins());
  const mpz_class bfe = bigint::integer_of(mcl.decrypt(mcl.keygen(msk, y), mcl.encrypt(mpk, x, coins())));
  return concat(paired, " ", bfe);
}
