// Work goes on however the host waits for it, and a kernel's wait can be ended by a copy or a host function.
// expect: clean
// flags: parts/unseen_wait.c
#include <future>

#include "../api/check.h"

extern "C" void wait_unseen(const int* flag);

__global__ void await(volatile int* flag, const int* in, int* out) {
  while (*flag == 0) {
  }
  __threadfence();
  *out = *in;
}
__global__ void raise_flag(volatile int* flag) { *flag = 1; }
__global__ void increment(int* value) { ++*value; }
__global__ void say_ok() { printf("ok\n"); }

void flag_set_by_copy(cudaStream_t a, cudaStream_t b) {
  int *data = managed<int>(3), values[] = {1, 42};
  await<<<1, 1, 0, a>>>(data, data + 1, data + 2);
  for (int poll = 0; poll < 3; ++poll) CHECK(cudaStreamQuery(a) == cudaErrorNotReady);
  OK(cudaMemcpyAsync(data + 1, values + 1, sizeof(int), cudaMemcpyHostToDevice, b));
  OK(cudaMemcpyAsync(data, values, sizeof(int), cudaMemcpyHostToDevice, b));
  OK(cudaStreamSynchronize(a));
  CHECK(data[2] == 42);
}

void blocked_host_function(cudaStream_t a, cudaStream_t b) {
  int* data = managed<int>(2);
  std::promise<void> gate;
  OK(cudaLaunchHostFunc(
      a, [](void* gate) { static_cast<std::promise<void>*>(gate)->get_future().wait(); }, &gate));
  increment<<<1, 1, 0, a>>>(data);
  increment<<<1, 1, 0, b>>>(data + 1);
  OK(cudaStreamSynchronize(b));
  data[0] = data[1];
  gate.set_value();
  OK(cudaStreamSynchronize(a));
  CHECK(data[0] == 2);
}

int main() {
  const cudaStream_t a = new_stream(), b = new_stream();
  flag_set_by_copy(a, b);
  blocked_host_function(a, b);

  int *flag = managed<int>(1), *count = managed<int>(1);
  raise_flag<<<1, 1>>>(flag);
  wait_unseen(flag);

  // More than the queue holds, and then a launch that only the program's exit waits for.
  for (int i = 0; i < 20000; ++i) increment<<<1, 1>>>(count);
  CHECK(fetch(count) == 20000);
  if (failures == 0) say_ok<<<1, 1>>>();
}
