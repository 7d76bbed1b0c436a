// Two ranks give one reduction different operations.
// expect: type-mismatch
// says: rank 1 gives MPI_MAX
// ranks: 2
#include <mpi.h>

#include <cstdio>

int main(int argc, char** argv) {
  int rank, one = 1, total;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef FIXED
  const MPI_Op operation = MPI_SUM;
#else
  const MPI_Op operation = rank == 0 ? MPI_SUM : MPI_MAX;
#endif
  MPI_Allreduce(&one, &total, 1, MPI_INT, operation, MPI_COMM_WORLD);  // <- here
  if (rank == 0) puts(total == 2 ? "ok" : "wrong");
  MPI_Finalize();
}
