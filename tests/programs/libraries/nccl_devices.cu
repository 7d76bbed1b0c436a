// Every operation of NCCL over three devices: from one thread, from a graph, and from a thread for each rank.
// expect: clean
// flags: --devices 3 -lnccl
// seeds: 2
#include <algorithm>
#include <thread>
#include <vector>

#include "parts/nccl_ranks.h"

// Also clears the output for the next operation.
bool holds(int rank, std::vector<int> expected) {
  wait_for_all();
  expected.resize(kRoom);
  const bool is_equal = std::equal(expected.begin(), expected.end(), ranks[rank].out);
  std::fill_n(ranks[rank].out, kRoom, 0);
  return is_equal;
}

void collectives() {
  in_group([](Rank& r) { ncclAllReduce(r.in, r.out, 2, ncclInt, ncclSum, r.comm, r.stream); });
  EXPECT(holds(0, {33, 36}) && holds(1, {33, 36}) && holds(2, {33, 36}));
  in_group([](Rank& r) { ncclReduce(r.in, r.number == 1 ? r.out : nullptr, 2, ncclInt, ncclProd, 1, r.comm, r.stream); });
  EXPECT(holds(1, {1 * 11 * 21, 2 * 12 * 22}));
  in_group([](Rank& r) { ncclReduceScatter(r.in, r.out, 2, ncclInt, ncclMax, r.comm, r.stream); });
  EXPECT(holds(0, {21, 22}) && holds(1, {23, 24}) && holds(2, {25, 26}));
  in_group([](Rank& r) { ncclBroadcast(r.number == 2 ? r.in : nullptr, r.out, 1, ncclInt, 2, r.comm, r.stream); });
  EXPECT(holds(0, {21}) && holds(1, {21}) && holds(2, {21}));
  in_group([](Rank& r) { ncclGather(r.in, r.out, 1, ncclInt, 2, r.comm, r.stream); });
  EXPECT(holds(0, {}) && holds(2, {1, 11, 21}));
  in_group([](Rank& r) { ncclScatter(r.in, r.out, 2, ncclInt, 1, r.comm, r.stream); });
  EXPECT(holds(0, {11, 12}) && holds(1, {13, 14}) && holds(2, {15, 16}));
  in_group([](Rank& r) { ncclAlltoAll(r.in, r.out, 1, ncclInt, r.comm, r.stream); });
  EXPECT(holds(0, {1, 11, 21}) && holds(1, {2, 12, 22}) && holds(2, {3, 13, 23}));
  in_group([](Rank& r) {
    r.out[r.number] = 7 + r.number;
    ncclAllGather(r.out + r.number, r.out, 1, ncclInt, r.comm, r.stream);
  });
  EXPECT(holds(0, {7, 8, 9}) && holds(1, {7, 8, 9}) && holds(2, {7, 8, 9}));
}

void element_types() {
  in_group([](Rank& r) {
    *(__half*)r.out = __half(r.number == 0 ? 2048.0f : 1.0f);
    *(double*)(r.out + 2) = 3 * r.number;
    *(signed char*)(r.out + 4) = static_cast<signed char>(1 - 2 * r.number);
    ncclAllReduce(r.out, r.out, 1, ncclHalf, ncclSum, r.comm, r.stream);
    ncclAllReduce(r.out + 2, r.out + 2, 1, ncclDouble, ncclAvg, r.comm, r.stream);
    ncclAllReduce(r.out + 4, r.out + 4, 1, ncclInt8, ncclMin, r.comm, r.stream);
  });
  wait_for_all();
  const int* out = ranks[1].out;
  EXPECT(float(*(__half*)out) == 2048 && *(double*)(out + 2) == 3 && *(signed char*)(out + 4) == -3);
  for (Rank& r : ranks) std::fill_n(r.out, kRoom, 0);
}

void ring(Rank& r) {
  ncclSend(r.in, 2, ncclInt, (r.number + 1) % kRanks, r.comm, r.stream);
  ncclRecv(r.out, 2, ncclInt, (r.number + 2) % kRanks, r.comm, r.stream);
}

void graphs() {
  cudaGraphExec_t runs[kRanks];
  for (Rank& r : ranks) cudaStreamBeginCapture(r.stream, cudaStreamCaptureModeRelaxed);
  in_group(ring);
  in_group([](Rank& r) { ncclAllReduce(r.out, r.out + 2, 1, ncclInt, ncclSum, r.comm, r.stream); });
  for (Rank& r : ranks) {
    cudaGraph_t graph;
    cudaSetDevice(r.number);
    cudaStreamEndCapture(r.stream, &graph);
    cudaGraphInstantiate(&runs[r.number], graph, 0);
  }
  for (int again = 0; again < 2; ++again) {
    for (Rank& r : ranks) cudaGraphLaunch(runs[r.number], r.stream);
    EXPECT(holds(0, {21, 22, 33}) && holds(1, {1, 2, 33}) && holds(2, {11, 12, 33}));
  }
}

// Ranks 0 and 2 split off, in reverse order.
void own_thread(int number, ncclUniqueId id) {
  Rank& r = ranks[number];
  cudaSetDevice(number);
  ncclComm_t part;
  EXPECT(ncclCommInitRank(&r.comm, kRanks, id, number) == ncclSuccess);
  EXPECT(ncclCommSplit(r.comm, number % 2, -number, &part, nullptr) == ncclSuccess);
  ncclAllGather(r.in, r.out, 1, ncclInt, part, r.stream);
  ncclAllReduce(r.in, r.out + 2, 1, ncclInt, ncclSum, r.comm, r.stream);
  EXPECT(cudaStreamSynchronize(r.stream) == cudaSuccess);
  EXPECT(ncclCommDestroy(part) == ncclSuccess && ncclCommDestroy(r.comm) == ncclSuccess);
}

int main() {
  start_all();
  collectives();
  element_types();
  graphs();
  ncclUniqueId id;
  ncclGetUniqueId(&id);
  std::vector<std::thread> threads;
  for (int number = 0; number < kRanks; ++number) threads.emplace_back(own_thread, number, id);
  for (std::thread& thread : threads) thread.join();
  EXPECT(holds(0, {21, 1, 33}) && holds(1, {11, 0, 33}) && holds(2, {21, 1, 33}));
  return finish();
}
