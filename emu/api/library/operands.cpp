#include "api/library/operands.h"

#include <algorithm>
#include <utility>

#include "abi/poison.h"
#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/session/session.h"

namespace warpsan::api::library {
namespace {

[[noreturn]] void fault_in(const Actor& routine, Kind kind, const char* name, const std::string& problem) {
  report(kind, routine, name, problem);
  throw Fault{kind == Kind::misaligned ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress};
}

Allocation& locate_operand(std::uintptr_t address, std::size_t element_size, std::size_t span,
                           const Actor& routine, const char* name) {
  const auto fault = [&](Kind kind, const std::string& problem) { fault_in(routine, kind, name, problem); };
  Allocation* allocation = arena().find(address);
  if (!allocation) {
    fault_in(routine, Kind::invalid_pointer, name,
             address == 0 ? "is null" : "is not in memory that the device can address");
  }
  if (allocation->freed)
    fault(Kind::use_after_free, fmt::format("is in {}, which was freed", allocation->describe()));
  if (!allocation->contains(address, span)) {
    fault(Kind::out_of_bounds,
          fmt::format("spans {} bytes from offset {}, and does not fit in {}", span,
                      static_cast<std::intptr_t>(address - allocation->address()), allocation->describe()));
  }
  if (address % element_size != 0)
    fault(Kind::misaligned, fmt::format("is not aligned to its {}-byte elements", element_size));
  return *allocation;
}

// The first element from `at` on that may be unwritten, or `end`. In device memory it holds a poison byte.
std::size_t next_suspect(const Allocation& allocation, std::size_t at, std::size_t end,
                         std::size_t element_size) {
  if (allocation.host_visible()) return at;
  const std::byte* first = allocation.data + at;
  const auto* found = static_cast<const std::byte*>(std::memchr(first, abi::poison, end - at));
  return found == nullptr ? end : at + (found - first) / element_size * element_size;
}

// The rows of one column that belong to the shape, as [first, end).
std::pair<int, int> rows_in(const Shape& shape, int column) {
  if (shape.part == Shape::Part::lower)
    return {std::min(column + shape.without_diagonal, shape.rows), shape.rows};
  if (shape.part == Shape::Part::upper) return {0, std::min(column + !shape.without_diagonal, shape.rows)};
  return {0, shape.rows};
}

Work routine_work(Routine routine) {
  const Actor actor = call_actor();
  return {actor, Urgency::normal, false, [actor, routine = std::move(routine)](Step& step) {
            try {
              Operands operands(actor, step);
              if (step.error == 0) routine(operands);
            } catch (const Fault& fault) {
              step.error = fault.error;
            }
            return Progress::finished;
          }};
}

}  // namespace

Operand::Operand(const Actor& routine, Step& step, const void* first, std::size_t element_size,
                 std::size_t elements, const char* name)
    : routine_(routine),
      step_(step),
      element_size_(element_size),
      name_(name),
      looks_for_holes_(options().enabled(Kind::uninitialized_read)) {
  if (elements == 0) return;
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  const std::size_t span = std::min(elements, SIZE_MAX / element_size) * element_size;
  allocation_ = &locate_operand(address, element_size, span, routine, name);
  offset_ = address - allocation_->address();
}

void Operand::touch(std::size_t index, std::size_t count, std::uint32_t flags) {
  if (count == 0) return;
  const std::size_t offset = offset_ + index * element_size_, size = count * element_size_;
  if ((flags & abi::access::reads) != 0 && !allocation_->wholly_written) {
    allocation_->prepare_to_read();
    for (std::size_t at = offset; looks_for_holes_ && at < offset + size; at += element_size_) {
      at = next_suspect(*allocation_, at, offset + size, element_size_);
      if (at == offset + size || allocation_->is_initialized(at)) continue;
      report(Kind::uninitialized_read, routine_, name_,
             fmt::format("is read at byte {} of {}, which nothing wrote", at, allocation_->describe()));
      looks_for_holes_ = false;
    }
  }
  if ((flags & abi::access::writes) != 0) allocation_->prepare_to_write(offset, size);
  if (step_.keep_footprint)
    step_.touches.push_back({allocation_->address() + offset, size, flags, routine_.site});
}

void Operands::touch(const void* first, std::size_t element_size, const Shape& shape, std::uint32_t flags,
                     const char* name) {
  if (shape.rows == 0 || shape.columns == 0) return;
  const std::size_t elements = (shape.columns - 1) * shape.stride + shape.rows;
  Operand operand = array(first, element_size, elements, name);
  if (shape.part == Shape::Part::all && shape.stride == static_cast<std::size_t>(shape.rows))
    return operand.touch(0, elements, flags);
  for (int column = 0; column < shape.columns; ++column) {
    const auto [top, bottom] = rows_in(shape, column);
    operand.touch(column * shape.stride + top, bottom - top, flags);
  }
}

void Operands::fault(Kind kind, const char* name, const std::string& problem) const {
  fault_in(routine_, kind, name, problem);
}

void report(Kind kind, const Actor& routine, const char* name, const std::string& problem) {
  Finding finding{kind, fmt::format("in {}, {} {}", routine.name, name, problem)};
  findings().report(std::move(finding.at(routine.site, "call")));
}

void require_host_pointer(const void* pointer, const char* name, const char* reason) {
  const Allocation* allocation = locate(pointer, 1, name);
  if (!allocation || allocation->host_visible()) return;
  report(Kind::invalid_pointer, call_actor(), name, fmt::format("is in device memory, but {}", reason));
  throw ApiError{cudaErrorInvalidValue, {}};
}

Scalar host_scalar(const void* pointer, std::size_t size, const char* reason) {
  require_host_pointer(pointer, "a scalar", reason);
  Scalar scalar;
  std::memcpy(scalar.value.data(), pointer, size);
  return scalar;
}

void queue(cudaStream_t stream, Routine routine) {
  StreamState& state = *stream_of(stream);
  Work work = routine_work(std::move(routine));
  if (is_capturing(state)) return capture_node(state, {cudaGraphNodeTypeKernel, std::move(work)});
  enqueue(state, std::move(work));
}

void run_now(cudaStream_t stream, Routine routine) {
  const auto state = stream_of(stream);
  require_not_capturing(*state);
  queue(stream, std::move(routine));
  context().scheduler.wait(state->queue.end().clock);
}

}  // namespace warpsan::api::library
