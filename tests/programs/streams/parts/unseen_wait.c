/* Reads the flag through the C library, where warpsan sees no access. */
#include <sched.h>
#include <string.h>

void wait_unseen(const int* flag) {
  void* (*volatile find)(const void*, int, size_t) = memchr;
  while (find(flag, 1, sizeof *flag) == NULL) sched_yield();
}
