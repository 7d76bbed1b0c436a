// NCCL with a single rank, which is all that one GPU can show, and the statuses of misuse.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90 -lnccl
// seeds: 1
#include <nccl.h>

#include "library_data.h"

int main() {
  ncclUniqueId id;
  ncclComm_t comm, part, other[2];
  int size, rank;
  MUST(ncclGetUniqueId(&id));
  STATUS(ncclCommInitRank(&comm, 1, id, 1));
  MUST(ncclCommInitRank(&comm, 1, id, 0));
  float *in = filled<float>(8), *out = filled<float>(8, 1);
  MUST(ncclAllReduce(in, out, 2, ncclFloat, ncclAvg, comm, nullptr));
  MUST(ncclGroupStart());
  MUST(ncclRecv(out + 4, 3, ncclFloat, 0, comm, nullptr));
  MUST(ncclSend(in + 1, 3, ncclFloat, 0, comm, nullptr));
  MUST(ncclGroupEnd());
  show<float>("to itself", out, 8);
  MUST(ncclCommSplit(comm, 3, 9, &part, nullptr));
  MUST(ncclCommCount(part, &size));
  MUST(ncclCommUserRank(part, &rank));
  printf("rank %d of %d\n", rank, size);
  MUST(ncclCommDestroy(part));
  MUST(ncclCommSplit(comm, NCCL_SPLIT_NOCOLOR, 0, &part, nullptr));
  printf("without a color: %d\n", part == nullptr);

  STATUS(ncclBroadcast(in, out, 2, ncclFloat, 1, comm, nullptr));
  STATUS(ncclAllReduce(in, out, 2, ncclNumTypes, ncclSum, comm, nullptr));
  STATUS(ncclAllReduce(in, out, 2, ncclFloat, ncclNumOps, comm, nullptr));
  STATUS(ncclAllReduce(in, out, 2, ncclFloat, ncclSum, nullptr, nullptr));
  STATUS(ncclAllReduce(nullptr, nullptr, 0, ncclFloat, ncclSum, comm, nullptr));
  STATUS(ncclGroupEnd());
  MUST(ncclGroupStart());
  STATUS(ncclSend(in, 2, ncclFloat, 1, comm, nullptr));
  STATUS(ncclGroupEnd());
  const int absent = 64;
  STATUS(ncclCommInitAll(other, 1, &absent));
  STATUS(ncclCommDestroy(nullptr));
  STATUS(ncclCommDestroy(comm));
}
