// Experiments that have a parameter `security` of their own, which is not the harness's level.

#include "drivers/harness/run.hpp"

namespace cryptosweep {
namespace {

using namespace harness;

constexpr std::array<std::string_view, 2> strength_names{"low", "high"};

void state_few_bits(Run& run) {
  run.security(30, "made up");
  run.check("", "");
}

const Registration own_default({
    .name = "own-default",
    .summary = "Has a default for security that its label misses",
    .parameters = {integer("security", 40, 1, 256, "unused")},
    .run = state_few_bits,
});

const Registration own_words({
    .name = "own-words",
    .summary = "Has words for security",
    .parameters = {choice("security", strength_names, "unused")},
    .run = state_few_bits,
});

}  // namespace
}  // namespace cryptosweep
