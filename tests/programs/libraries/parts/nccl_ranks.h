// Three ranks of NCCL in one process, each with a device, a stream and two buffers that the host can read.
#pragma once

#include <nccl.h>

#include "../../expect.h"

constexpr int kRanks = 3, kCount = 2, kRoom = kRanks * kCount;

struct Rank {
  int number;
  ncclComm_t comm;
  cudaStream_t stream;
  int *in, *out;

  // Element i of its input is 10 * number + i + 1.
  void prepare(int own) {
    cudaSetDevice(number = own);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocManaged(&in, kRoom * sizeof(int));
    cudaMallocManaged(&out, kRoom * sizeof(int));
    for (int i = 0; i < kRoom; ++i) in[i] = 10 * own + i + 1, out[i] = 0;
  }
};

static Rank ranks[kRanks];

inline void start_all() {
  ncclComm_t comms[kRanks];
  EXPECT(ncclCommInitAll(comms, kRanks, nullptr) == ncclSuccess);
  for (int i = 0; i < kRanks; ++i) ranks[i].prepare(i), ranks[i].comm = comms[i];
}

template <class Call>
void in_group(Call call) {
  ncclGroupStart();
  for (Rank& rank : ranks) call(rank);
  ncclGroupEnd();
}

inline void wait_for_all() {
  for (Rank& rank : ranks) cudaStreamSynchronize(rank.stream);
}
