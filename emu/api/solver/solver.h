// What the routines of cuSOLVER share: their handle, their workspace, and `info`.
//
// The work is LAPACK's, in memory of the host. A routine still asks for a small workspace and counts as
// writing it, so that one which is missing, freed or shared between streams is found.
#pragma once

#include "api/dense/fortran.h"
#include "api/dense/lu.h"
#include "include/libraries/warpsan/cusolverDn_functions.h"

namespace warpsan::api::solver {

using namespace dense;

inline constexpr int workspace_elements = 16;

// What the program says that it has. Routines without a parameter for its size have enough.
struct Workspace {
  void* first;
  Type type;
  std::size_t elements = workspace_elements;
};

inline Workspace in_elements(void* first, Type type, int count) {
  return {first, type, static_cast<std::size_t>(std::max(count, 0))};
}
inline Workspace in_bytes(void* first, Type type, std::size_t size) {
  return {first, type, size / size_of(type)};
}

struct Handle {
  int device = 0;
  cudaStream_t stream = nullptr;

  // These allow less precision or another order of sums, and we never use the allowance.
  cusolverDeterministicMode_t determinism = CUSOLVER_DETERMINISTIC_RESULTS;
  cusolverMathMode_t math_mode = CUSOLVER_DEFAULT_MATH;

  // A bad parameter's position reaches `info` in stream order.
  [[nodiscard]] Parameters parameters(int* info) const;

  // `routine` gets the index in the batch, and returns that member's `info`.
  using Member = std::function<int(Operands&, int)>;
  [[nodiscard]] Routine routine(std::optional<Workspace> workspace, int* info, int count,
                                Member member) const;
  void queue(std::optional<Workspace> workspace, int* info, std::function<int(Operands&)> routine) const;
};

Handle& handle_of(cusolverDnHandle_t handle);
cusolverStatus_t status_of(cudaError_t error);

// For the forms with an X, which name their types. The options are only checked, and may be null.
Type checked_type(cusolverDnParams_t options, Type type);
void require_same(Type type, Type other, const char* name);
void check_jacobi_options(syevjInfo_t options);

// The body of every `_bufferSize` function. Its result is the last `int*`, or the two `size_t*`.
class SizeQuery {
 public:
  void note(int* pointer) { elements_ = pointer; }
  void note(std::size_t* pointer) { bytes_.push_back(pointer); }
  void note(Type type) { types_.push_back(type); }
  void note(auto) {}
  void answer() const;

 private:
  int* elements_ = nullptr;
  std::vector<std::size_t*> bytes_;
  std::vector<Type> types_;
};

template <class... Arguments>
void query_size(const Handle&, Arguments... arguments) {
  SizeQuery query;
  (query.note(arguments), ...);
  query.answer();
}

}  // namespace warpsan::api::solver

#define WARPSAN_SOLVER(name, ...) WARPSAN_EXPORT(cusolverDn##name, "cusolverDn" #name, __VA_ARGS__)
// With its `_bufferSize`, which has `size_count` parameters.
#define WARPSAN_SOLVER_WITH_WORK(name, size_count, ...) \
  WARPSAN_SOLVER(name, __VA_ARGS__)                     \
  WARPSAN_SOLVER(name##_bufferSize, size_count, query_size)
