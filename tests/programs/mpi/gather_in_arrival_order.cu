// Rank 0 stores results in the order they arrive from any source, as if that were rank order.
// expect: order-dependence
// ranks: 5
// seeds: 1
#include <mpi.h>
#include <cstdio>

__global__ void square(int value, int* out) { *out = value * value; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size, result, *d_result;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  cudaMalloc(&d_result, sizeof(int));
  square<<<1, 1>>>(rank, d_result);
  cudaMemcpy(&result, d_result, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_result);
  bool ok = true;
  if (rank != 0) MPI_Send(&result, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  for (int i = 1; rank == 0 && i < size; ++i) {
    MPI_Status status;
    MPI_Recv(&result, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);  // <- here
#ifdef FIXED
    ok &= result == status.MPI_SOURCE * status.MPI_SOURCE;
#else
    ok &= result == i * i;
#endif
  }
  if (rank == 0) std::puts(ok ? "ok" : "wrong");
  MPI_Finalize();
  return !ok;
}
