// From an image (model/device_image.h) to a shared library with its kernels.
//
// Nothing here may hold the runtime's lock: it waits for the compiler, and the dynamic loader calls the
// runtime.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "api/driver/call.h"
#include "runtime/modules/module.h"
#include "runtime/modules/own_command.h"

namespace warpsan::driver {

// The options of a load or a link. All but the logs steer NVIDIA's code generator, and change nothing here.
class JitOptions {
 public:
  JitOptions() = default;
  JitOptions(unsigned count, const CUjit_option* names, void** values);

  void log_error(const std::string& text) const;

 private:
  char* error_log_ = nullptr;
  std::size_t error_log_size_ = 0;
  void** error_log_length_ = nullptr;
};

// A copy of the image. Fails, with advice, for what NVIDIA's compilers made.
std::string own_image(const void* image, std::size_t size = SIZE_MAX);
std::string own_image_in_file(const char* path);

// Compiles and links it, unless that is in the cache. Returns the bytes of the library.
std::string build_library(const std::string& image, const JitOptions& options);

// Each has its own copy of the image's variables.
class LoadedImage {
 public:
  LoadedImage(const std::string& image, const JitOptions& options);
  LoadedImage(const LoadedImage&) = delete;
  // Lets queued work finish first.
  ~LoadedImage();

  [[nodiscard]] const std::vector<const abi::Kernel*>& kernels() const { return kernels_; }
  // These fail if there is none.
  [[nodiscard]] const abi::Kernel& kernel(const char* symbol) const;
  [[nodiscard]] const abi::Variable& variable(const char* symbol) const;

 private:
  // The loader knows a library by its path, which has the file's descriptor. So that stays open while it is
  // loaded.
  std::unique_ptr<MemoryFile> file_;
  void* library_;
  std::vector<const abi::Kernel*> kernels_;
  std::vector<const abi::Variable*> variables_;
};

}  // namespace warpsan::driver
