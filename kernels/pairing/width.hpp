#pragma once

// mcl fixes the size of its numbers when it is compiled, and wide numbers would slow the usual curves down. So mcl and
// all that uses it have a narrow and a wide build, and a target that links the wide one gets CRYPTOSWEEP_WIDE_CURVES.
//
// CRYPTOSWEEP_BY_WIDTH names the namespace of this build, so that one program can hold both. Other code says mcl:: and
// pairing:: in either.

#ifdef CRYPTOSWEEP_WIDE_CURVES

#define CRYPTOSWEEP_BY_WIDTH(name) name##_wide
#define MCL_FP_BIT 448  // as mcl.cmake compiles mcl; the narrow build has mcl's defaults
#define MCL_FR_BIT 448

namespace mcl_wide {}
namespace mcl {
using namespace mcl_wide;
}

namespace cryptosweep {
namespace pairing_wide {}
namespace pairing {
using namespace pairing_wide;
}
namespace pairing_wide {
using namespace pairing;  // for curve.hpp, which both builds share
inline constexpr bool is_wide_build = true;
}  // namespace pairing_wide
}  // namespace cryptosweep

#else

#define CRYPTOSWEEP_BY_WIDTH(name) name

namespace cryptosweep::pairing {
inline constexpr bool is_wide_build = false;
}

#endif

#ifndef __x86_64__
#define MCL_BINT_ASM 0
#endif
