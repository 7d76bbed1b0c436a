// Kernels whose counts are compared with Nsight Compute's, in h100_kernels.txt.
constexpr int kSide = 128;
constexpr int kCount = kSide * kSide;

__global__ void transpose_direct(const float* in, float* out) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  for (int y = blockIdx.y * 32 + threadIdx.y; y < blockIdx.y * 32 + 32; y += 8)
    out[x * kSide + y] = in[y * kSide + x];
}

template <class T, int kPadding>
__device__ void transpose(const T* in, T* out) {
  __shared__ T tile[32][32 + kPadding];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = in[(y + row) * kSide + x + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    out[(x + row) * kSide + y + threadIdx.x] = tile[threadIdx.x][row];
}

__global__ void transpose_unpadded(const float* in, float* out) { transpose<float, 0>(in, out); }
__global__ void transpose_padded(const float* in, float* out) { transpose<float, 1>(in, out); }
__global__ void transpose_doubles_unpadded(const double* in, double* out) { transpose<double, 0>(in, out); }
__global__ void transpose_doubles_padded(const double* in, double* out) { transpose<double, 1>(in, out); }

template <class T>
__device__ void copy(const T* in, T* out, int stride, int offset, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i * stride + offset];
}

__global__ void copy_coalesced(const float* in, float* out) { copy(in, out, 1, 0, 1024); }
__global__ void copy_offset(const float* in, float* out) { copy(in, out, 1, 1, 1000); }
__global__ void copy_stride_2(const float* in, float* out) { copy(in, out, 2, 0, 1024); }
__global__ void copy_stride_32(const float* in, float* out) { copy(in, out, 32, 0, 1024); }
__global__ void copy_broadcast(const float* in, float* out) { copy(in, out, 0, 0, 1024); }
__global__ void copy_bytes(const char* in, char* out) { copy(in, out, 1, 0, 1024); }
__global__ void copy_float3(const float3* in, float3* out) { copy(in, out, 1, 0, 1024); }
__global__ void copy_float4(const float4* in, float4* out) { copy(in, out, 1, 0, 1024); }

// Lanes leave the loop one by one, and meet again for the store.
__global__ void ragged_rows(const float* in, float* out) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i <= threadIdx.x % 32; ++i) sum += in[i * kSide + threadIdx.x];
  out[threadIdx.x] = sum;
}

__global__ void reduce_interleaved(const float* in, float* out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
#pragma unroll 1
  for (int step = 1; step < blockDim.x; step *= 2) {
    const int i = 2 * step * threadIdx.x;
    if (i < blockDim.x) sums[i] += sums[i + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, kCount * sizeof(double));
  cudaMalloc(&out, kCount * sizeof(double));
  cudaMemset(in, 0, kCount * sizeof(double));
  const dim3 tiles(kSide / 32, kSide / 32), threads(32, 8);
  transpose_direct<<<tiles, threads>>>(in, out);
  transpose_unpadded<<<tiles, threads>>>(in, out);
  transpose_padded<<<tiles, threads>>>(in, out);
  transpose_doubles_unpadded<<<tiles, threads>>>((double*)in, (double*)out);
  transpose_doubles_padded<<<tiles, threads>>>((double*)in, (double*)out);
  copy_coalesced<<<4, 256>>>(in, out);
  copy_offset<<<4, 256>>>(in, out);
  copy_stride_2<<<4, 256>>>(in, out);
  copy_stride_32<<<4, 256>>>(in, out);
  copy_broadcast<<<4, 256>>>(in, out);
  copy_bytes<<<4, 256>>>((char*)in, (char*)out);
  copy_float3<<<4, 256>>>((float3*)in, (float3*)out);
  copy_float4<<<4, 256>>>((float4*)in, (float4*)out);
  ragged_rows<<<1, 80>>>(in, out);
  reduce_interleaved<<<4, 256>>>(in, out);
  return cudaDeviceSynchronize();
}
