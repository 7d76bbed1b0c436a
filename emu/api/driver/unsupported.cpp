// A weak definition of every function of the driver API. The linker keeps it where no other file has a real
// one.
#include "api/driver/call.h"

#define WARPSAN_CALL(name, suffix, since, parameters) \
  __attribute__((weak)) CUresult name##suffix parameters { return refuse(#name); }
#define WARPSAN_OTHER_CALL(name, suffix, since, parameters) \
  __attribute__((weak)) CUresult name##suffix parameters { return refuse(#name); }

namespace {

[[gnu::noinline]] CUresult refuse(const char* name) {
  return warpsan::driver::call<warpsan::driver::Needs::nothing>([] { warpsan::runtime::unsupported(); },
                                                                name);
}

}  // namespace

#include "include/warpsan/driver/calls.inc"
