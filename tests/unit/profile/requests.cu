// One warp's load and store of shared and of global memory, in many patterns and four widths. Each launch prints
// its pattern; h100_requests.txt joins that to what Nsight Compute counted for the launch.
#include <cstdio>
#include <functional>
#include <random>
#include <vector>

struct Pattern {
  short index[32];  // Of the lane's element, or -1 if the lane takes no part.
};

template <class T>
__global__ void request(const __grid_constant__ Pattern pattern, const T* in, T* out) {
  extern __shared__ uint4 memory[];
  T* tile = reinterpret_cast<T*>(memory);
  const int i = pattern.index[threadIdx.x];
  if (i >= 0) out[i] = tile[i];
  __syncthreads();
  if (i >= 0) tile[i] = in[i];
  __syncthreads();
}

std::vector<Pattern> patterns() {
  std::vector<Pattern> all;
  const auto add = [&](const std::function<int(int)>& index) {
    Pattern& pattern = all.emplace_back();
    for (int lane = 0; lane < 32; ++lane) pattern.index[lane] = index(lane);
  };
  for (int stride : {0, 1, 2, 3, 4, 8, 17, 32}) add([&](int lane) { return lane * stride; });
  add([](int lane) { return lane + 1; });
  for (int n : {2, 4, 8}) add([&](int lane) { return lane / n; });
  for (int n : {2, 4, 8, 16}) add([&](int lane) { return lane % n; });
  add([](int lane) { return lane / 4 * 2 + lane % 2; });
  add([](int lane) { return lane / 2 * 2; });
  add([](int lane) { return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2; });
  add([](int lane) { return lane < 16 ? lane / 2 : lane; });
  for (int n : {1, 8, 16}) add([&](int lane) { return lane < n ? lane : -1; });
  for (int n : {2, 8}) add([&](int lane) { return lane % n == 0 ? lane / n : -1; });
  add([](int lane) { return lane >= 24 ? lane * 16 : -1; });
  add([](int lane) { return lane < 8 ? lane * 2 : -1; });
  std::minstd_rand random(1);
  for (unsigned range : {6, 40, 300}) {
    add([&](int) { return random() % range; });
    add([&](int) { return random() % 3 == 0 ? int(random() % range) : -1; });
    for (int partner : {1, 2})
      add([&](int lane) { return lane & partner ? all.back().index[lane ^ partner] : random() % range; });
  }
  return all;
}

template <class T>
void run(void* in, void* out) {
  for (const Pattern& pattern : patterns()) {
    request<<<1, 32, 1024 * sizeof(T)>>>(pattern, static_cast<T*>(in), static_cast<T*>(out));
    std::printf("%zu", sizeof(T));
    for (int index : pattern.index) std::printf(" %d", index);
    std::puts("");
  }
}

int main() {
  void *in, *out;
  cudaMalloc(&in, 1 << 14);
  cudaMalloc(&out, 1 << 14);
  run<char>(in, out);
  run<int>(in, out);
  run<uint2>(in, out);
  run<uint4>(in, out);
  return cudaDeviceSynchronize();
}
