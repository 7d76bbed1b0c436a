// Rank 0 puts the workers' rows where they would belong if the workers finished in the order of their ranks.
// expect: order-dependence
// ranks: 3
// seeds: 1
#include <mpi.h>

#include "../gallery.cuh"

constexpr int kLength = 32;

__global__ void compute_row(int row, int* out) { out[threadIdx.x] = row * kLength + threadIdx.x; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int* rows = managed<int>(ranks * kLength);
  compute_row<<<1, kLength>>>(rank, rows);
  cudaDeviceSynchronize();

  if (rank != 0) MPI_Send(rows, kLength, MPI_INT, 0, 0, MPI_COMM_WORLD);
  for (int row = 1; rank == 0 && row < ranks; ++row) {
    MPI_Status status;
#ifdef FIXED
    MPI_Probe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
    const int worker = status.MPI_SOURCE;
    MPI_Recv(rows + worker * kLength, kLength, MPI_INT, worker, 0, MPI_COMM_WORLD, &status);
#else
    MPI_Recv(rows + row * kLength, kLength, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);  // <- here
#endif
  }
  MPI_Finalize();
  if (rank != 0) return 0;

  bool is_right = true;
  for (int i = 0; i < ranks * kLength; ++i) is_right &= rows[i] == i;
  return conclude(is_right);
}
