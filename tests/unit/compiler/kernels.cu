// Small kernels, each with what the compiler's analyses must find in it. They are compiled and never run.
//
//   traits:  all of its abi::trait bits. A missing one would switch off a check that the kernel needs.
//   writes:  the offsets of the pointer parameters that it may write through.
//   engine:  `warps`; `rows` if that needs blockDim.x to be a multiple of 32; or why it stays on threads.
//
// `<- polls` marks each read that is taken for a flag's, and `<- cannot race` each access whose race check is
// skipped. What is not said must not be found.

// ---- Origins: where a pointer comes from.

// writes: 0
// engine: warps
__global__ void copy(int* out, const int* in) { out[threadIdx.x] = in[threadIdx.x]; }

// writes: 0 8
// engine: warps
__global__ void write_either(int* a, int* b, const int* in) { (in[0] != 0 ? a : b)[threadIdx.x] = 1; }

struct Pair {
  const int* in;
  int* out;
};

// writes: 8
// engine: warps
__global__ void write_member(Pair pair) { pair.out[threadIdx.x] = pair.in[threadIdx.x]; }

// writes: 0
// engine: warps
__global__ void cast_away_const(const int* in) { const_cast<int*>(in)[threadIdx.x] = 1; }

// writes: 0
// engine: warps
__global__ void write_in_ptx(int* out) { asm volatile("st.global.u32 [%0], 1;" ::"l"(out + threadIdx.x)); }

// traits: writes_anywhere
// engine: warps
__global__ void write_loaded_pointer(int* const* table) { *table[threadIdx.x] = 1; }

// A volatile local is nobody else's business.
// writes: 0
// engine: warps
__global__ void volatile_local(int* out) {
  volatile int own = 1;
  out[threadIdx.x] = own;
}

// ---- Effects: atomics, fences and barriers.

// writes: 0
// engine: warps
__global__ void count(int* total) { atomicAdd(total, 1); }

// traits: ordered_atomics
// writes: 0
// engine: warps
__global__ void sum_floats(float* total) { atomicAdd(total, 1.0F); }

// traits: ordered_atomics
// writes: 0
// engine: warps
__global__ void add_and_limit(int* total) {
  atomicAdd(total, 1);
  atomicMin(total, 9);
}

// traits: block_scopes
// writes: 0
// engine: warps
__global__ void count_in_block(int* totals) { atomicAdd_block(totals + blockIdx.x, 1); }

// traits: communicates observes_global
// writes: 0 8
// engine: warps
__global__ void take_ticket(int* next, int* out) { out[atomicAdd(next, 1)] = 1; }

// Nobody in this launch reads what the fence publishes.
// traits: fences_device
// writes: 0
// engine: warps
__global__ void fence_alone(int* out) {
  out[threadIdx.x] = 1;
  __threadfence();
}

// traits: communicates observes_global syncs_threads syncs_blocks fences_device
// writes: 0 8
// engine: warps
__global__ void last_block(int* done, int* out) {
  if (atomicAdd(done, 1) != 7) return;  // <- polls
  __threadfence();
  out[0] = 1;
}

// traits: communicates observes_global syncs_threads
// writes: 0 8
// engine: warps
__global__ void fence_of_block(int* done, int* out) {
  if (atomicAdd(done, 1) != 7) return;  // <- polls
  __threadfence_block();
  out[0] = 1;
}

// traits: syncs_warps
// engine: warps
__global__ void whole_warp_barrier() { __syncwarp(); }

// traits: syncs_threads
// engine: warps
__global__ void half_warp_barrier() {
  if (threadIdx.x < 16) __syncwarp(0xffff);
}

// traits: barriers syncs_threads
// engine: it has named barriers
__global__ void named_barrier() { asm volatile("bar.sync 1, 64;"); }

// A function that calls itself cannot be inlined, so its caller must inherit what it does.
__device__ void descend(int* out, int depth) {
  if (depth > 0) descend(out, depth - 1);
  __syncwarp();
  out[depth] = 1;
}

