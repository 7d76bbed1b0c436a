// cudaCreateChannelDesc<T>(): the format of a texel of type T.
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define WARPSAN_FORMAT(Texel, Channel, channels, kind)                                   \
  template <>                                                                            \
  inline cudaChannelFormatDesc cudaCreateChannelDesc<Texel>() {                          \
    const int bits = 8 * sizeof(Channel);                                                \
    return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, \
                                 channels > 2 ? bits : 0, kind);                         \
  }
#define WARPSAN_FORMATS(Channel, vector, kind) \
  WARPSAN_FORMAT(Channel, Channel, 1, kind)    \
  WARPSAN_FORMAT(vector##1, Channel, 1, kind)  \
  WARPSAN_FORMAT(vector##2, Channel, 2, kind)  \
  WARPSAN_FORMAT(vector##4, Channel, 4, kind)

// clang-format off
WARPSAN_FORMAT(char, char, 1, CHAR_MIN < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
WARPSAN_FORMATS(signed char, char, cudaChannelFormatKindSigned)
WARPSAN_FORMATS(unsigned char, uchar, cudaChannelFormatKindUnsigned)
WARPSAN_FORMATS(short, short, cudaChannelFormatKindSigned)
WARPSAN_FORMATS(unsigned short, ushort, cudaChannelFormatKindUnsigned)
WARPSAN_FORMATS(int, int, cudaChannelFormatKindSigned)
WARPSAN_FORMATS(unsigned, uint, cudaChannelFormatKindUnsigned)
WARPSAN_FORMATS(float, float, cudaChannelFormatKindFloat)
// clang-format on

#undef WARPSAN_FORMATS
#undef WARPSAN_FORMAT

inline cudaChannelFormatDesc cudaCreateChannelDescNV12() {
  return cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindNV12);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}

#endif
