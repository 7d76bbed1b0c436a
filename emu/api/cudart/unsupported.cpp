// A weak definition of each rare function of the runtime API. The linker keeps it where no other file has a
// real one.
#include "runtime/context/call.h"

#define WARPSAN_DEFAULT(value)
#define WARPSAN_CALL(name, parameters) \
  __attribute__((weak)) cudaError_t name parameters { return refuse(#name); }

namespace {

[[gnu::noinline]] cudaError_t refuse(const char* name) {
  return warpsan::runtime::call([] { warpsan::runtime::unsupported(); }, name);
}

}  // namespace

#include "include/warpsan/rare_functions.inc"
