// The kernel that overlaps with the exchange also reads the halos, which may not have arrived.
// expect: stream-race
// ranks: 2
// seeds: 1
#include <mpi.h>

#include <initializer_list>

#include "../gallery.cuh"

constexpr int kCells = 64;  // Of each rank, between two halo cells.

__global__ void add_neighbours(const int* in, int* out, int first) {
  const int i = first + threadIdx.x;
  out[i] = in[i - 1] + in[i + 1];  // <- here
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  int* in = managed<int>(kCells + 2);
  int* out = managed<int>(kCells + 2);
  for (int i = 1; i <= kCells; ++i) in[i] = 1;

  MPI_Request requests[4];
  MPI_Irecv(in, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(in + kCells + 1, 1, MPI_INT, right, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(in + kCells, 1, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(in + 1, 1, MPI_INT, left, 1, MPI_COMM_WORLD, &requests[3]);
#ifdef FIXED
  add_neighbours<<<1, kCells - 2>>>(in, out, 2);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  for (const int edge : {1, kCells}) add_neighbours<<<1, 1>>>(in, out, edge);
#else
  add_neighbours<<<1, kCells>>>(in, out, 1);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
#endif
  cudaDeviceSynchronize();

  int is_right = 1;
  for (int i = 1; i <= kCells; ++i) is_right &= out[i] == 2;
  MPI_Allreduce(MPI_IN_PLACE, &is_right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  MPI_Finalize();
  return rank == 0 ? conclude(is_right) : 0;
}
