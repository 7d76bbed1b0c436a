// The MPI library of this process, called through its profiling interface without its header.
//
// MPICH and Open MPI differ in their constants, in the layout of a status, and in whether a handle is an int
// or a pointer. Either travels as one machine word in a call, so one binary serves both, and warpsan needs no
// MPI to build.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

namespace warpsan::mpi {

static_assert(std::endian::native == std::endian::little, "an int handle is the first half of its word");

using Aint = std::ptrdiff_t;

// A communicator, datatype, request or any other of MPI's objects.
struct Handle {
  std::uintptr_t word = 0;  // Where handles are ints, the upper half is whatever the register held.

  [[nodiscard]] std::uintptr_t key() const;
  bool operator==(Handle other) const { return key() == other.key(); }
};

// The same in both libraries.
inline constexpr int success = 0;
inline constexpr int any_tag = -1;
inline constexpr int undefined = -32766;
inline constexpr int thread_multiple = 3;

struct Abi {
  bool is_open_mpi;
  std::size_t handle_size;
  std::size_t status_size;
  std::size_t status_source;  // In ints. The tag and the error follow it.
  std::uintptr_t status_ignore;
  std::uintptr_t in_place;
  int any_source;
  int proc_null;
  int err_in_status;
  int order_c;
  int first_combiner;
  int cart;
  int graph;
  Handle comm_world;
  Handle comm_self;
  Handle comm_null;
  Handle request_null;
  Handle datatype_null;
  Handle info_null;
  Handle byte;
  Handle packed;
};

// Whether the library is Open MPI, MPICH, or one that shares MPICH's ABI. Nothing else here is valid if not.
bool is_known_library();
const Abi& abi();

inline std::uintptr_t Handle::key() const {
  return abi().handle_size == sizeof word ? word : static_cast<std::uint32_t>(word);
}

// "MPI_SUM", or for any that the program has made, words that say so.
std::string name_of_operation(Handle operation);

// The program's pointer to one handle or to an array of them.
struct Handles {
  void* first;

  Handle operator[](std::size_t index) const {
    Handle handle;
    std::memcpy(&handle.word, at(index).first, abi().handle_size);
    return handle;
  }
  void set(Handle handle) const { std::memcpy(first, &handle.word, abi().handle_size); }
  [[nodiscard]] Handles at(std::size_t index) const {
    return {static_cast<std::byte*>(first) + index * abi().handle_size};
  }
};

// Room for either library's status.
struct alignas(8) Status {
  std::array<int, 6> words{};

  int& source() { return words[abi().status_source]; }
  int& tag() { return words[abi().status_source + 1]; }
  int& error() { return words[abi().status_source + 2]; }
};

// The program's pointer to one status or to an array of them.
struct Statuses {
  void* first;

  void set(std::size_t index, const Status& status) const {
    if (first == nullptr || reinterpret_cast<std::uintptr_t>(first) == abi().status_ignore) return;
    std::memcpy(static_cast<std::byte*>(first) + index * abi().status_size, &status, abi().status_size);
  }
};

// A function's name without "MPI_", as a template argument.
template <std::size_t size>
struct Name {
  char text[size]{};

  constexpr Name(const char (&name)[size]) {
    for (std::size_t i = 0; i < size; ++i) text[i] = name[i];
  }
};

// PMPI_`name`. Ends the process if the library lacks it.
void* find_function(const char* name);

// Calls the library. Each argument must have the width that MPI declares: an MPI_Aint is no int.
template <Name name, class... Arguments>
int real(Arguments... arguments) {
  static_assert(((sizeof(Arguments) <= sizeof(void*) && std::is_trivially_copyable_v<Arguments>) && ...));
  static void* const function = find_function(name.text);
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

// Sleeps between looks at something that only another process can change, ever longer while nothing does.
class Backoff {
 public:
  void pause();
  void reset() { since_ = now(); }
  [[nodiscard]] double idle_seconds() const { return now() - since_; }

  // Seconds on a steady clock.
  static double now();

 private:
  double since_ = now();
};

}  // namespace warpsan::mpi
