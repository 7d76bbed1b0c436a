// NVRTC. The `warpsan` command does the compiling: see cli/nvrtc/.
#include "include/driver/nvrtc.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "abi/scripts.h"
#include "model/device_image.h"
#include "runtime/context/context.h"
#include "runtime/modules/own_command.h"

using namespace warpsan;

namespace {

constexpr std::array architectures{75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121};

// A program's handle may be used by one thread at a time.
struct Program {
  Words files;  // The name and the text of the source, and of each header.
  Words expressions{};
  int (*should_cancel)(void*, void*) = nullptr;
  void* user_data = nullptr;

  bool has_been_compiled = false;
  std::string log{};
  std::string image{};
  std::string products{};  // Those of "PTX", "CUBIN" and "LTOIR" that its options ask for.
  Words symbols{};         // Of the expressions.
};

struct Programs : runtime::Handles<nvrtcProgram, Program> {
  Programs() : Handles("program", static_cast<cudaError_t>(NVRTC_ERROR_INVALID_PROGRAM)) {}
};

Programs& programs() { return runtime::context().state_of<Programs>(); }

std::atomic<std::size_t> heap_size = std::size_t{256} << 20;
std::atomic<const char* (*)(const char*)> source_filter = nullptr;

template <class... Arguments>
void require(bool condition, nvrtcResult code, fmt::string_view format, const Arguments&... arguments) {
  runtime::require(condition, static_cast<cudaError_t>(code), format, arguments...);
}

template <class T>
T& deref(T* pointer, const char* name = "the pointer for the result") {
  require(pointer != nullptr, NVRTC_ERROR_INVALID_INPUT, "{} is null", name);
  return *pointer;
}

// An outcome that the program's log or callback explains, and that is no finding.
[[noreturn]] void end_with(nvrtcResult code) { throw runtime::ApiError{static_cast<cudaError_t>(code), {}}; }

// The runtime's own failures, such as a compiler that cannot be started, have codes beyond NVRTC's.
nvrtcResult result_of(cudaError_t code) {
  return static_cast<int>(code) <= NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED ? static_cast<nvrtcResult>(code)
                                                                            : NVRTC_ERROR_INTERNAL_ERROR;
}

// The body does not hold the lock.
template <class Body>
nvrtcResult call(const Body& body, const char* name = __builtin_FUNCTION()) {
  const runtime::OuterCall outer(name, [](cudaError_t code) { return nvrtcGetErrorString(result_of(code)); });
  return result_of(runtime::unlocked_call([&] {
    body();
    return cudaSuccess;
  }));
}

Program& program_of(nvrtcProgram handle) {
  const std::lock_guard lock(runtime::context().scheduler.mutex());
  return *programs()[handle];
}

void compile(Program& program, const Words& options) {
  Words request{std::to_string(options.size()), std::to_string(program.expressions.size())};
  for (const Words* part : std::array<const Words*, 3>{&options, &program.expressions, &program.files})
    append(request, *part);
  if (const auto filter = source_filter.load())
    if (const char* filtered = filter(program.files[1].c_str()))
      request[request.size() - program.files.size() + 1] = filtered;
  const MemoryFile errors;
  const Words answer =
      device_image::unpack(run_own_command({"nvrtc-compile"}, device_image::pack(request), &errors));
  program.image = program.products = "";
  program.symbols.clear();
  program.log = errors.contents() + (answer.size() >= 2 ? answer[1] : "");
  require(answer.size() >= 2, NVRTC_ERROR_INTERNAL_ERROR, "the compiler did not answer:\n{}", program.log);
  if (answer[0] == device_image::bad_option) end_with(NVRTC_ERROR_INVALID_OPTION);
  program.has_been_compiled = true;
  if (answer[0] != device_image::compiled || answer.size() != 4 + program.expressions.size())
    end_with(NVRTC_ERROR_COMPILATION);
  program.products = answer[2];
  program.image = answer[3];
  program.symbols.assign(answer.begin() + 4, answer.end());
}

// With its terminating zero. Empty if the options did not ask for this product.
std::string_view product_of(nvrtcProgram handle, std::string_view name) {
  const Program& program = program_of(handle);
  if (name == "ProgramLog") return {program.log.c_str(), program.log.size() + 1};
  if (program.products.find(name) != std::string::npos)
    return {program.image.c_str(), program.image.size() + 1};
  static constexpr char zero = 0;
  return {&zero, name == "PTX" ? 1U : 0U};
}

}  // namespace

void __warpsan_filter_sources(const char* (*filter)(const char*)) { source_filter = filter; }

