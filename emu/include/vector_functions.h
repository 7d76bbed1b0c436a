/* make_int2() and its relatives, for host and device. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define WARPSAN_MAKE(name, parameters, ...)                \
  static WARPSAN_HOST_DEVICE name make_##name parameters { \
    name vector = {__VA_ARGS__};                           \
    return vector;                                         \
  }
#define WARPSAN_MAKE_4(name, Element) \
  WARPSAN_MAKE(name, (Element x, Element y, Element z, Element w), x, y, z, w)
#define WARPSAN_MAKE_NARROW(prefix, Element)                          \
  WARPSAN_MAKE(prefix##1, (Element x), x)                             \
  WARPSAN_MAKE(prefix##2, (Element x, Element y), x, y)               \
  WARPSAN_MAKE(prefix##3, (Element x, Element y, Element z), x, y, z) \
  WARPSAN_MAKE_4(prefix##4, Element)
#define WARPSAN_MAKE_ALIGNED(prefix, Element) \
  WARPSAN_MAKE_4(prefix##4_16a, Element)      \
  WARPSAN_MAKE_4(prefix##4_32a, Element)

WARPSAN_FOR_NARROW_VECTORS(WARPSAN_MAKE_NARROW)
WARPSAN_FOR_WIDE_VECTORS(WARPSAN_MAKE_NARROW)
WARPSAN_FOR_WIDE_VECTORS(WARPSAN_MAKE_ALIGNED)

#undef WARPSAN_MAKE_ALIGNED
#undef WARPSAN_MAKE_NARROW
#undef WARPSAN_MAKE_4
#undef WARPSAN_MAKE

#endif
