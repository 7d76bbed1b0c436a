// What the routines of all libraries share: their place in a stream, and the checks of their operands.
//
// Invariant: a routine gets at device memory only through Operands, which checks each access as a kernel's
// would be checked and adds it to the footprint. So the CPU library behind it never sees a bad pointer.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "memory/allocation.h"
#include "model/finding.h"
#include "runtime/context/call.h"
#include "streams/work.h"

namespace warpsan::api::library {

using namespace runtime;

// The elements of a column-major matrix that a routine touches. A vector is one row.
struct Shape {
  enum class Part : std::uint8_t { all, lower, upper };

  int rows;
  int columns;
  std::size_t stride;  // Between columns, in elements.
  Part part = Part::all;
  bool without_diagonal = false;
};

// alpha or beta: a value taken at the call, or a pointer that is followed when the routine runs.
struct Scalar {
  const void* on_device = nullptr;
  alignas(16) std::array<std::byte, 2 * sizeof(double)> value{};
};

// Ends a routine, and leaves its error as the device's sticky one.
struct Fault {
  cudaError_t error;
};

// Follows undefined values through one run of a routine: if it reads any, all that it writes is undefined.
// The read counts as their use if the routine writes no device memory, or gives the host a result.
class UndefinedOperands {
 public:
  void read(const Actor& routine, const Allocation& allocation, std::size_t offset, const char* name);
  void write(Allocation& allocation, std::size_t offset, std::size_t size);
  // After the routine.
  void pass_on(const Actor& routine, bool results_stay_on_device);

 private:
  struct Range {
    Allocation* allocation;
    std::size_t offset;
    std::size_t size;
  };

  ByteShadow first_;
  std::vector<Range> written_;
};

// An array that lies within one live allocation. Nothing of it counts as accessed until touch() says so.
class Operand {
 public:
  // Reports an array that is outside its allocation, freed or misaligned, and throws Fault.
  Operand(const Actor& routine, Step& step, UndefinedOperands& undefined, const void* first,
          std::size_t element_size, std::size_t elements, const char* name);

  // `count` elements from `index` on, which must lie in the array. `flags` are from abi::access.
  void touch(std::size_t index, std::size_t count, std::uint32_t flags);

 private:
  const Actor& routine_;
  Step& step_;
  UndefinedOperands& undefined_;
  Allocation* allocation_ = nullptr;  // Null if the array is empty.
  std::size_t offset_ = 0;
  std::size_t element_size_;
  const char* name_;
  bool looks_for_holes_;
};

class Operands {
 public:
  Operands(const Actor& routine, Step& step) : routine_(routine), step_(step) {}
  Operands(const Operands&) = delete;
  ~Operands() { undefined_.pass_on(routine_, results_stay_on_device); }

  bool results_stay_on_device = false;

  // For a routine that picks the elements itself.
  Operand array(const void* first, std::size_t element_size, std::size_t elements, const char* name) {
    return {routine_, step_, undefined_, first, element_size, elements, name};
  }

  // `flags` are from abi::access. A bad access is reported, and ends the routine with an exception.
  void touch(const void* first, std::size_t element_size, const Shape& shape, std::uint32_t flags,
             const char* name);
  void touch_all(const void* first, std::size_t element_size, std::size_t elements, std::uint32_t flags,
                 const char* name) {
    array(first, element_size, elements, name).touch(0, elements, flags);
  }

  // Reports "in ROUTINE, NAME PROBLEM", and ends the routine likewise.
  [[noreturn]] void fault(Kind kind, const char* name, const std::string& problem) const;

  template <class T>
  const T* read(const T* first, const Shape& shape, const char* name) {
    touch(first, sizeof(T), shape, abi::access::reads, name);
    return first;
  }

  // For the routines that read nothing which they would multiply by zero.
  template <class T>
  const T* read_unless_zero(T factor, const T* first, const Shape& shape, const char* name) {
    return factor != T{} ? read(first, shape, name) : first;
  }

  template <class T>
  T* write(T* first, const Shape& shape, const char* name, bool reads_first = false) {
    touch(first, sizeof(T), shape, abi::access::writes | (reads_first ? abi::access::reads : 0), name);
    return first;
  }

  template <class T>
  T* update(T* first, const Shape& shape, const char* name) {
    return write(first, shape, name, true);
  }

  template <class T>
  T value(const Scalar& scalar) {
    if (scalar.on_device) return *read(static_cast<const T*>(scalar.on_device), {1, 1, 1}, "a scalar");
    T value;
    std::memcpy(static_cast<void*>(&value), scalar.value.data(), sizeof value);
    return value;
  }

  [[nodiscard]] const Actor& routine() const { return routine_; }

 private:
  const Actor& routine_;
  Step& step_;
  UndefinedOperands undefined_;
};

// It runs without the Context's lock, and again at each launch of a graph that has captured it.
using Routine = std::function<void(Operands&)>;

// Reports "in ROUTINE, NAME PROBLEM" at the routine's call.
void report(Kind kind, const Actor& routine, const char* name, const std::string& problem);

// For a pointer that the call itself follows. `reason` says why it does: "the handle's pointer mode is ...".
void require_host_pointer(const void* pointer, const char* name, const char* reason);
Scalar host_scalar(const void* pointer, std::size_t size, const char* reason);

// Puts the routine into the stream, or into the graph that the stream is capturing.
void queue(cudaStream_t stream, Routine routine);
// For a routine whose call returns a result: the host waits for the stream.
void run_now(cudaStream_t stream, Routine routine);

}  // namespace warpsan::api::library
