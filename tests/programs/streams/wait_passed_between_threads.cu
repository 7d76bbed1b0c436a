// One thread queues a kernel and another waits for it. Each of these ways tells the first that it is over.
// expect: clean
#include <atomic>
#include <future>
#include <mutex>
#include <thread>

#include "../api/check.h"

__global__ void increment(int* value) { ++*value; }

template <class Tell, class Hear>
void hand_over(Tell tell, Hear hear) {
  int* value = managed<int>(1);
  const cudaStream_t stream = new_stream();
  increment<<<1, 1, 0, stream>>>(value);
  std::thread waiter([&] {
    cudaStreamSynchronize(stream);
    tell();
  });
  hear(stream);
  CHECK(*value == 1);
  waiter.join();
}

int main() {
  std::atomic<bool> over(false);
  hand_over([&] { over = true; }, [&](cudaStream_t) { while (!over) std::this_thread::yield(); });

  std::promise<void> promise;
  hand_over([&] { promise.set_value(); }, [&](cudaStream_t) { promise.get_future().wait(); });

  std::mutex mutex;
  bool is_over = false;
  const auto set = [&](bool value) {
    const std::lock_guard<std::mutex> lock(mutex);
    return is_over |= value;
  };
  hand_over([&] { set(true); }, [&](cudaStream_t) { while (!set(false)) continue; });

  hand_over([] {}, [](cudaStream_t stream) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    cudaStreamSynchronize(stream);
  });
  if (failures == 0) puts("ok");
}
