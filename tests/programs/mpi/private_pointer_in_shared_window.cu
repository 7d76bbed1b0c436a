// Rank 0 leaves a pointer to its own heap in a shared window, and rank 1 follows it.
// expect: invalid-pointer
// ranks: 2
// seeds: 1
#include <mpi.h>
#include <cstdio>
#include <new>
#include <vector>

struct Table {
#ifdef FIXED
  int rows[4] = {7, 7, 7, 7};
#else
  std::vector<int> rows = std::vector<int>(4, 7);
#endif
};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, unit;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Aint bytes = rank == 0 ? sizeof(Table) : 0;
  Table* table;
  MPI_Win window;
  MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &table, &window);  // <- here
  MPI_Win_shared_query(window, 0, &bytes, &unit, &table);
  MPI_Win_fence(0, window);
  if (rank == 0) new (table) Table;
  MPI_Win_fence(0, window);  // <- here
  const bool ok = table->rows[3] == 7;  // <- here
  MPI_Win_fence(0, window);
  if (rank == 0) table->~Table();
  if (rank == 1) std::puts(ok ? "ok" : "wrong");
  MPI_Win_free(&window);
  MPI_Finalize();
  return !ok;
}
