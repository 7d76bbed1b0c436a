// Both ranks send before they receive, which works only while the library buffers the messages.
// expect: deadlock
// ranks: 2
// seeds: 1
#include <mpi.h>
#include <cstdio>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, theirs = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int peer = 1 - rank;
#ifdef FIXED
  MPI_Sendrecv(&rank, 1, MPI_INT, peer, 0, &theirs, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
  MPI_Send(&rank, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);  // <- here
  MPI_Recv(&theirs, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#endif
  if (rank == 0) std::puts(theirs == peer ? "ok" : "wrong");
  MPI_Finalize();
  return theirs != peer;
}
