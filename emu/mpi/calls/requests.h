// The requests that the program holds for warpsan's operations.
#pragma once

#include <functional>

#include "mpi/calls/rank.h"

namespace warpsan::mpi {

// Gives the program a request for `operation`, unless that has failed. Returns MPI's code.
int give_request(Handles request, Op operation);

// A persistent one, for which each MPI_Start calls `start`.
int give_persistent_request(Handles request, std::function<Op(const Call&)> start);

// For MPI_Finalize: reports those that are still active, and frees all.
void close_requests();

// The status of a null request.
Status empty_status();

}  // namespace warpsan::mpi
