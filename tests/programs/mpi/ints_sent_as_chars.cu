// Integers are sent as MPI_CHAR and received as MPI_INT.
// expect: type-mismatch
// ranks: 2
// seeds: 1
#include <mpi.h>
#include <cstdio>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, data[4] = {};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) {
    for (int i = 0; i < 4; ++i) data[i] = 1000 + i;
#ifdef FIXED
    MPI_Send(data, 4, MPI_INT, 0, 0, MPI_COMM_WORLD);
#else
    MPI_Send(data, 4, MPI_CHAR, 0, 0, MPI_COMM_WORLD);  // <- here
#endif
  } else {
    MPI_Recv(data, 4, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);  // <- here
    std::puts(data[3] == 1003 ? "ok" : "wrong");
  }
  MPI_Finalize();
  return data[3] != 1003;
}
