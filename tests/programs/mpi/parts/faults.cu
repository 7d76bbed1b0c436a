// MPI programs that go wrong, chosen by the first argument. tests/unit/command/mpi.cpp runs them on three ranks.
// A line that ends in `// SCENE: KIND` is the first location of such a finding, and there are no others.
#include <mpi.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <string>
#include <vector>

const MPI_Comm world = MPI_COMM_WORLD;
int rank, left, right;

__global__ void fill(int* data) { data[threadIdx.x] = 1; }                          // buffers: stream-race
__global__ void race(int* data) { *data = threadIdx.x; }                            // dies: data-race
__global__ void third(int* const* object, int* out) { *out = (*object)[2]; }        // vector: invalid-pointer

int* fresh(int count, bool is_written = true) {
  int* made;
  cudaMalloc(&made, count * sizeof(int));
  if (is_written) cudaMemset(made, 0, count * sizeof(int));
  cudaDeviceSynchronize();
  return made;
}

void buffers() {
  int *in = fresh(8), *out = fresh(8), *other = fresh(8), host[8] = {}, staged[8];
  MPI_Request request;
  MPI_Irecv(in, 8, MPI_INT, left, 0, world, &request);
  MPI_Send(out, 8, MPI_INT, right, 0, world);
  cudaFree(other);  // No synchronise stands in for MPI_Wait.
  fill<<<1, 8>>>(in);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allreduce(in, out, 8, MPI_INT, MPI_SUM, world);  // buffers: stream-race
  cudaDeviceSynchronize();

  MPI_Isend(host, 8, MPI_INT, right, 0, world, &request);
  host[3] = rank;  // buffers: stream-race
  MPI_Recv(staged, 8, MPI_INT, left, 0, world, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Ibcast(staged, 8, MPI_INT, 0, world, &request);
  cudaMemcpy(in, staged, sizeof staged, cudaMemcpyHostToDevice);  // buffers: stream-race
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  int* half = fresh(8, false);
  MPI_Sendrecv(out, 4, MPI_INT, right, 0, half, 8, MPI_INT, left, 0, world, MPI_STATUS_IGNORE);
  MPI_Allreduce(half, out, 4, MPI_INT, MPI_SUM, world);
  MPI_Allreduce(half, out, 8, MPI_INT, MPI_SUM, world);  // buffers: uninitialized-read

  MPI_Gather(host, 1, rank == 2 ? MPI_FLOAT : MPI_INT, staged, 1, MPI_INT, 0, world);  // buffers: type-mismatch
  MPI_Barrier(world);
  if (rank == 1) MPI_Send(out, 8 * sizeof(int), MPI_INT, 0, 0, world);  // buffers: out-of-bounds
  MPI_Barrier(world);
}

void cycles() {
  int value = 0;
  for (int round = 0; round < 3; ++round) {
    MPI_Send(&rank, 1, MPI_INT, right, 0, world);  // cycles: deadlock
    MPI_Recv(&value, 1, MPI_INT, left, 0, world, MPI_STATUS_IGNORE);
  }
  std::printf("%d went on\n", rank);
  if (rank == 0) MPI_Bcast(&value, 1, MPI_INT, 0, world);  // cycles: deadlock
  MPI_Barrier(world);
}

void dies() {
  if (rank != 1) race<<<1, 2>>>(fresh(1));
  cudaDeviceSynchronize();
  MPI_Barrier(world);
  if (rank == 2) std::raise(SIGKILL);
  MPI_Barrier(world);
}

void aborts() {
  if (rank == 1) MPI_Abort(world, 7);
  MPI_Barrier(world);
}

// Both ranks would seem to send first, if the calls that warpsan does not follow counted for nothing.
void unmodelled() {
  MPI_Comm half, between;
  MPI_Comm_split(world, rank == 0, 0, &half);
  MPI_Request request;
  int late = 0, value = rank;
  MPI_Irecv(&late, 1, MPI_INT, MPI_ANY_SOURCE, 3, world, &request);
  MPI_Intercomm_create(half, 0, world, rank == 0, 1, &between);  // unmodelled: unsupported
  MPI_Ssend(&rank, 1, MPI_INT, right, 3, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allreduce(&late, &value, 1, MPI_INT, MPI_SUM, world);
  if (rank == 0) std::printf("%d\n", value);
}

void vector() {
  const std::vector<int> rows(4, 7);
  int* copy = fresh(sizeof rows / sizeof(int));
  cudaMemcpy(copy, &rows, sizeof rows, cudaMemcpyHostToDevice);
  third<<<1, 1>>>(reinterpret_cast<int**>(copy), fresh(1));
  cudaDeviceSynchronize();
}

// The C library follows the pointer, so that only the crash shows it.
void library() {
  char** text;
  MPI_Win window;
  MPI_Aint size = rank == 0 ? sizeof *text : 0;
  int unit;
  MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, world, &text, &window);
  MPI_Win_shared_query(window, 0, &size, &unit, &text);
  if (rank == 0) *text = std::strcpy(new char[1 << 24], "private");  // library: invalid-pointer
  MPI_Win_fence(0, window);
  if (rank == 1) std::puts(*text);
  MPI_Win_free(&window);
}

// Rank 2's message can only come first if rank 1's was buffered.
void overtakes() {
  int value = 0;
  if (rank == 1) for (const int to : {0, 2}) MPI_Send(&rank, 1, MPI_INT, to, 0, world);
  if (rank == 2) MPI_Recv(&value, 1, MPI_INT, 1, 0, world, MPI_STATUS_IGNORE);
  if (rank == 2) MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
  for (int i = 0; rank == 0 && i < 2; ++i) {
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE);
    std::printf("%d", value);
  }
}

void arrivals() {
  int value = 0;
  for (int i = 0; rank != 0 && i < 12; ++i) MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
  for (int i = 0; rank == 0 && i < 24; ++i) {
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE);
    std::printf("%d", value);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  left = (rank + 2) % 3;
  right = (rank + 1) % 3;
#define SCENE(name) if (argv[1] == std::string(#name)) name();
  SCENE(buffers) SCENE(cycles) SCENE(dies) SCENE(aborts) SCENE(unmodelled) SCENE(vector) SCENE(library)
  SCENE(overtakes) SCENE(arrivals)
  MPI_Finalize();
}
