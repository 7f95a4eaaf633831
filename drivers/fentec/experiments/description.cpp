#include "drivers/fentec/experiments/description.hpp"

#include "drivers/classes/curves.hpp"
#include "kernels/bigint/ifma.hpp"

namespace cryptosweep::fentec {

using namespace harness;

Parameter tables_parameter() {
  return boolean("tables", true, "build reusable tables first, and time them apart; false times every step cold");
}

Parameter curve_parameter() { return any_curve("bn-254 is the class of curve that FENTEC used"); }

Parameter variant_parameter(std::string_view first, std::string_view second) {
  return choice("variant", std::array{first, second},
                "the security that is proved; the default is that of FENTEC's tables");
}

bool is_adaptive(const Params& params) { return params.text("variant") == "adaptive"; }

Parameter modulus_bits_parameter(const std::string& help) {
  Parameter bits = integer("modulus_bits", 2048, 2048, 3072, help + ": 2048 or 3072");
  bits.levels = {{112, i64{2048}}, {128, i64{3072}}};
  return bits;
}

u64 modulus_bits_of(const Params& params) {
  const u64 bits = params.integer("modulus_bits");
  require(bits == 2048 || bits == 3072, "modulus_bits must be 2048 or 3072, not ", bits);
  return bits;
}

const std::vector<Backend>& integer_backends() {
  static const std::vector backends{Backend::portable, Backend::avx512};
  return backends;
}

bool integers_run_on(Backend backend) { return bigint::runs_on(backend); }

Parameter clients_parameter() {
  return integer("clients", {}, 1, Domain::max_length, "who hold equal parts of x; else one for each coordinate");
}

u64 clients_of(const Params& params) {
  const u64 clients = params.integer_or("clients", params.integer("length"));
  Domain(params.integer("length"), 1).share_of(clients);
  return clients;
}

}  // namespace cryptosweep::fentec
