// Every way to order work with other work and with the host. None of them is a race.
// expect: clean
#include <future>
#include <thread>
#include <vector>

#include "../api/check.h"

__global__ void add(int* value, int amount) { *value += amount; }
__global__ void fill_every_other(char* bytes) { bytes[2 * threadIdx.x] = 1; }
__global__ void count(int* counter) { atomicAdd_system(counter, 1); }

// Waits for its turn, adds to the value, and passes the turn on.
__global__ void take_turns(volatile int* turn, int* value, int first, int end) {
  for (int own = first; own < end; own += 2) {
    while (*turn != own) {
    }
    __threadfence_system();
    *value += 1;
    __threadfence_system();
    *turn = own + 1;
  }
}

void events_and_polls(cudaStream_t a, cudaStream_t b) {
  int* value = managed<int>(1);
  cudaEvent_t start, end;
  float milliseconds = -1;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, a));
  add<<<1, 1, 0, a>>>(value, 1);
  follow(b, a);
  add<<<1, 1, 0, b>>>(value, 2);
  OK(cudaEventRecord(end, b));
  int polls = 0;
  while (cudaEventQuery(end) == cudaErrorNotReady) ++polls;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(polls > 0 && *value == 3 && milliseconds > 0);
}

void disjoint_or_atomic(cudaStream_t a, cudaStream_t b) {
  char* bytes = managed<char>(65);
  int* counter = managed<int>(1);
  fill_every_other<<<1, 32, 0, a>>>(bytes);
  fill_every_other<<<1, 32, 0, b>>>(bytes + 1);
  count<<<2, 8, 0, a>>>(counter);
  count<<<2, 8, 0, b>>>(counter);
  bytes[64] = 2;
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  OK(cudaDeviceSynchronize());
  CHECK(bytes[0] + bytes[63] + bytes[64] == 4 && *counter == 33);
}

void flags(cudaStream_t a, cudaStream_t b) {
  int* value = managed<int>(1);
  volatile int* turn = managed<int>(1);
  take_turns<<<1, 1, 0, a>>>(turn, value, 0, 40);
  take_turns<<<1, 1, 0, b>>>(turn, value, 1, 40);
  OK(cudaDeviceSynchronize());

  take_turns<<<1, 1, 0, a>>>(turn, value, 41, 50);
  for (int own = 40; own < 50; own += 2) {
    while (*turn != own) {
    }
    *value += 1;
    *turn = own + 1;
  }
  OK(cudaStreamSynchronize(a));

  // The kernel waits for another thread while this one waits for the kernel.
  take_turns<<<1, 1, 0, a>>>(turn, value, 51, 52);
  std::thread helper([=] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    *value += 1;
    *turn = 51;
  });
  OK(cudaStreamSynchronize(a));
  helper.join();
  CHECK(*value == 52);
}

void host_functions(cudaStream_t stream) {
  int* value = managed<int>(1);
  std::promise<void> done;
  add<<<1, 1, 0, stream>>>(value, 3);
  OK(cudaLaunchHostFunc(stream, [](void* data) { *static_cast<int*>(data) *= 10; }, value));
  add<<<1, 1, 0, stream>>>(value, 4);
  const auto notify = [](cudaStream_t, cudaError_t, void* data) {
    static_cast<std::promise<void>*>(data)->set_value();
  };
  OK(cudaStreamAddCallback(stream, notify, &done, 0));
  done.get_future().wait();
  CHECK(*value == 34);
  OK(cudaStreamSynchronize(stream));
}

void host_threads() {
  int* values = managed<int>(4);
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([=] {
      for (int i = 0; i < 20; ++i) {
        add<<<1, 1, 0, cudaStreamPerThread>>>(values + t, 1);
        cudaStreamSynchronize(cudaStreamPerThread);
        values[t] += 1;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int t = 0; t < 4; ++t) CHECK(values[t] == 40);
}

int main() {
  const cudaStream_t a = new_stream(), b = new_stream();
  events_and_polls(a, b);
  disjoint_or_atomic(a, b);
  flags(a, b);
  host_functions(a);
  host_threads();
  return report();
}
