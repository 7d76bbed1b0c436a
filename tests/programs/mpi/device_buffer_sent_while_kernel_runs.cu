// A device buffer goes to MPI_Send before the kernel that fills it has been waited for.
// expect: stream-race
// ranks: 2
// seeds: 1
#include <mpi.h>
#include <cstdio>

__global__ void fill(int* halo) {
  halo[threadIdx.x] = threadIdx.x;  // <- here
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, got[64] = {}, *d_halo;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cudaMalloc(&d_halo, sizeof got);
  bool ok = true;
  if (rank == 1) {
    fill<<<1, 64>>>(d_halo);  // <- here
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    MPI_Send(d_halo, 64, MPI_INT, 0, 0, MPI_COMM_WORLD);  // <- here
  } else {
    MPI_Recv(d_halo, 64, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    cudaMemcpy(got, d_halo, sizeof got, cudaMemcpyDeviceToHost);
    ok = got[63] == 63;
    std::puts(ok ? "ok" : "wrong");
  }
  cudaFree(d_halo);
  MPI_Finalize();
  return !ok;
}
