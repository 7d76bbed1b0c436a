// Addressing, filtering and conversion in textures, and a surface that a texture reads back.
// expect: clean
// seeds: 1
#include "check.h"

cudaResourceDesc resource_for(cudaChannelFormatDesc format, const void* texels, cudaExtent extent,
                              unsigned flags = 0) {
  cudaResourceDesc resource = {};
  OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  cudaMemcpy3DParms copy = {};
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  const size_t pitch = extent.width * (format.x + format.y + format.z + format.w) / 8;
  copy.srcPtr = make_cudaPitchedPtr(const_cast<void*>(texels), pitch, extent.width, copy.extent.height);
  copy.dstArray = resource.res.array.array;
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  return resource;
}

cudaTextureObject_t texture_for(const cudaResourceDesc& resource, cudaTextureAddressMode mode, bool filters,
                                bool is_normalized, cudaTextureReadMode read = cudaReadModeElementType) {
  cudaTextureDesc sampling = {{mode, mode, mode}, filters ? cudaFilterModeLinear : cudaFilterModePoint, read};
  sampling.normalizedCoords = is_normalized;
  sampling.borderColor[0] = -8;
  cudaTextureObject_t texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

struct Objects {
  cudaTextureObject_t clamped, wrapped, mirrored, bordered, bytes, cube, linear;
  cudaSurfaceObject_t surface;
};

__global__ void sample(Objects t, float* out) {
  *out++ = tex2D<float>(t.clamped, 1, 1);
  *out++ = tex2D<float>(t.clamped, 0.5f + 1 / 3.f, -7);
  *out++ = tex2D<float>(t.wrapped, 1.3f, -0.25f);
  *out++ = tex2D<float>(t.mirrored, 1.3f, -0.25f);
  *out++ = tex2D<float>(t.bordered, 0, 0.5f);
  *out++ = tex2Dgather<float4>(t.clamped, 1, 1).y;
  *out++ = tex1D<float2>(t.bytes, 1).y;
  *out++ = texCubemap<float>(t.cube, 0.1f, -1, 0.2f);
  *out++ = tex1Dfetch<short>(t.linear, 1) + tex1Dfetch<short>(t.linear, 2);
  *out++ = surf2Dread<float>(t.surface, 400, 0, cudaBoundaryModeClamp);
  surf2Dwrite(9.f, t.surface, 4, 2, cudaBoundaryModeZero);
  surf2Dwrite(7.f, t.surface, 4, 1);
}

__global__ void read_back(cudaTextureObject_t texture, float* out) { *out = tex2D<float>(texture, 1.5f, 1.5f); }

#ifdef __WARPSAN__  // CUDA 12 removed references.
texture<float, 2> plane_reference;
static texture<uchar2, cudaTextureType1D, cudaReadModeNormalizedFloat> byte_reference;
texture<short> linear_reference;
surface<void, 2> surface_reference;

__device__ short first_of(texture<short> copy, int offset) { return tex1Dfetch(copy, offset); }

__global__ void through_references(float* out, int offset) {
  out[0] = tex2D(plane_reference, 1, 0.5f);
  out[1] = tex1D(byte_reference, 1).y + first_of(linear_reference, offset);
  out[2] = surf2Dread<float>(surface_reference, 8, 0);
}

// Each launch keeps the binding and the settings that it was made with.
void check_references(cudaArray_t plane, cudaArray_t bytes, const short* shorts) {
  float* out = managed<float>(6);
  size_t offset = 0;
  OK(cudaBindTextureToArray(plane_reference, plane));
  OK(cudaBindTextureToArray(byte_reference, bytes));
  OK(cudaBindSurfaceToArray(surface_reference, plane));
  OK(cudaBindTexture(&offset, linear_reference, shorts + 1));
  through_references<<<1, 1>>>(out, offset / sizeof(short));
  plane_reference.filterMode = cudaFilterModeLinear;
  OK(cudaBindTexture(nullptr, linear_reference, shorts, sizeof(short)));
  through_references<<<1, 1>>>(out + 3, 1);
  OK(cudaUnbindTexture(plane_reference));
  OK(cudaDeviceSynchronize());
  CHECK(out[0] == 256 && out[1] == -2 && out[2] == 512 && out[3] == 128 && out[4] == 1);
}
#endif

int main() {
  const float values[] = {0, 256, 512, 768, 1024, 1280, 1536, 1792};
  const unsigned char bytes[] = {0, 0, 1, 255};
  const auto floats = cudaCreateChannelDesc<float>();
  const cudaResourceDesc plane = resource_for(floats, values, {4, 2, 0}, cudaArraySurfaceLoadStore);
  short* shorts = managed<short>(3);
  shorts[1] = -3, shorts[2] = 100;
  cudaResourceDesc linear = {cudaResourceTypeLinear};
  linear.res.linear = {shorts, cudaCreateChannelDesc<short>(), 2 * sizeof(short)};

  Objects t = {texture_for(plane, cudaAddressModeClamp, true, false),
               texture_for(plane, cudaAddressModeWrap, false, true),
               texture_for(plane, cudaAddressModeMirror, false, true),
               texture_for(plane, cudaAddressModeBorder, true, false),
               texture_for(resource_for(cudaCreateChannelDesc<uchar2>(), bytes, {2, 0, 0}),
                           cudaAddressModeClamp, true, false, cudaReadModeNormalizedFloat),
               texture_for(resource_for(floats, values, {1, 1, 6}, cudaArrayCubemap), cudaAddressModeWrap,
                           false, true),
               texture_for(linear, cudaAddressModeClamp, false, false)};
  OK(cudaCreateSurfaceObject(&t.surface, &plane));

  const float expected[] = {640, 85, 1280, 512, -4, 1280, 32768 / 65535.f, 768, -3, 768, 7};
  float* out = managed<float>(11);
  sample<<<1, 1>>>(t, out);
  read_back<<<1, 1>>>(t.clamped, out + 10);
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  OK(cudaGetTextureObjectResourceDesc(&resource, t.linear));
  OK(cudaGetTextureObjectTextureDesc(&sampling, t.bordered));
  CHECK(resource.res.linear.devPtr == shorts && sampling.addressMode[1] == cudaAddressModeBorder);
  OK(cudaGetSurfaceObjectResourceDesc(&resource, t.surface));
  CHECK(resource.res.array.array == plane.res.array.array);
  OK(cudaDeviceSynchronize());
  OK(cudaDestroyTextureObject(t.clamped));
  for (int i = 0; i < 11; ++i) {
    if (CHECK(out[i] == expected[i])) printf("fetch %d gave %g\n", i, out[i]);
  }

  const cudaResourceDesc copy = resource_for(floats, expected, {4, 2, 0}, cudaArraySurfaceLoadStore);
  OK(cudaMemcpy2DArrayToArray(copy.res.array.array, 0, 0, plane.res.array.array, 0, 0, 12, 1));
  OK(cudaMemcpyArrayToArray(copy.res.array.array, 12, 0, plane.res.array.array, 8, 0, 16));
  float copied[8];
  OK(cudaMemcpy2DFromArray(copied, 16, copy.res.array.array, 0, 0, 16, 2, cudaMemcpyDeviceToHost));
  CHECK(copied[2] == 512 && copied[3] == 512 && copied[4] == 768 && copied[6] == 7);
#ifdef __WARPSAN__
  check_references(copy.res.array.array, resource_for(cudaCreateChannelDesc<uchar2>(), bytes, {2, 0, 0}).res.array.array, shorts);
#endif
  return report();
}
