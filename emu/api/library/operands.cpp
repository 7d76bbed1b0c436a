#include "api/library/operands.h"

#include <algorithm>
#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/undefined.h"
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

// The rows of one column that belong to the shape, as [first, end).
std::pair<int, int> rows_in(const Shape& shape, int column) {
  if (shape.part == Shape::Part::lower)
    return {std::min(column + shape.without_diagonal, shape.rows), shape.rows};
  if (shape.part == Shape::Part::upper) return {0, std::min(column + !shape.without_diagonal, shape.rows)};
  return {0, shape.rows};
}

Work routine_work(Routine routine, bool results_stay_on_device) {
  const Actor actor = call_actor();
  return {actor, Urgency::normal, false, [=, routine = std::move(routine)](Step& step) {
            try {
              Operands operands(actor, step);
              if (step.error == 0) routine(operands);
              operands.results_stay_on_device = results_stay_on_device;
            } catch (const Fault& fault) {
              step.error = fault.error;
            }
            return Progress::finished;
          }};
}

void put_in_stream(cudaStream_t stream, Work work) {
  StreamState& state = *stream_of(stream);
  if (is_capturing(state)) return capture_node(state, {cudaGraphNodeTypeKernel, std::move(work)});
  enqueue(state, std::move(work));
}

Finding finding_in(Kind kind, const Actor& routine, const char* name, const std::string& problem) {
  Finding finding{kind, fmt::format("in {}, {} {}", routine.name, name, problem)};
  return std::move(finding.at(routine.site, "call"));
}

}  // namespace

void UndefinedOperands::read(const Actor& routine, const Allocation& allocation, std::size_t offset,
                             const char* name) {
  const ByteShadow shadow = allocation.shadow_at(offset);
  if (first_.bits == 0) first_ = shadow;
  if (!shadow.is_fresh()) return;
  const std::string problem =
      fmt::format("is read at byte {} of {}, which nothing wrote", offset, allocation.describe());
  report(Kind::uninitialized_load, routine, name, problem);
  if (first_.is_fresh())
    first_.origin =
        origin_in_routine(routine.site, finding_in(Kind::uninitialized_read, routine, name, problem));
}

void UndefinedOperands::write(Allocation& allocation, std::size_t offset, std::size_t size) {
  if (!written_.empty() && written_.back().allocation == &allocation &&
      written_.back().offset + written_.back().size == offset)
    written_.back().size += size;
  else
    written_.push_back({&allocation, offset, size});
}

void UndefinedOperands::pass_on(const Actor& routine, bool results_stay_on_device) {
  if (first_.bits == 0 || !options().enabled(Kind::uninitialized_read)) return;
  if (!results_stay_on_device || written_.empty())
    return report_use(first_, routine.site, fmt::format("{} uses the undefined value", routine.name));
  for (const auto& [allocation, offset, size] : written_)
    for (std::size_t at = offset; at < offset + size; ++at)
      allocation->set_undefined(at, {.bits = 0xff, .is_result = true, .origin = first_.origin});
}

Operand::Operand(const Actor& routine, Step& step, UndefinedOperands& undefined, const void* first,
                 std::size_t element_size, std::size_t elements, const char* name)
    : routine_(routine),
      step_(step),
      undefined_(undefined),
      element_size_(element_size),
      name_(name),
      looks_for_holes_(options().enabled(Kind::uninitialized_read) ||
                       options().enabled(Kind::uninitialized_load)) {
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
    const std::size_t hole =
        looks_for_holes_ ? allocation_->next_undefined(offset, offset + size) : offset + size;
    if (hole < offset + size) undefined_.read(routine_, *allocation_, hole, name_);
    looks_for_holes_ = looks_for_holes_ && hole == offset + size;
  }
  if ((flags & abi::access::writes) != 0) {
    allocation_->prepare_to_write(offset, size);
    undefined_.write(*allocation_, offset, size);
  }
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
  findings().report(finding_in(kind, routine, name, problem));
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
  put_in_stream(stream, routine_work(std::move(routine), true));
}

void run_now(cudaStream_t stream, Routine routine) {
  const auto state = stream_of(stream);
  require_not_capturing(*state);
  put_in_stream(stream, routine_work(std::move(routine), false));
  context().scheduler.wait(state->queue.end().clock);
}

}  // namespace warpsan::api::library
