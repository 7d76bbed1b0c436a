// Shared objects are never constructed, wherever they are declared.
// expect: clean
#include "../expect.h"

struct Tally {
  int count;
  __device__ Tally() : count(-1) { __trap(); }
  __device__ ~Tally() { __trap(); }
};

// Each block has its own object, which nothing constructs.
template <class Object>
__device__ void count_threads(Object& object) {
  EXPECT(__isShared(&object));
  if (threadIdx.x == 0) object.count = 0;
  __syncthreads();
  atomicAdd(&object.count, 1);
  __syncthreads();
  EXPECT(object.count == blockDim.x);
}

template <class Object>
struct Member {
  __device__ static void run() {
    __shared__ Object object;
    count_threads(object);
  }
};

template <class Object>
__global__ void in_template() {
  __shared__ Object objects[2];
  count_threads(objects[1]);
  Member<Object>::run();
  [] {
    __shared__ Object object;
    count_threads(object);
  }();
}

struct Owner {
  __device__ void method() {
    static __shared__ Tally tally;
    count_threads(tally);
  }
  friend __device__ void befriended(Owner) {
    __shared__ Tally tally;
    count_threads(tally);
  }
};

__global__ void plain() {
  __shared__ Tally first, second;
  count_threads(first);
  count_threads(second);
  Owner().method();
  befriended(Owner());
}

int main() {
  plain<<<2, 40>>>();
  in_template<Tally><<<2, 40>>>();
  return finish();
}
