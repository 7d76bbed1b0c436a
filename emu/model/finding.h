// One cause of trouble in the user's program. Checkers build these; every report format renders them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abi/module.h"
#include "model/picture.h"

namespace warpsan {

enum class Kind : std::uint8_t {
  data_race,
  same_value_race,
  volatile_race,
  barrier_divergence,
  barrier_after_exit,
  warp_mask,
  deadlock,
  dispatch_order,
  order_dependence,
  float_order,
  stream_race,
  out_of_bounds,
  misaligned,
  use_after_free,
  invalid_pointer,
  uninitialized_read,
  assertion,
  stack_overflow,
  api_error,
  type_mismatch,
  leak,
  stale_read,
  restrict_violation,
  uninitialized_load,
  unsupported
};
inline constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::unsupported) + 1;

enum class Severity : std::uint8_t { warning, error };

std::string_view name_of(Kind kind);  // "data-race"
std::optional<Kind> kind_named(std::string_view name);
Severity severity_of(Kind kind);

// One line of a call stack.
struct Caller {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string function;  // That makes the call.
};

struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string role;  // One word for JSON: "read", "write", "barrier", "return", "launch", "free", "call".
  std::string note;  // Beside the caret: "read by thread (0,0,0), warp 0".
  std::string function{};
  std::vector<Caller> callers{};  // Innermost first.
  std::vector<Caller>
      inside{};  // The lines of a dependency (-isystem) that this one led to, innermost first.
};

// A change to the source that the evidence suggests. `warpsan fix` tries these.
struct Remedy {
  enum class Type : std::uint8_t {
    block_barrier,  // Between the two places.
    warp_barrier,   // The same, where the two threads are in one warp.
    atomic,         // Only advice, and only if both places update one value.
    put_before,     // The statement `code`.
    put_after,
    widen_scope,
    wait_longer,   // Leave fewer groups pending.
    order_stream,  // The work of the second place, before the first.
    change_mask,
    clear_local,   // The variable `code`, which the place declares.
    clear_shared,  // The same, which the place adds to.
    clear_global   // The allocation of the second place, which the first adds to.
  };

  Type type{};
  std::vector<Location> at{};
  std::string code{};
};

struct Finding {
  Kind kind{};
  std::string message{};
  std::string kernel{};
  std::uint64_t count = 1;
  std::vector<Location> locations{};
  // The labelled lines of a text report. An empty one is left out.
  std::string context{};  // "mirror<<<1, 64>>>, block (0,0,0), launched at mirror.cu:15"
  std::string why{};
  std::string fix{};
  std::vector<int> ranks{};  // Of an MPI job. If empty, the one that reports it.
  Picture picture{};         // Only with Options::draws().

  std::vector<Remedy> remedies{};
  std::string cause{};  // Findings of one launch and kind that agree in this are one. Empty if it is unknown.
  std::vector<Finding> others{};  // With the same cause. The run's report folds them into this one.

  Finding& suggest(Remedy::Type type, std::initializer_list<const abi::SourceLocation*> places,
                   std::string code = {});
  // Adds a location, unless `where` is null or has no file.
  Finding& at(const abi::SourceLocation* where, std::string role, std::string note = {});
};

// Where findings go. Implementations may be called from any thread.
class FindingSink {
 public:
  virtual ~FindingSink() = default;
  virtual void report(Finding finding) = 0;
  // Whether the user has asked to leave it out, so that it must not stand for others.
  [[nodiscard]] virtual bool suppresses(const Finding& /*finding*/) { return false; }
};

}  // namespace warpsan
