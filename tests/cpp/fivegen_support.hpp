#pragma once

#include "drivers/fivegen/schemes/functions.hpp"
#include "drivers/fivegen/schemes/map.hpp"
#include "kernels/ring/cpu_kernels.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {

inline std::unique_ptr<fivegen::PublicKey> public_key_of(const fivegen::SecretKey& key) {
  Storage stored;
  key.store_public_key(stored);
  return fivegen::load_public_key(stored, ring::fastest_cpu_backend());
}

class OnEachMap : public ::testing::TestWithParam<fivegen::MapKind> {
 protected:
  static fivegen::MapChoice toy() { return {GetParam(), 20}; }
  static bool is_dummy() { return GetParam() == fivegen::MapKind::dummy; }
  static std::unique_ptr<fivegen::SecretKey> key_for(const fivegen::Requirements& requirements, u64 seed) {
    return fivegen::setup(toy(), requirements, ring::fastest_cpu_backend(), coins(seed));
  }
};

inline const auto all_maps =
    ::testing::Values(fivegen::MapKind::clt, fivegen::MapKind::gghlite, fivegen::MapKind::dummy);
inline std::string map_name(const ::testing::TestParamInfo<fivegen::MapKind>& info) {
  return std::string(fivegen::map_names.at(static_cast<u64>(info.param)));
}

}  // namespace cryptosweep::testing
