// Which instructions device code may use.
//
// On x86-64 a *level* is one of the psABI's: 1 for any processor, 2 adds SSE4, 3 AVX2 and FMA, and 4 AVX-512.
// Device code is compiled for the level of the compiling processor. On a lower one the runtime lowers its
// kernels again. Other architectures have only level 1.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "abi/module.h"

namespace warpsan::abi {

inline constexpr const char* level_variable = "WARPSAN_X86_LEVEL";

// That of this processor, unless the variable names a lower one.
inline unsigned processor_level() {
  unsigned level = 1;
#if defined(__x86_64__)
  __builtin_cpu_init();
  level += (__builtin_cpu_supports("x86-64-v2") ? 1 : 0) + (__builtin_cpu_supports("x86-64-v3") ? 1 : 0) +
           (__builtin_cpu_supports("x86-64-v4") ? 1 : 0);
#endif
  const char* named = std::getenv(level_variable);
  return named != nullptr && *named >= '1' && *named <= '4' ? std::min<unsigned>(level, *named - '0') : level;
}

}  // namespace warpsan::abi

// An object file calls this before __warpsan_register.
extern "C" void __warpsan_register_level(const warpsan::abi::Module* module, std::uint64_t level);
