// Pivots count rows from 1, and these count from 0. Before that comes a routine that is not modelled.
// expect: unsupported out-of-bounds
// flags: -lcusolver
// says: the array of pivots has 0 at index 0
// seeds: 1
#include <cusolverDn.h>

#include "../api/check.h"

int main() {
  cusolverDnHandle_t h;
  cusolverDnCreate(&h);
  double *a = managed<double>(4), *b = managed<double>(2);
  int *pivots = managed<int>(2), *info = managed<int>(1), size;
  cusolverDnDgebrd_bufferSize(h, 2, 2, &size);                       // <- here
  cusolverDnDgetrs(h, CUBLAS_OP_N, 2, 1, a, 2, pivots, b, 2, info);  // <- here
}
