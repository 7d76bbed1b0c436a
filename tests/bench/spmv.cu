// CSR sparse matrix times vector: irregular rows, random columns, one row a thread.
#include "harness.h"

__global__ void spmv(int n, const int* start, const int* column, const float* value, const float* x,
                     float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0;
  for (int k = start[row], end = start[row + 1]; k < end; k++) sum += value[k] * x[column[k]];
  y[row] = sum;
}

static double run(Spmv& p) {
  DeviceArray<int> start(p.start), column(p.column);
  DeviceArray<float> value(p.value), x(p.x), y(p.out);
  double seconds = timed(
      [&] { spmv<<<p.n / p.block, p.block>>>(p.n, start.data, column.data, value.data, x.data, y.data); });
  y.copyTo(p.out);
  return seconds;
}

int main(int, char** argv) { return benchmark(run, parseScale(argv[1])); }
