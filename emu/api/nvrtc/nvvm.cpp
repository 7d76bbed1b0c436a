// libNVVM. The `warpsan` command does the compiling: see cli/nvrtc/nvvm.h.
#include "include/driver/nvvm.h"

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "model/device_image.h"
#include "runtime/modules/own_command.h"

using namespace warpsan;

// A program may be used by one thread at a time.
struct _nvvmProgram {
  Words modules;
  Words last_request;  // Callers verify and then compile, which is the same work here.
  nvvmResult outcome = NVVM_SUCCESS;
  std::string log;
  std::string image;
};

namespace {

bool is_bitcode(std::string_view module) {
  return module.starts_with("BC\xC0\xDE") || module.starts_with("\xDE\xC0\x17\x0B");
}

nvvmResult give(nvvmProgram program, std::string _nvvmProgram::* text, std::size_t* size, char* bytes) {
  if (program == nullptr) return NVVM_ERROR_INVALID_PROGRAM;
  if (size == nullptr && bytes == nullptr) return NVVM_ERROR_INVALID_INPUT;
  if (size != nullptr) *size = (program->*text).size() + 1;
  if (bytes != nullptr) std::copy_n((program->*text).c_str(), (program->*text).size() + 1, bytes);
  return NVVM_SUCCESS;
}

nvvmResult compile(_nvvmProgram& program) try {
  const MemoryFile errors;
  const Words answer = device_image::unpack(
      run_own_command({"nvvm-compile"}, device_image::pack(program.last_request), &errors));
  program.log = errors.contents() + (answer.size() >= 2 ? answer[1] : "");
  program.image = answer.size() == 3 ? answer[2] : "";
  if (!answer.empty() && answer[0] == device_image::bad_option) return NVVM_ERROR_INVALID_OPTION;
  return program.image.empty() ? NVVM_ERROR_COMPILATION : NVVM_SUCCESS;
} catch (const std::system_error& error) {
  program.log = error.what();
  return NVVM_ERROR_COMPILATION;
}

}  // namespace

const char* nvvmGetErrorString(nvvmResult result) {
  static constexpr std::array names{"NVVM_SUCCESS",
                                    "NVVM_ERROR_OUT_OF_MEMORY",
                                    "NVVM_ERROR_PROGRAM_CREATION_FAILURE",
                                    "NVVM_ERROR_IR_VERSION_MISMATCH",
                                    "NVVM_ERROR_INVALID_INPUT",
                                    "NVVM_ERROR_INVALID_PROGRAM",
                                    "NVVM_ERROR_INVALID_IR",
                                    "NVVM_ERROR_INVALID_OPTION",
                                    "NVVM_ERROR_NO_MODULE_IN_PROGRAM",
                                    "NVVM_ERROR_COMPILATION",
                                    "NVVM_ERROR_CANCELLED"};
  return static_cast<std::size_t>(result) < names.size() ? names[result] : "NVVM_ERROR unknown";
}

nvvmResult nvvmVersion(int* major, int* minor) {
  if (major != nullptr) *major = 2;
  if (minor != nullptr) *minor = 0;
  return NVVM_SUCCESS;
}

nvvmResult nvvmIRVersion(int* major, int* minor, int* debug_major, int* debug_minor) {
  if (debug_major != nullptr) *debug_major = 3;
  if (debug_minor != nullptr) *debug_minor = 1;
  return nvvmVersion(major, minor);
}

nvvmResult nvvmCreateProgram(nvvmProgram* program) {
  if (program == nullptr) return NVVM_ERROR_INVALID_PROGRAM;
  *program = new _nvvmProgram;
  return NVVM_SUCCESS;
}

nvvmResult nvvmDestroyProgram(nvvmProgram* program) {
  if (program == nullptr || *program == nullptr) return NVVM_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char* module, size_t size, const char*) {
  if (program == nullptr) return NVVM_ERROR_INVALID_PROGRAM;
  if (module == nullptr) return NVVM_ERROR_INVALID_INPUT;
  if (is_bitcode({module, size})) {
    program->log = "warpsan takes NVVM IR as text, not as bitcode";
    return NVVM_ERROR_INVALID_INPUT;
  }
  program->modules.emplace_back(module, size);
  return NVVM_SUCCESS;
}

// Bitcode that is added so is NVIDIA's libdevice, and warpsan has its own. If it was anything else, the
// image fails to link, by name.
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char* module, size_t size,
                                      const char* name) {
  return program != nullptr && module != nullptr && is_bitcode({module, size})
             ? NVVM_SUCCESS
             : nvvmAddModuleToProgram(program, module, size, name);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char** options) {
  if (program == nullptr) return NVVM_ERROR_INVALID_PROGRAM;
  if (program->modules.empty()) return NVVM_ERROR_NO_MODULE_IN_PROGRAM;
  if (count < 0 || (count > 0 && options == nullptr) || std::count(options, options + count, nullptr) > 0)
    return NVVM_ERROR_INVALID_INPUT;
  Words request{std::to_string(count)};
  request.insert(request.end(), options, options + count);
  for (const std::string& module : program->modules) request.emplace_back(module.c_str());
  if (std::exchange(program->last_request, request) != request) program->outcome = compile(*program);
  return program->outcome;
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char** options) {
  return nvvmCompileProgram(program, count, options);
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t* size) {
  return give(program, &_nvvmProgram::image, size, nullptr);
}

nvvmResult nvvmGetCompiledResult(nvvmProgram program, char* result) {
  return give(program, &_nvvmProgram::image, nullptr, result);
}

nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t* size) {
  return give(program, &_nvvmProgram::log, size, nullptr);
}

nvvmResult nvvmGetProgramLog(nvvmProgram program, char* log) {
  return give(program, &_nvvmProgram::log, nullptr, log);
}
