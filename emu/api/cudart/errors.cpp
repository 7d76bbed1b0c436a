// Errors, versions and the profiler's switches.
#include <algorithm>
#include <cctype>

#include <map>
#include "include/cuda_profiler_api.h"
#include "runtime/context/call.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

constexpr const char* unknown_error_text = "unrecognized error code";

// "cudaErrorInvalidPtx" gives "invalid ptx".
std::string words_of(std::string_view name) {
  name.remove_prefix(std::min(name.size(), std::string_view("cudaError").size()));
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && std::isupper(name[i]) != 0 && std::islower(name[i - 1]) != 0) words += ' ';
    words += static_cast<char>(std::tolower(name[i]));
  }
  return words;
}

// Programs print these, so the errors that they commonly meet read as they do on a GPU.
std::map<int, std::string> error_texts() {
  std::map<int, std::string> texts{
      {cudaSuccess, "no error"},
      {cudaErrorInvalidValue, "invalid argument"},
      {cudaErrorMemoryAllocation, "out of memory"},
      {cudaErrorInvalidConfiguration, "invalid configuration argument"},
      {cudaErrorInvalidPitchValue, "invalid pitch argument"},
      {cudaErrorInvalidSymbol, "invalid device symbol"},
      {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
      {cudaErrorNoDevice, "no CUDA-capable device is detected"},
      {cudaErrorInvalidDevice, "invalid device ordinal"},
      {cudaErrorInvalidKernelImage, "device kernel image is invalid"},
      {cudaErrorDeviceUninitialized, "invalid device context"},
      {cudaErrorInvalidPtx, "a PTX JIT compilation failed"},
      {cudaErrorSymbolNotFound, "named symbol not found"},
      {cudaErrorNotReady, "device not ready"},
      {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
      {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
      {cudaErrorLaunchTimeout, "the launch timed out and was terminated"},
      {cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"},
      {cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"},
      {cudaErrorAssert, "device-side assert triggered"},
      {cudaErrorIllegalInstruction, "an illegal instruction was encountered"},
      {cudaErrorLaunchFailure, "unspecified launch failure"},
      {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
      {cudaErrorNotPermitted, "operation not permitted"},
      {cudaErrorNotSupported, "operation not supported"},
      {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
      {cudaErrorUnknown, "unknown error"}};
  for (const auto& [code, name] : error_names()) texts.try_emplace(code, words_of(name));
  return texts;
}

}  // namespace

cudaError_t cudaPeekAtLastError() { return peek_last_error(); }

cudaError_t cudaGetLastError() { return take_last_error(); }

const char* cudaGetErrorName(cudaError_t error) {
  const char* name = name_of_error(error);
  return name != nullptr ? name : unknown_error_text;
}

const char* cudaGetErrorString(cudaError_t error) {
  static const auto& texts = *new auto(error_texts());  // Static destructors may still ask.
  const auto found = texts.find(error);
  return found == texts.end() ? unknown_error_text : found->second.c_str();
}

cudaError_t cudaDriverGetVersion(int* version) {
  return call([&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return call([&] { deref(version) = CUDART_VERSION; });
}

// As on a GPU with no profiler attached, these only report a sticky error.
cudaError_t cudaProfilerStart() {
  return call([] { require_working_device(); });
}

cudaError_t cudaProfilerStop() {
  return call([] { require_working_device(); });
}
