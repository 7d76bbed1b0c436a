// A tour of MPI on device memory, in which nothing is wrong and every result is checked.
// expect: clean
// ranks: 3
#include <mpi.h>
#include <mpi-ext.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#define CHECK(holds) ((holds) ? void() : (std::printf("rank %d, line %d\n", rank, __LINE__), std::exit(1)))

constexpr int kRanks = 3;
const MPI_Comm world = MPI_COMM_WORLD;
int rank, left, right;
using Ints = std::vector<int>;

__global__ void count_from(int first, int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = first + threadIdx.x; }

int* fresh(int count) {
  int* made;
  cudaMalloc(&made, count * sizeof(int));
  return made;
}

int* counting(int first, int count, int blocks = 1) {
  int* made = fresh(count * blocks);
  count_from<<<blocks, count>>>(first, made);
  cudaStreamSynchronize(0);
  return made;
}

Ints fetch(const int* data, int count) {
  Ints got(count);
  cudaMemcpy(got.data(), data, count * sizeof(int), cudaMemcpyDeviceToHost);
  return got;
}

void messages() {
  int *out = counting(10 * rank, 4), *in = fresh(8), count = 0;
  MPI_Status status;
  MPI_Sendrecv(out, 4, MPI_INT32_T, right, 5, in, 8, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 4 && status.MPI_SOURCE == left && status.MPI_TAG == 5 && fetch(in, 4)[3] == 10 * left + 3);
  MPI_Sendrecv_replace(in, 4, MPI_INT, right, 0, left, 0, world, MPI_STATUS_IGNORE);
  CHECK(fetch(in, 1)[0] == 10 * right);
  MPI_Sendrecv(out, 4, MPI_INT, MPI_PROC_NULL, 0, in, 4, MPI_INT, MPI_PROC_NULL, 0, world, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL);

  // Too long to be buffered, while a kernel works on other memory.
  int *large = counting(rank, 256, 128), *room = fresh(256 * 128);
  MPI_Request requests[2];
  MPI_Irecv(room, 256 * 128, MPI_INT, left, 0, world, &requests[0]);
  MPI_Isend(large, 256 * 128, MPI_INT, right, 0, world, &requests[1]);
  count_from<<<1, 8>>>(0, in);
  for (int done = 0; !done;) MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
  CHECK(requests[0] == MPI_REQUEST_NULL && fetch(room, 256 * 128).back() == left + 255);

  MPI_Recv_init(in, 4, MPI_INT, left, 0, world, &requests[0]);
  MPI_Ssend_init(out, 4, MPI_INT, right, 0, world, &requests[1]);
  for (int round = 0, index = 0; round < 2; ++round) {
    MPI_Startall(2, requests);
    int seen = 0;
    while (MPI_Waitany(2, requests, &index, &status), index != MPI_UNDEFINED) seen += 1 + index;
    CHECK(seen == 3 && fetch(in, 1)[0] == 10 * left);
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);

  char attached[64 + MPI_BSEND_OVERHEAD];
  MPI_Buffer_attach(attached, sizeof attached);
  MPI_Bsend(out, 3, MPI_INT, right, 7, world);
  MPI_Message message;
  MPI_Mprobe(MPI_ANY_SOURCE, 7, world, &message, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Mrecv(in + 4, count, MPI_INT, &message, &status);
  CHECK(count == 3 && fetch(in, 7)[6] == 10 * left + 2);
  void* detached;
  MPI_Buffer_detach(&detached, &count);

  // Polls that give up are no deadlock.
  int found = 0, never = 0;
  for (int i = 0; i < 100; ++i) MPI_Iprobe(MPI_ANY_SOURCE, 99, world, &found, &status);
  MPI_Irecv(&never, 1, MPI_INT, left, 99, world, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], &status);
  MPI_Test_cancelled(&status, &count);
  CHECK(!found && count);
}

void one_sender_keeps_its_order() {
  for (int i = 0; rank != 0 && i < 5; ++i) MPI_Send(&i, 1, MPI_INT, 0, i % 2, world);
  int next[kRanks] = {};
  for (int i = 0, value; rank == 0 && i < 5 * (kRanks - 1); ++i) {
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, &status);
    MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, world, &status);
    CHECK(value == next[status.MPI_SOURCE]++);
  }
  MPI_Barrier(world);
}

void datatypes() {
  // Two columns of one matrix interleave, and share no byte.
  int* matrix = counting(100 * rank, 12);
  MPI_Datatype column, last_column;
  MPI_Type_vector(3, 1, 4, MPI_INT, &column);
  const int sizes[] = {3, 4}, part[] = {3, 1}, start[] = {0, 3};
  MPI_Type_create_subarray(2, sizes, part, start, MPI_ORDER_C, MPI_INT, &last_column);
  MPI_Type_commit(&column);
  MPI_Type_commit(&last_column);
  MPI_Request requests[2];
  MPI_Irecv(matrix, 1, last_column, left, 0, world, &requests[0]);
  MPI_Type_free(&last_column);
  MPI_Isend(matrix + 2, 1, column, right, 0, world, &requests[1]);
  count_from<<<1, 2>>>(0, matrix + 4);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
  CHECK(fetch(matrix, 12)[11] == 100 * left + 10);

  struct Pair { double value; int index; } own[2] = {{1.0 * rank, rank}, {2, 3}}, other[2];
  const int lengths[] = {1, 1};
  const MPI_Aint offsets[] = {offsetof(Pair, value), offsetof(Pair, index)};
  const MPI_Datatype members[] = {MPI_DOUBLE, MPI_INT};
  MPI_Datatype pair;
  MPI_Type_create_struct(2, lengths, offsets, members, &pair);
  MPI_Type_commit(&pair);
  MPI_Sendrecv(own, 2, pair, right, 0, other, 2, MPI_DOUBLE_INT, left, 0, world, MPI_STATUS_IGNORE);
  MPI_Type_free(&pair);
  CHECK(other[0].index == left && other[1].index == 3);
}

