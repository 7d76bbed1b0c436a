// The functions that move data or wait for other ranks, and that warpsan does not model. The library runs
// them.
#include "mpi/calls/call.h"

namespace warpsan::mpi {
namespace {

int refuse(const Call& call) { call.give_up(); }

}  // namespace

#define ONE(name) WARPSAN_MPI(name, refuse)
#define LARGE(name) ONE(name##_c)
#define COLLECTIVE(name, nonblocking) LARGE(name) LARGE(nonblocking) ONE(name##_init) LARGE(name##_init)

WARPSAN_MPI_WHEN(always, Session_init, refuse)

// clang-format off
// Intercommunicators, and processes that join later.
ONE(Intercomm_create) ONE(Intercomm_merge) ONE(Intercomm_create_from_groups) ONE(Comm_create_from_group)
ONE(Comm_spawn) ONE(Comm_spawn_multiple) ONE(Comm_accept) ONE(Comm_connect) ONE(Comm_join)
ONE(Comm_disconnect)

// Epochs of a window between groups of ranks.
ONE(Win_post) ONE(Win_start)

// New in MPI 4: more ways to send, persistent collectives, and the forms with large counts.
ONE(Isendrecv) ONE(Isendrecv_replace) ONE(Psend_init) ONE(Precv_init) ONE(Comm_idup_with_info)
ONE(Barrier_init)
COLLECTIVE(Bcast, Ibcast) COLLECTIVE(Gather, Igather) COLLECTIVE(Gatherv, Igatherv)
COLLECTIVE(Scatter, Iscatter) COLLECTIVE(Scatterv, Iscatterv) COLLECTIVE(Allgather, Iallgather)
COLLECTIVE(Allgatherv, Iallgatherv) COLLECTIVE(Alltoall, Ialltoall) COLLECTIVE(Alltoallv, Ialltoallv)
COLLECTIVE(Alltoallw, Ialltoallw) COLLECTIVE(Reduce, Ireduce) COLLECTIVE(Allreduce, Iallreduce)
COLLECTIVE(Scan, Iscan) COLLECTIVE(Exscan, Iexscan) COLLECTIVE(Reduce_scatter, Ireduce_scatter)
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block) COLLECTIVE(Neighbor_allgather, Ineighbor_allgather)
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv) COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall)
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv) COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw)
LARGE(Send) LARGE(Ssend) LARGE(Bsend) LARGE(Rsend) LARGE(Isend) LARGE(Issend) LARGE(Ibsend) LARGE(Irsend)
LARGE(Recv) LARGE(Irecv) LARGE(Mrecv) LARGE(Imrecv) LARGE(Sendrecv) LARGE(Sendrecv_replace) LARGE(Isendrecv)
LARGE(Isendrecv_replace) LARGE(Send_init) LARGE(Ssend_init) LARGE(Bsend_init) LARGE(Rsend_init)
LARGE(Recv_init) LARGE(Buffer_attach) LARGE(Pack) LARGE(Unpack) LARGE(Pack_external) LARGE(Unpack_external)
LARGE(Reduce_local) LARGE(Put) LARGE(Get) LARGE(Accumulate) LARGE(Get_accumulate) LARGE(Rput) LARGE(Rget)
LARGE(Raccumulate) LARGE(Rget_accumulate) LARGE(Win_create) LARGE(Win_allocate) LARGE(Win_allocate_shared)
LARGE(Type_contiguous) LARGE(Type_vector) LARGE(Type_indexed) LARGE(Type_create_hvector)
LARGE(Type_create_hindexed) LARGE(Type_create_indexed_block) LARGE(Type_create_hindexed_block)
LARGE(Type_create_struct) LARGE(Type_create_subarray) LARGE(Type_create_darray) LARGE(Type_create_resized)
LARGE(File_read) LARGE(File_read_at) LARGE(File_read_shared) LARGE(File_read_all) LARGE(File_read_at_all)
LARGE(File_read_ordered) LARGE(File_iread) LARGE(File_iread_at) LARGE(File_iread_shared)
LARGE(File_iread_all) LARGE(File_iread_at_all) LARGE(File_read_all_begin) LARGE(File_read_at_all_begin)
LARGE(File_read_ordered_begin) LARGE(File_write) LARGE(File_write_at) LARGE(File_write_shared)
LARGE(File_write_all) LARGE(File_write_at_all) LARGE(File_write_ordered) LARGE(File_iwrite)
LARGE(File_iwrite_at) LARGE(File_iwrite_shared) LARGE(File_iwrite_all) LARGE(File_iwrite_at_all)
LARGE(File_write_all_begin) LARGE(File_write_at_all_begin) LARGE(File_write_ordered_begin)
// clang-format on

}  // namespace warpsan::mpi
