// Whether processes wait for one another for good, when one of them waits in NCCL and the others in NCCL or
// MPI.
//
// A process that suspects so asks those that it waits for, by creating a file for each. While a process waits
// and nothing moves in it, it keeps writing to its file since when, and for whom. If all whom the asker waits
// for, directly or not, have been waiting during one and the same second, none of them can end the others'
// wait.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <vector>

namespace warpsan::standstill {

using Processes = std::set<pid_t>;

// Private to the job, or else to the user. It may not exist yet.
const std::filesystem::path& folder();

// From MPI_Init. The library's threads never act for the program.
void set_job(Processes ranks, std::vector<pid_t> library_threads);
// Empty without MPI.
Processes ranks_of_job();

// For a rank that has waited in MPI for this long, with no other thread to help it. It answers if it is
// asked.
void wait_in_mpi(double idle_seconds);

// The rest is for work in a stream, which runs without the Context's lock.

// Something has moved in this process.
void note_progress();
// Whether no thread of the program does anything but wait for work in streams.
bool is_host_waiting();
// For work that cannot go on, while is_host_waiting().
bool is_deadlock(const Processes& awaited);
// Removes the files by which it has asked.
void withdraw_questions();

bool is_running(pid_t process);

}  // namespace warpsan::standstill
