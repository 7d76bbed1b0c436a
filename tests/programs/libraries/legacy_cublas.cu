// cublas.h: letters for options, scalars by value, results returned, and the status kept for later.
// expect: clean
// may-warn: api-error
// flags: -lcublas
// seeds: 1
#include <cublas.h>

#include "../api/check.h"

int main() {
  const float values[] = {1, 2, 3, 4};
  float *a, *c;
  CHECK(cublasInit() == CUBLAS_STATUS_SUCCESS);
  cublasAlloc(4, sizeof(float), reinterpret_cast<void**>(&a));
  cublasAlloc(4, sizeof(float), reinterpret_cast<void**>(&c));
  cublasSetVector(4, sizeof(float), values, 1, a, 1);
  cublasSgemm('n', 'T', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
  CHECK(cublasSasum(4, c, 1) == 116 && cublasIsamax(4, c, 1) == 4);
  cublasStrmm('L', 'U', 'N', 'U', 2, 2, 1, a, 2, c, 2);
  CHECK(fetch(c) == 104);
  const cuComplex* z = reinterpret_cast<cuComplex*>(a);
  CHECK(cublasCdotu(2, z, 1, z, 1).y == 28 && cublasGetError() == CUBLAS_STATUS_SUCCESS);
  cublasSgemv('X', 2, 2, 1, a, 2, a, 1, 0, c, 1);
  CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE && cublasGetError() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasFree(a) == CUBLAS_STATUS_SUCCESS && cublasShutdown() == CUBLAS_STATUS_SUCCESS);
  return report();
}
