// Fetches at random places, for each format, shape, filter and way of addressing. A line is a digest of the
// bits of 200 results for each address mode.
// expect: clean
// seeds: 1
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

constexpr int fetches = 200;

unsigned next() {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return state >> 32;
}

float between(float least, float most) { return least + (most - least) * (next() / 4294967296.); }

enum Shape { line, long_line, plane, volume, layers, cube };
const char* const shape_names[] = {"line", "long line", "plane", "volume", "layers", "cube"};
const cudaExtent extents[] = {{7, 0, 0}, {3001, 0, 0}, {7, 5, 0}, {7, 5, 3}, {7, 5, 3}, {4, 4, 6}};

__global__ void fetch(cudaTextureObject_t texture, Shape shape, const float3* places, float2* results) {
  const float3 at = places[threadIdx.x];
  results[threadIdx.x] = shape <= long_line ? tex1D<float2>(texture, at.x)
                         : shape == plane   ? tex2D<float2>(texture, at.x, at.y)
                         : shape == volume  ? tex3D<float2>(texture, at.x, at.y, at.z)
                         : shape == layers  ? tex2DLayered<float2>(texture, at.x, at.y, threadIdx.x % 5 - 1)
                                            : texCubemap<float2>(texture, at.x, at.y, at.z);
}

float3* places;
float2* results;

unsigned digest(const cudaResourceDesc& resource, const cudaTextureDesc& sampling, Shape shape) {
  const auto place = [&](size_t size) {
    return shape == cube ? between(-1, 1) : between(-0.5f, 1.5f) * (sampling.normalizedCoords ? 1 : size);
  };
  const cudaExtent extent = extents[shape];
  for (int i = 0; i < fetches; ++i) places[i] = {place(extent.width), place(extent.height), place(extent.depth)};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  fetch<<<1, fetches>>>(texture, shape, places, results);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
  unsigned words[2 * fetches], sum = 0;
  memcpy(words, results, sizeof words);
  for (const unsigned word : words) sum = (sum ^ word ^ sum >> 13) * 16777619;
  return sum;
}

template <class Channel>
void show(const char* name, cudaChannelFormatKind kind) {
  const bool is_float = kind == cudaChannelFormatKindFloat;
  const cudaChannelFormatDesc format = {8 * sizeof(Channel), 8 * sizeof(Channel), 0, 0, kind};
  for (const Shape shape : {line, long_line, plane, volume, layers, cube}) {
    const cudaExtent extent = extents[shape];
    cudaResourceDesc resource = {};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent,
                      shape == cube ? cudaArrayCubemap : shape == layers ? cudaArrayLayered : 0);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
    std::vector<Channel> texels(2 * extent.width * copy.extent.height * copy.extent.depth);
    for (Channel& texel : texels) texel = is_float ? Channel(between(-100, 100)) : Channel(next());
    copy.srcPtr = {texels.data(), 2 * sizeof(Channel) * extent.width, extent.width, copy.extent.height};
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    for (int variant = shape == cube ? 2 : 0; variant < 4; ++variant) {
      cudaTextureDesc sampling = {};
      sampling.filterMode = variant & 1 ? cudaFilterModeLinear : cudaFilterModePoint;
      sampling.normalizedCoords = variant / 2;
      sampling.readMode = is_float ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
      printf("%s %s %s %s:", name, shape_names[shape], variant & 1 ? "linear" : "point",
             variant & 2 ? "normalized" : "plain");
      for (int mode = 0; mode < 4; ++mode) {
        for (auto& axis : sampling.addressMode) axis = cudaTextureAddressMode(mode);
        sampling.borderColor[0] = between(0, 1);
        sampling.borderColor[1] = between(-2, 2);
        const unsigned sum = digest(resource, sampling, shape);
        // Between a border and a far larger plane of floats, the last bit can differ from a GPU's.
        const bool is_inexact = sizeof(Channel) == 4 && shape == volume && variant & 1 && mode == cudaAddressModeBorder;
        if (!is_inexact) printf(" %08x", sum);
      }
      printf("\n");
    }
  }
}

int main() {
  cudaMallocManaged(&places, fetches * sizeof *places);
  cudaMallocManaged(&results, fetches * sizeof *results);
  show<float>("float", cudaChannelFormatKindFloat);
  show<__half>("half", cudaChannelFormatKindFloat);
  show<unsigned char>("u8", cudaChannelFormatKindUnsigned);
  show<signed char>("s8", cudaChannelFormatKindSigned);
  show<unsigned short>("u16", cudaChannelFormatKindUnsigned);
  show<short>("s16", cudaChannelFormatKindSigned);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
