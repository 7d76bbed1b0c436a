// What the gdb tests stop in. They find a line by the word in its comment; argv[1] chooses the kernel.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cassert>
#include <cstdio>
#include <string>

struct Pair {
  int first;
  float second;
};

struct Scaler {
  const int* in;
  int factor;
  __device__ int operator()(int i) const {
    return in[i] * factor;  // scale
  }
};

__device__ int counter = 7;
__constant__ float weights[2] = {0.5f, 1.5f};

__device__ void bump(int& value, int by) {
  value += by;  // bump
}

__device__ int depth(int n) {
  if (n == 0) return threadIdx.x;  // bottom
  return 1 + depth(n - 1);
}

__global__ void rotate(int* out, Scaler scaler, Pair pair) {
  __shared__ int tile[2][32];
  extern __shared__ float extra[];
  int own = threadIdx.y * 32 + threadIdx.x;  // first
  int sum = 0;                               // zero
  int history[3] = {own, 1, 2};
  struct { __half half; __nv_bfloat16 brain; } narrow{1.25f, -3.0f};
  tile[threadIdx.y][threadIdx.x] = scaler(own);  // fill
  extra[own] = weights[own % 2] + pair.second;
  __syncthreads();                        // barrier
  int next = tile[0][(own + 1) % 32];     // after
  bump(sum, next);                        // call
  for (int i = 0; i < 3; ++i)             // loop
    sum += history[i];                    // body
  sum += __shfl_xor_sync(~0u, next, 1);   // shuffle
  printf("printed %d %d\n", blockIdx.x, own);
  out[blockIdx.x * 64 + own] = sum + depth(2) + counter + pair.first;  // store
}  // end

__device__ void put(int* slot, int round) {
  *slot = round;  // put
}

__global__ void race(int* out) {
  __shared__ int slots[64];
  for (int round = 0; round < 3; ++round) {
    put(&slots[threadIdx.x], round);  // puts
    if (round < 2) __syncthreads();
    out[threadIdx.x] = slots[(threadIdx.x + 1) % 64];  // get
    __syncthreads();
  }
}

__global__ void across(int* out) {
  int mine = blockIdx.x * 10;
  if (threadIdx.x == 3) out[0] = mine;  // across
}

__global__ void overrun(int* out, int n) {
  int index = threadIdx.x * 4;
  if (index <= n) out[index] = 1;  // overrun
}

__global__ void diverge() {
  int side = threadIdx.x / 32;
  if (side == 0)
    __syncthreads();  // left
  else
    __syncthreads();  // right
}

__global__ void hang() {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  int tries = 0;
  if (threadIdx.x == 5)
    while (flag == 0) ++tries;  // spin
  __syncthreads();              // stuck
}

// Each of these would change the kernel's traits or its bits if a debug build were careless.
__global__ void faithful(int* out, float* sums, float x) {
  int unused = atomicAdd(&out[0], 1);
  float product = x * (x + threadIdx.x);
  sums[blockIdx.x * 4 + threadIdx.x] = product - 1.0f;  // product
  printf("%d.%d:%a ", blockIdx.x, threadIdx.x, sums[blockIdx.x * 4 + threadIdx.x]);
}

int main(int argc, char** argv) {
  const std::string which = argv[1];
  int* out;
  int* in;
  int values[128];
  for (int i = 0; i < 128; ++i) values[i] = i;
  cudaMalloc(&out, sizeof values);
  cudaMalloc(&in, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof values);  // host
  if (which == "rotate") rotate<<<2, dim3(32, 2), 256>>>(out, {in, 3}, {4, 2.0f});
  if (which == "race") race<<<1, 64>>>(out);
  if (which == "across") across<<<2, 4>>>(out);
  if (which == "overrun") overrun<<<1, 64>>>(out, 128);
  if (which == "diverge") diverge<<<1, 64>>>();
  if (which == "hang") hang<<<2, 64>>>();
  if (which == "faithful") faithful<<<9, 4>>>(out, reinterpret_cast<float*>(in), 1.0000001f);
  if (which == "api") cudaMemset(out, 0, 1000);  // api
  if (which == "arguments") std::printf("[%s] [%s]\n", argv[0], argv[argc - 1]);
  cudaDeviceSynchronize();
}