const char* nvrtcGetErrorString(nvrtcResult result) {
  static constexpr std::array names{"NVRTC_SUCCESS",
                                    "NVRTC_ERROR_OUT_OF_MEMORY",
                                    "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                    "NVRTC_ERROR_INVALID_INPUT",
                                    "NVRTC_ERROR_INVALID_PROGRAM",
                                    "NVRTC_ERROR_INVALID_OPTION",
                                    "NVRTC_ERROR_COMPILATION",
                                    "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                    "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                    "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                    "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                    "NVRTC_ERROR_INTERNAL_ERROR",
                                    "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
                                    "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED",
                                    "NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
                                    "NVRTC_ERROR_PCH_CREATE",
                                    "NVRTC_ERROR_CANCELLED",
                                    "NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED"};
  return static_cast<std::size_t>(result) < names.size() ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return call([&] {
    deref(major) = CUDART_VERSION / 1000;
    deref(minor) = CUDART_VERSION % 1000 / 10;
  });
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  return call([&] { deref(count) = architectures.size(); });
}

nvrtcResult nvrtcGetSupportedArchs(int* list) {
  return call([&] { std::ranges::copy(architectures, &deref(list)); });
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) {
  return call([&] {
    require(program != nullptr, NVRTC_ERROR_INVALID_PROGRAM, "the pointer for the result is null");
    require(header_count == 0 || (header_count > 0 && headers && header_names), NVRTC_ERROR_INVALID_INPUT,
            "the list of headers is null, or its length is negative");
    Words files{name && *name ? name : "default_program", &deref(source, "the source")};
    for (int i = 0; i < header_count; ++i)
      append(files, {&deref(header_names[i], "the name of a header"), &deref(headers[i], "a header")});
    const std::lock_guard lock(runtime::context().scheduler.mutex());
    *program = programs().add(std::make_shared<Program>(Program{std::move(files)}));
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  return call([&] {
    const std::lock_guard lock(runtime::context().scheduler.mutex());
    programs().remove(program ? *program : nullptr);
    *program = nullptr;
  });
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram handle, const char* expression) {
  return call([&] {
    Program& program = program_of(handle);
    require(!program.has_been_compiled, NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
            "the program has been compiled already");
    program.expressions.emplace_back(&deref(expression, "the expression"));
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram handle, const char* expression, const char** name) {
  return call([&] {
    const Program& program = program_of(handle);
    require(!program.image.empty(), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
            "the program has not been compiled");
    const auto found = std::ranges::find(program.expressions, &deref(expression, "the expression"));
    require(found != program.expressions.end(), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
            "nvrtcAddNameExpression was not given `{}`", expression);
    deref(name) = program.symbols[found - program.expressions.begin()].c_str();
  });
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram handle, int (*should_cancel)(void*, void*), void* user_data) {
  return call([&] {
    Program& program = program_of(handle);
    require(should_cancel != nullptr, NVRTC_ERROR_INVALID_INPUT, "the callback is null");
    program.should_cancel = should_cancel;
    program.user_data = user_data;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int option_count, const char* const* options) {
  return call([&] {
    Program& program = program_of(handle);
    require(option_count == 0 || (option_count > 0 && options), NVRTC_ERROR_INVALID_INPUT,
            "the list of options is null, or its length is negative");
    Words words;
    for (int i = 0; i < option_count; ++i) words.emplace_back(&deref(options[i], "an option"));
    if (program.should_cancel && program.should_cancel(program.user_data, nullptr) != 0)
      end_with(NVRTC_ERROR_CANCELLED);
    compile(program, words);
  });
}

#define WARPSAN_PRODUCT(name)                                              \
  nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t* size) {   \
    return call([&] { deref(size) = product_of(program, #name).size(); }); \
  }                                                                        \
  nvrtcResult nvrtcGet##name(nvrtcProgram program, char* to) {             \
    return call([&] {                                                      \
      const std::string_view bytes = product_of(program, #name);           \
      if (!bytes.empty()) std::ranges::copy(bytes, &deref(to));            \
    });                                                                    \
  }

WARPSAN_PRODUCT(ProgramLog)
WARPSAN_PRODUCT(PTX)
WARPSAN_PRODUCT(CUBIN)
WARPSAN_PRODUCT(LTOIR)
WARPSAN_PRODUCT(OptiXIR)

nvrtcResult nvrtcGetPCHHeapSize(size_t* size) {
  return call([&] { deref(size) = heap_size; });
}

nvrtcResult nvrtcSetPCHHeapSize(size_t size) {
  return call([&] { heap_size = size; });
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) {
  return call([&] {
    program_of(program);
    end_with(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
  });
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t* size) {
  return call([&] {
    program_of(program);
    deref(size) = 0;
  });
}
