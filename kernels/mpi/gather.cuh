// Tasks that rank 0 hands to whichever worker is free, with their results gathered in the order of the tasks.
#pragma once

#include <mpi.h>

#include "../library/context.cuh"

namespace kernels {

// `work(task, result)` queues what fills `length` floats of device memory in the context's stream. Rank 0
// gets all results, and the others an empty array. A rank that is alone does the work itself.
template <class Work>
DeviceArray<float> gather_from_workers(Context& context, MPI_Comm team, int tasks, int length, Work work) {
  constexpr int kTaskTag = 0, kResultTag = 1, kNoTask = -1;
  int rank = 0, ranks = 0;
  MPI_Comm_rank(team, &rank);
  MPI_Comm_size(team, &ranks);
  if (rank != 0) {
    const DeviceArray<float> result(length);
    for (int task = 0;;) {
      MPI_Recv(&task, 1, MPI_INT, 0, kTaskTag, team, MPI_STATUS_IGNORE);
      if (task == kNoTask) return {};
      work(task, result.data());
      check(cudaStreamSynchronize(context.stream()));
      MPI_Send(result.data(), length, MPI_FLOAT, 0, kResultTag, team);
    }
  }

  DeviceArray<float> results(static_cast<std::size_t>(tasks) * length);
  const auto place_of = [&](int task) { return results.data() + static_cast<std::size_t>(task) * length; };
  if (ranks == 1) {
    for (int task = 0; task < tasks; ++task) work(task, place_of(task));
    check(cudaStreamSynchronize(context.stream()));
    return results;
  }
  std::vector<int> task_of(ranks);
  int next = 0;
  const auto assign = [&](int worker) {
    task_of[worker] = next < tasks ? next++ : kNoTask;
    MPI_Send(&task_of[worker], 1, MPI_INT, worker, kTaskTag, team);
  };
  for (int worker = 1; worker < ranks; ++worker) assign(worker);
  for (int done = 0; done < tasks; ++done) {
    // Who sent a result says where it belongs. When it came says nothing.
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, kResultTag, team, &status);
    const int worker = status.MPI_SOURCE;
    MPI_Recv(place_of(task_of[worker]), length, MPI_FLOAT, worker, kResultTag, team, MPI_STATUS_IGNORE);
    assign(worker);
  }
  return results;
}

}  // namespace kernels
