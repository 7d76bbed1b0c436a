// Correct: every byte value, padding, bit-fields and copies between buffers count as written where they are.
// expect: clean
#include <cstdio>
#include <cstring>

struct Padded { char tag; double value; };
struct Bits { unsigned low : 3, high : 20; };

__global__ void produce(unsigned char* bytes, unsigned* words, Padded* padded, Bits* bits, int* counter) {
  const unsigned t = threadIdx.x;
  bytes[t] = t;
  words[t] = t * 0x01010101u;
  padded[t].tag = t;
  padded[t].value = t;
  bits[t].low = t;
  bits[t].high = t;
  if (t == 0) atomicExch(counter, 0);
}

__global__ void consume(const unsigned char* bytes, const unsigned* words, const Padded* padded, const Bits* bits,
                        const unsigned char* from_host, int* counter) {
  __shared__ Padded staged[256];
  __shared__ unsigned sum;
  const unsigned t = threadIdx.x;
  staged[t] = padded[t];
  if (t == 0) sum = 0;
  __syncthreads();
  const Padded mine = staged[255 - t];
  const bool right = bytes[t] == t && words[t] == t * 0x01010101u && mine.value == 255 - t && bits[t].high == t &&
                     from_host[4 * t] == t;
  atomicAdd(&sum, right);
  atomicAdd(counter, right);
}

int main() {
  unsigned char *bytes, *copy, *from_host;
  unsigned* words;
  Padded* padded;
  Bits* bits;
  int *counter, right = 0;
  cudaMalloc(&bytes, 300);
  cudaMalloc(&copy, 300);
  cudaMalloc(&words, 256 * sizeof *words);
  cudaMalloc(&padded, 256 * sizeof *padded);
  cudaMalloc(&bits, 256 * sizeof *bits);
  cudaMalloc(&counter, sizeof *counter);
  cudaMallocManaged(&from_host, 1024);
  for (int value = 0; value < 256; ++value) std::memset(from_host + 4 * value, value, 4);
  produce<<<1, 256>>>(bytes, words, padded, bits, counter);
  cudaMemcpy(copy, bytes, 300, cudaMemcpyDeviceToDevice);
  consume<<<1, 256>>>(copy, words, padded, bits, from_host, counter);
  cudaMemcpy(&right, counter, sizeof right, cudaMemcpyDeviceToHost);
  puts(right == 256 ? "ok" : "wrong");
}
