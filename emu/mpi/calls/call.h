// The frame around every MPI function that warpsan stands in front of.
//
// All of MPI's parameters are integers or pointers, and each takes one word in a call. So a function is
// defined by its name and a body that declares as many leading parameters as it needs, and the words can be
// handed on to the library as they came.
//
// Invariant: a body runs under one lock, which it releases only to sleep or to block in the library.
#pragma once

#include <array>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "abi/module.h"
#include "mpi/protocol/library.h"
#include "mpi/protocol/notices.h"

namespace warpsan::mpi {

using Word = std::uintptr_t;

struct Site {
  const char* name = "";  // "MPI_Send"
  const abi::SourceLocation* where = nullptr;

  [[nodiscard]] CallPlace place() const;
};

struct Call : Site {
  void* library_function = nullptr;
  std::array<Word, 13> words{};

  template <class T>
  [[nodiscard]] T argument(std::size_t index) const {
    T value;
    std::memcpy(static_cast<void*>(&value), &words[index], sizeof(T));
    return value;
  }

  // Calls the library's function, or another with the same words.
  int forward() const { return forward_to(library_function); }
  int forward_to(void* function) const;
  // The same without the lock, for one that waits for other ranks or calls the program back.
  int forward_unlocked() const;

  // Each of these leaves the body, and has the library handle the call.
  // The arguments are wrong, and the library will say so in its own way too.
  [[noreturn]] void reject(const std::string& reason) const;
  // Reports `what`, or the whole function if it is empty, as `unsupported`. All ranks stop checking messages.
  [[noreturn]] void give_up(const std::string& what = {}) const;

  // Reports it likewise, for something that concerns only memory.
  void report_unsupported(const std::string& what) const;
};

// Releases the lock for as long as it lives.
class Unlocked {
 public:
  Unlocked();
  ~Unlocked();
};

// The threads that are in a body, or about to be.
int threads_in_calls();

// Whether this thread has done more than loop between nearly all of its calls since the last question.
bool take_has_worked();

// Whether the body runs also before MPI_Init and after MPI_Finalize.
enum class When : bool { in_job, always };

int enter(const char* name, void*& library_function, When when, Word first, std::va_list rest,
          int (*body)(const Call&));

template <class Result, class... Parameters>
Result apply(Result (*body)(const Call&, Parameters...), const Call& call) {
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return body(call, call.argument<Parameters>(index)...);
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace warpsan::mpi

// Defines MPI_`name`. The body is a function or a lambda of a Call and the leading parameters.
#define WARPSAN_MPI_WHEN(when, name, ...)                                                   \
  extern "C" int MPI_##name(Word first, ...) {                                              \
    static void* library_function = nullptr;                                                \
    std::va_list rest;                                                                      \
    va_start(rest, first);                                                                  \
    const int result = enter("MPI_" #name, library_function, When::when, first, rest,       \
                             [](const Call& made) { return apply(+(__VA_ARGS__), made); }); \
    va_end(rest);                                                                           \
    return result;                                                                          \
  }
#define WARPSAN_MPI(name, ...) WARPSAN_MPI_WHEN(in_job, name, __VA_ARGS__)
