// One rank makes two collective calls in the other order.
// expect: deadlock
// says: rank 2 calls ncclAllReduce
// flags: --devices 3 -lnccl
// seeds: 1
#include "parts/nccl_ranks.h"

int main() {
  start_all();
  in_group([](Rank& r) {
    if (r.number != 2) ncclBcast(r.in, 1, ncclInt, 0, r.comm, r.stream);
    ncclAllReduce(r.out, r.out, 1, ncclInt, ncclSum, r.comm, r.stream);
    if (r.number == 2) ncclBcast(r.in, 1, ncclInt, 0, r.comm, r.stream);
  });
  wait_for_all();
}
