// One bug for each picture. The argument chooses a group of them.
#include <cstdio>
#include <string>

__global__ void missing_barrier(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  /* </script><script>document.title = "taken"</script>
     </style></table><img src=x> &amp; "quoted" */
  tile[threadIdx.x] = sizeof "</script>";
  __syncwarp();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

template <bool kReleases, bool kAcquires>
__device__ void hand_over(int* data, int* flag) {
  if (blockIdx.x == 0) {
    *data = 42;
    if (kReleases) __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    if (kAcquires) __threadfence();
    data[1] = *data;
  }
}
__global__ void missing_release(int* data, int* flag) { hand_over<false, true>(data, flag); }
__global__ void missing_acquire(int* data, int* flag) { hand_over<true, false>(data, flag); }

// The flag is written by another thread than the data, behind a fence that is too narrow.
__global__ void narrow_fence(int* data, int* flag) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 1) *data = 42;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence_block();
      atomicExch(flag, 1);
    }
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {
    }
    __threadfence();
    data[1] = *data;
  }
}

__global__ void long_past(int* data) {
  if (threadIdx.x == 0 && blockIdx.x == 0) *data = 1;
  for (int i = 0; i < 100; ++i) __syncthreads();
  if (threadIdx.x == 0 && blockIdx.x == 1) data[1] = *data;
}

__global__ void produce(int* data) { *data = 1; }
__global__ void consume(int* data) { data[1] = *data; }

__global__ void two_barriers() {
  if (threadIdx.x % 32 < 20) {
    __syncthreads();
  } else {
    __syncthreads();
  }
}

__global__ void early_return(int count) {
  if (threadIdx.x >= count) return;
  __syncthreads();
}

__global__ void wrong_mask() {
  if (threadIdx.x == 52) __syncwarp(0x0000ffff);
}

__global__ void two_masks() { __syncwarp(threadIdx.x < 8 ? 0xffff : 0xffffffff); }

__global__ void absent_lanes() {
  if (threadIdx.x < 12) __syncwarp();
  __syncthreads();
}

__global__ void deadlock(int* flag) {
  if (threadIdx.x == 37)
    while (atomicAdd(flag, 0) == 0) {
    }
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(flag, 1);
}

__global__ void unwritten(int* out) {
  __shared__ int sums[16];
  if (threadIdx.x < 10) sums[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0 && sums[10] != 0) *out = 1;
}

__global__ void overrun(int* data, long index) { data[index] = 1; }
__global__ void underrun(int* data, long index) { data[index] = 2; }
__global__ void misaligned(char* data) { *reinterpret_cast<double*>(data + 100) = 1; }
__global__ void too_late(int* data) { data[40] = 3; }

__global__ void first_wins(int* winner) {
  if (blockIdx.x == 2 || blockIdx.x == 7) atomicCAS(winner, 0, blockIdx.x);
}

int* fresh() {
  cudaDeviceReset();
  int* data;
  cudaMalloc(&data, 256);
  cudaMemset(data, 0, 256);
  return data;
}

int main(int, char** argv) {
  const std::string group = argv[1];
  int* data = fresh();
  if (group == "races") {
    missing_barrier<<<1, 64>>>(data);
    data = fresh(), missing_release<<<2, 1>>>(data, data + 8);
    data = fresh(), narrow_fence<<<2, 2>>>(data, data + 8);
    long_past<<<2, 2>>>(fresh());
    data = fresh();
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    produce<<<1, 1, 0, streams[0]>>>(data);
    consume<<<1, 1, 0, streams[1]>>>(data);
  } else if (group == "acquire") {
    missing_acquire<<<2, 1>>>(data, data + 8);
  } else if (group == "waits") {
    two_barriers<<<1, 128>>>();
    early_return<<<1, 200>>>(150);
    wrong_mask<<<1, 64>>>();
    two_masks<<<1, 32>>>();
    absent_lanes<<<1, 32>>>();
    deadlock<<<1, 96>>>(data);
  } else if (group == "memory") {
    unwritten<<<1, 32>>>(data);
    overrun<<<1, 1>>>(fresh(), 64);
    underrun<<<1, 1>>>(fresh(), -(1L << 50));
    misaligned<<<1, 1>>>(reinterpret_cast<char*>(fresh()));
    cudaFree(data = fresh());
    too_late<<<1, 1>>>(data);
  } else {
    first_wins<<<12, 1>>>(data);
    int winner = 0;
    cudaMemcpy(&winner, data, sizeof winner, cudaMemcpyDeviceToHost);
    std::printf("</script> winner %s\n", winner == 2 ? "two" : "seven");
  }
  cudaDeviceSynchronize();
}
