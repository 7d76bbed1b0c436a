// One rank gives a collective another count.
// expect: type-mismatch
// says: rank 2 gives ncclAllReduce 1 elements of ncclInt32
// flags: --devices 3 -lnccl
// seeds: 1
#include "parts/nccl_ranks.h"

int main() {
  start_all();
  in_group([](Rank& r) { ncclAllReduce(r.in, r.out, r.number == 2 ? 1 : 2, ncclInt, ncclSum, r.comm, r.stream); });
  wait_for_all();
}