// traits: deep_stack syncs_warps writes_anywhere
// writes: 0
// engine: it has calls that were not inlined
__global__ void recursion(int* out, int depth) {
  out[0] = 0;
  descend(out, depth);
}

// ---- Loops that wait.

// traits: communicates observes_global spins
// engine: each of its threads waits on its own
__global__ void wait_for_flag(const volatile int* flag) {
  while (*flag == 0) {  // <- polls
  }
}

// traits: communicates observes_global spins
// engine: each of its threads waits on its own
__global__ void read_before_loop(const volatile int* flag) {
  int seen = *flag;                // <- polls
  while (seen == 0) seen = *flag;  // <- polls
}

// traits: communicates observes_global ordered_atomics spins
// writes: 0
// engine: warps
__global__ void take_lock(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {  // <- polls
  }
}

// traits: communicates spins
// engine: warps
__global__ void wait_without_volatile(const int* flag) {
  while (*flag == 0) {
  }
}

// It reads another element each time, so it waits for nobody.
// traits: communicates observes_global
// writes: 8
// engine: its threads walk through data of different lengths
__global__ void search(const volatile int* in, int* out) {
  int i = 0;
  while (i < 64 && in[i] == 0) ++i;
  out[threadIdx.x] = i;
}

// ---- Divergence: whether a warp's lanes stay together where they must meet.

// traits: barriers
// engine: warps
__global__ void barrier_by_block(int rounds) {
  for (int i = 0; i < rounds + blockIdx.x; ++i) __syncthreads();
}

// traits: barriers
// engine: its lanes may be apart at a barrier
__global__ void barrier_by_lane() {
  for (int i = 0; i < threadIdx.x % 3; ++i) __syncthreads();
  __syncthreads();
}

// writes: 0
// engine: warps
__global__ void two_shuffles(int* data) {
  int x = data[threadIdx.x];
  if (threadIdx.x % 2 == 0)
    x = __shfl_sync(~0U, x, 0) + 1;
  else
    x = __shfl_xor_sync(~0U, x, 1) * 3;
  data[threadIdx.x] = x;
}

// writes: 0
// engine: rows
__global__ void two_shuffles_by_warp(int* data) {
  int x = data[threadIdx.x];
  if (threadIdx.x / 32 == 0)
    x = __shfl_sync(~0U, x, 0) + 1;
  else
    x = __shfl_xor_sync(~0U, x, 1) * 3;
  data[threadIdx.x] = x;
}

// ---- Intervals between barriers.

// traits: barriers
// writes: 0
// engine: warps
__global__ void mirror(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // <- cannot race
}

// The next round's write follows the read with no barrier between.
// traits: barriers
// writes: 0
// engine: warps
__global__ void mirror_in_rounds(int* out, int rounds) {
  __shared__ int tile[64];
  for (int i = 0; i < rounds; ++i) {
    tile[threadIdx.x] = i;
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
  }
}

// traits: barriers
// writes: 0
// engine: warps
__global__ void two_tiles(int* out) {
  __shared__ int from[64], to[64];
  from[threadIdx.x] = 1;
  __syncthreads();
  const int x = from[63 - threadIdx.x];  // <- cannot race
  to[threadIdx.x] = x;
  out[threadIdx.x] = to[63 - threadIdx.x];
}

// Both names are the same memory.
// traits: barriers
// writes: 0
// engine: warps
__global__ void two_dynamic_names(int* out) {
  extern __shared__ int first[], second[];
  __syncthreads();
  first[threadIdx.x] = 1;
  out[threadIdx.x] = second[63 - threadIdx.x];
}

// The copy may land after the barrier.
// traits: barriers
// writes: 0
// engine: warps
__global__ void copy_in_flight(int* out, const int* in) {
  __shared__ int tile[64];
  const auto slot = static_cast<unsigned>(__cvta_generic_to_shared(tile + threadIdx.x));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(slot), "l"(in + threadIdx.x));
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
