// Each rank sends before it receives, and only a group lets both go on at once.
// expect: deadlock
// says: never receives
// flags: --devices 3 -lnccl
// seeds: 1
#include "parts/nccl_ranks.h"

int main() {
  start_all();
#ifdef FIXED
  ncclGroupStart();
#endif
  for (Rank& r : ranks) {
    ncclSend(r.in, 1, ncclInt, (r.number + 1) % kRanks, r.comm, r.stream);  // <- here
    ncclRecv(r.out, 1, ncclInt, (r.number + 2) % kRanks, r.comm, r.stream);
  }
#ifdef FIXED
  ncclGroupEnd();
#endif
  wait_for_all();
  EXPECT(ranks[0].out[0] == 21);
  return finish();
}
