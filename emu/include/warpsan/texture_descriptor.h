// What a texture or surface object is: the address of this record, which the runtime keeps in device memory.
#pragma once

#include "../driver_types.h"
#include "soft_float.h"

namespace warpsan {

// Read by every fetch, so it is small.
struct TexelLayout {
  unsigned char* data;
  int width, height, depth;  // At least 1. Layers and the faces of cubemaps count as depth.
  unsigned pitch;            // Slices follow one another without a gap.
  unsigned char channels;
  unsigned char channel_bytes;
  unsigned char channel_kind;      // A cudaChannelFormatKind.
  unsigned char address_modes[3];  // Each a cudaTextureAddressMode.
  unsigned char flags;
  unsigned char unused;

  enum Flag { linear_filter = 1, normalized_coordinates = 2, normalized_values = 4 };
};

struct TextureDescriptor {
  TexelLayout layout;
  unsigned border[4];  // As widen_channel gives them.
};

// A channel of one or two bytes as an integer or a float of 32 bits.
WARPSAN_HOST_DEVICE unsigned widen_channel(const TexelLayout& layout, unsigned short bits) {
  if (layout.channel_kind == cudaChannelFormatKindFloat) return to_bits(widen(Binary16(), bits));
  if (layout.channel_kind != cudaChannelFormatKindSigned) return bits;
  return layout.channel_bytes == 2 ? static_cast<short>(bits) : static_cast<signed char>(bits);
}

// The integer that is read as 1.
WARPSAN_HOST_DEVICE int largest_channel(const TexelLayout& layout) {
  return (1 << (8 * layout.channel_bytes - int{layout.channel_kind == cudaChannelFormatKindSigned})) - 1;
}

}  // namespace warpsan
