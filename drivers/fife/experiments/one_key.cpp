#include "drivers/fife/experiments/measure.hpp"
#include "drivers/fife/schemes/set_systems.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;

Parameter singleton() {
  return boolean("singleton", false, "wrap each base key as a pair, as the thesis does for adaptive security");
}

const Registration ss(experiment_of({
    .name = "ss",
    .summary = "Sahai-Seyalioglu functional encryption for one key",
    .security_note = "Secure while nobody holds two function keys. Secret-key with AES, public-key otherwise.",
    .function_class = "inner-product",
    .parameters = function_parameters() + std::vector{singleton()},
    .choose =
        [](const Params& params) {
          return Parameters{.function = function_of(params), .singleton = params.flag("singleton")};
        },
}));

const Registration stateful(experiment_of({
    .name = "stateful",
    .summary = "q one-key instances, and a counter that gives each key its own",
    .security_note = "Issues q keys and refuses any more; the master key's counter must never be rolled back.",
    .function_class = "inner-product",
    .parameters = std::vector{integer("q", 2, 1, Parameters::max_instances, "keys that can be issued")} +
                  function_parameters() + std::vector{singleton()},
    .uses_ranks = true,
    .choose =
        [](const Params& params) {
          return Parameters{.scheme = Parameters::Kind::stateful,
                            .function = function_of(params),
                            .singleton = params.flag("singleton"),
                            .instances = params.integer("q")};
        },
}));

const Registration gvw_instance(experiment_of({
    .name = "gvw-instance",
    .summary = "One of GVW's N instances, for the ratios that do not depend on N",
    .security_note = "A one-key scheme; with masks its result includes the v that the key chose.",
    .parameters = std::vector{choice("circuit", std::span(Function::kind_names).first(1), "the family of functions"),
                              integer("modulus", default_modulus, 2, Function::max_modulus, "the field's prime")} +
                  vector_parameters() +
                  std::vector{
                      integer("S", 0, 0, Function::max_masks, "masks; with any, the singleton wrapper is on too"),
                      integer("v", 0, 0, max_mask_subset, "masks that the key adds")},
    .choose =
        [](const Params& params) {
          const u64 masks = params.integer("S");
          require_masks(masks, params.integer("v"));
          return Parameters{
              .function = {.length = params.integer("length"), .modulus = params.integer("modulus"), .masks = masks},
              .singleton = masks > 0,
              .v = params.integer("v")};
        },
}));

}  // namespace
}  // namespace cryptosweep::fife