void add(void* from, void* to, int* count, MPI_Datatype*) {
  for (int i = 0; i < *count; ++i) static_cast<int*>(to)[i] += static_cast<int*>(from)[i];
}

void collectives() {
  int *own = counting(10 * rank, kRanks), *all = fresh(kRanks);
  MPI_Gather(own, 1, MPI_INT, all, 1, MPI_INT, 1, world);
  MPI_Bcast(all, kRanks, MPI_INT, 1, world);
  CHECK(fetch(all, kRanks) == Ints({0, 10, 20}));
  MPI_Alltoall(own, 1, MPI_INT, all, 1, MPI_INT, world);
  CHECK(fetch(all, kRanks) == Ints({rank, 10 + rank, 20 + rank}));
  const int counts[] = {1, 1, 1}, backwards[] = {2, 1, 0};
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, counts, backwards, MPI_INT, world);
  CHECK(fetch(all, kRanks) == Ints({2, 11, 20}));
  MPI_Scatterv(own, counts, backwards, MPI_INT, all, 1, MPI_INT, 2, world);
  CHECK(fetch(all, 1)[0] == 22 - rank);
  MPI_Reduce_scatter_block(own, all, 1, MPI_INT, MPI_SUM, world);
  CHECK(fetch(all, 1)[0] == 30 + 3 * rank);
  MPI_Exscan(own, all, 1, MPI_INT, MPI_MAX, world);
  CHECK(rank == 0 || fetch(all, 1)[0] == 10 * left);

  MPI_Op sum;
  MPI_Op_create(add, 1, &sum);
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, own, kRanks, MPI_INT, sum, world, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Op_free(&sum);
  CHECK(fetch(own, kRanks) == Ints({30, 33, 36}));
}

void communicators() {
  MPI_Comm reversed, line, pair = MPI_COMM_NULL;
  MPI_Comm_split(world, 0, -rank, &reversed);
  const int size = kRanks, is_periodic = 0;
  MPI_Cart_create(reversed, 1, &size, &is_periodic, 0, &line);
  int beside[2] = {-1, -1};
  MPI_Neighbor_allgather(&rank, 1, MPI_INT, beside, 1, MPI_INT, line);
  CHECK(beside[0] == (rank == 2 ? -1 : rank + 1) && beside[1] == rank - 1);

  // One tag on two communicators, received in the other order.
  int got[2];
  MPI_Request requests[2];
  MPI_Isend(&left, 1, MPI_INT, right, 0, world, &requests[0]);
  MPI_Isend(&rank, 1, MPI_INT, 2 - right, 0, reversed, &requests[1]);
  MPI_Recv(&got[0], 1, MPI_INT, MPI_ANY_SOURCE, 0, reversed, MPI_STATUS_IGNORE);
  MPI_Comm_free(&reversed);
  MPI_Recv(&got[1], 1, MPI_INT, left, 0, world, MPI_STATUS_IGNORE);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(got[0] == left && got[1] == right);

  MPI_Group everyone, two;
  const int outsider = 0;
  MPI_Comm_group(world, &everyone);
  MPI_Group_excl(everyone, 1, &outsider, &two);
  if (rank != outsider) {
    MPI_Comm_create_group(world, two, 0, &pair);
    MPI_Allreduce(&rank, got, 1, MPI_INT, MPI_PROD, pair);
    CHECK(got[0] == 2);
    MPI_Comm_free(&pair);
  }
  MPI_Comm_free(&line);
}

// A pointer in a window is fine as long as only its owner follows it.
void windows() {
  struct Part { int* mine; int value; }* part;
  MPI_Win window;
  MPI_Win_allocate_shared(sizeof(Part), 1, MPI_INFO_NULL, world, &part, &window);
  Ints numbers{rank};
  MPI_Win_fence(0, window);
  *part = {numbers.data(), -1};
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, right, offsetof(Part, value), 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  CHECK(part->mine[0] == rank && part->value == left);
  MPI_Win_free(&window);
}

// The main thread waits for a message that another thread has yet to cause.
void threads() {
  int got = -1;
  std::thread late([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    MPI_Send(&rank, 1, MPI_INT, right, 0, world);
  });
  MPI_Recv(&got, 1, MPI_INT, left, 0, world, MPI_STATUS_IGNORE);
  late.join();
  CHECK(got == left);
}

int main(int argc, char** argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(world, &rank);
  left = (rank + kRanks - 1) % kRanks;
  right = (rank + 1) % kRanks;
  CHECK(MPIX_CUDA_AWARE_SUPPORT && MPIX_Query_cuda_support() && level == MPI_THREAD_MULTIPLE);
  for (auto part : {messages, one_sender_keeps_its_order, datatypes, collectives, communicators, windows, threads}) part();
  MPI_Finalize();
  if (rank == 0) std::puts("ok");
}
