// One thread publishes the address of its local variable, which no other thread can reach.
// expect: invalid-pointer
__global__ void share(int* out) {
  __shared__ int* published;
  int mine = threadIdx.x;
  if (threadIdx.x == 0) published = &mine;
  __syncthreads();
  out[threadIdx.x] = *published;  // <- here
  __syncthreads();
}

int main() {
  int* out;
  cudaMalloc(&out, 8 * sizeof(int));
  share<<<1, 8>>>(out);
  return cudaDeviceSynchronize() != cudaErrorIllegalAddress;
}
