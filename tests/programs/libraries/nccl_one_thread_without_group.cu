// One thread calls a collective for each rank with no group, and each rank but the first gathers in the wrong place.
// expect: deadlock api-error
// says: outside a group
// flags: --devices 3 -lnccl
// seeds: 1
#include "parts/nccl_ranks.h"

int main() {
  start_all();
  for (Rank& r : ranks) ncclAllGather(r.out, r.out, 1, ncclInt, r.comm, r.stream);  // <- here
  wait_for_all();
}
