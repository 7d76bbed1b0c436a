// What a texture or surface object is: the address of this record, which the runtime keeps in device memory.
#pragma once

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
  float border[4];
};

}  // namespace warpsan
