/* The built-in vector types and dim3, with the sizes and alignments that they have under nvcc. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* Calls X(prefix, element type) for each family of vectors. */
#define WARPSAN_FOR_NARROW_VECTORS(X) \
  X(char, signed char)                \
  X(uchar, unsigned char)             \
  X(short, short)                     \
  X(ushort, unsigned short)           \
  X(int, int)                         \
  X(uint, unsigned int)               \
  X(float, float)
#define WARPSAN_FOR_WIDE_VECTORS(X) \
  X(long, long)                     \
  X(ulong, unsigned long)           \
  X(longlong, long long)            \
  X(ulonglong, unsigned long long)  \
  X(double, double)

#define WARPSAN_VECTOR(name, alignment, members) \
  typedef struct __align__(alignment) name {     \
    members;                                     \
  } name;
#define WARPSAN_MEMBERS(...) __VA_ARGS__
#define WARPSAN_VECTORS_TO_3(prefix, Element)                                   \
  WARPSAN_VECTOR(prefix##1, sizeof(Element), Element x)                         \
  WARPSAN_VECTOR(prefix##2, 2 * sizeof(Element), WARPSAN_MEMBERS(Element x, y)) \
  WARPSAN_VECTOR(prefix##3, sizeof(Element), WARPSAN_MEMBERS(Element x, y, z))
#define WARPSAN_NARROW_VECTORS(prefix, Element) \
  WARPSAN_VECTORS_TO_3(prefix, Element)         \
  WARPSAN_VECTOR(prefix##4, 4 * sizeof(Element), WARPSAN_MEMBERS(Element x, y, z, w))
#define WARPSAN_WIDE_VECTORS(prefix, Element)                            \
  WARPSAN_VECTORS_TO_3(prefix, Element)                                  \
  WARPSAN_VECTOR(prefix##4, 16, WARPSAN_MEMBERS(Element x, y, z, w))     \
  WARPSAN_VECTOR(prefix##4_16a, 16, WARPSAN_MEMBERS(Element x, y, z, w)) \
  WARPSAN_VECTOR(prefix##4_32a, 32, WARPSAN_MEMBERS(Element x, y, z, w))

WARPSAN_FOR_NARROW_VECTORS(WARPSAN_NARROW_VECTORS)
WARPSAN_FOR_WIDE_VECTORS(WARPSAN_WIDE_VECTORS)

#undef WARPSAN_WIDE_VECTORS
#undef WARPSAN_NARROW_VECTORS
#undef WARPSAN_VECTORS_TO_3
#undef WARPSAN_MEMBERS
#undef WARPSAN_VECTOR

typedef struct dim3 {
  unsigned int x, y, z;
#if defined(__cplusplus)
  __host__ __device__ constexpr dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 extents) : x(extents.x), y(extents.y), z(extents.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
