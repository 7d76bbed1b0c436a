// A rank leaves out an NCCL collective and waits in MPI for the others, which wait for it in NCCL.
// expect: deadlock
// says: for rank 2, which never makes that call
// flags: -lnccl
// ranks: 3
// seeds: 1
#include <mpi.h>
#include <nccl.h>

#include "../expect.h"

int main(int argc, char** argv) {
  int rank, *values;
  ncclUniqueId id;
  ncclComm_t comm, pair;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) ncclGetUniqueId(&id);
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  EXPECT(ncclCommInitRank(&comm, 3, id, rank) == ncclSuccess);
  EXPECT(ncclCommSplit(comm, rank == 1 ? NCCL_SPLIT_NOCOLOR : 0, -rank, &pair, nullptr) == ncclSuccess);
  cudaMallocManaged(&values, 4 * sizeof(int));
  values[0] = rank + 1;

  // Rank 0 leaves its part queued, and waits in MPI for a rank that needs it.
  ncclGroupStart();
  ncclSend(values, 1, ncclInt, (rank + 1) % 3, comm, nullptr);
  ncclRecv(values + 1, 1, ncclInt, (rank + 2) % 3, comm, nullptr);
  ncclGroupEnd();
  if (pair != nullptr) ncclBroadcast(values, values + 2, 1, ncclInt, 0, pair, nullptr);
  if (rank != 0) cudaDeviceSynchronize();
  MPI_Barrier(MPI_COMM_WORLD);

#ifndef FIXED
  if (rank != 2)
#endif
    ncclAllReduce(values, values + 3, 1, ncclInt, ncclSum, comm, nullptr);  // <- here
  cudaDeviceSynchronize();
  MPI_Barrier(MPI_COMM_WORLD);
#ifdef FIXED
  EXPECT(values[1] == (rank + 2) % 3 + 1 && (rank == 1 || values[2] == 3) && values[3] == 6);
#endif
  ncclCommDestroy(comm);
  MPI_Finalize();
  if (rank == 0) puts("ok");
}
