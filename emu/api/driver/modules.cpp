#include "api/driver/modules.h"

#include <algorithm>

#include "api/driver/contexts.h"
#include "api/driver/forwarding.h"
#include "api/driver/images.h"
#include "runtime/context/context.h"
#include "runtime/context/kernels.h"
#include "streams/host_function.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

struct Loaded {
  std::unique_ptr<LoadedImage> image;
  CUcontext context;  // Null for a library, which is its own module in every context.
};

struct Link {
  JitOptions options;
  std::string image{};
};

struct Images {
  std::map<const void*, Loaded> loaded;
  runtime::Handles<CUlinkState, Link> links{"link"};
};

Images& images() { return runtime::context().state_of<Images>(); }

const LoadedImage& image_of(const void* handle) {
  const auto found = images().loaded.find(handle);
  require(found != images().loaded.end(), cudaErrorInvalidResourceHandle, "the module or library {}",
          handle ? "was unloaded or never loaded" : "is null");
  return *found->second.image;
}

template <class Handle>
cudaError_t load(Handle* handle, const std::string& image, const JitOptions& options = {}) {
  Handle& result = deref(handle);
  auto loaded = std::make_unique<LoadedImage>(image, options);
  return runtime::call([&] {
    result = reinterpret_cast<Handle>(runtime::new_handle());
    images().loaded.emplace(
        result, Loaded{std::move(loaded), std::is_same_v<Handle, CUmodule> ? current_context() : nullptr});
  });
}

cudaError_t unload(const void* handle, bool is_library, const char* caller = __builtin_FUNCTION()) {
  std::unique_ptr<LoadedImage> unloaded_outside_the_lock;
  return runtime::call(
      [&] {
        image_of(handle);
        require(
            (images().loaded.at(handle).context == nullptr) == is_library, cudaErrorNotPermitted,
            "a library and its module are unloaded by cuLibraryUnload, and other modules by cuModuleUnload");
        // Here rather than in the loader, so that the calls of that work are not taken for steps of this one.
        if (!is_in_host_function())
          runtime::context().scheduler.wait(runtime::context().scheduler.all_submitted(), {});
        image_of(handle);
        unloaded_outside_the_lock = std::move(images().loaded.extract(handle).mapped().image);
      },
      caller);
}

void* owner_of(const void* function) {
  const abi::Kernel* kernel = &runtime::kernel_of(function);
  for (const auto& [handle, loaded] : images().loaded)
    if (std::ranges::count(loaded.image->kernels(), kernel) > 0) return const_cast<void*>(handle);
  runtime::unsupported("the module of a kernel that is compiled into the program");
}

cudaKernel_t handle_of(const abi::Kernel* kernel) {
  return reinterpret_cast<cudaKernel_t>(const_cast<abi::Kernel*>(kernel));
}

void describe(const abi::Variable& variable, void** pointer, std::size_t* size) {
  require(pointer || size, "both pointers for the result are null");
  if (pointer) *pointer = variable.address;
  if (size) *size = variable.size;
}

std::shared_ptr<Link> link_of(CUlinkState state) {
  std::shared_ptr<Link> link;
  pass_on(runtime::call([&] { link = images().links[state]; }));
  return link;
}

}  // namespace

void driver::unload_modules_of(CUcontext context) {
  std::vector<std::unique_ptr<LoadedImage>> unloaded_outside_the_lock;
  runtime::call([&] {
    for (auto& [handle, loaded] : images().loaded)
      if (loaded.context == context) unloaded_outside_the_lock.push_back(std::move(loaded.image));
    std::erase_if(images().loaded, [](const auto& entry) { return entry.second.image == nullptr; });
  });
}

// Libraries, in the runtime API. Their own options say how long the image lives, and it is always copied.

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* names,
                                void** values, unsigned count, cudaLibraryOption*, void**, unsigned) {
  return runtime::unlocked_call(
      [&] { return load(library, own_image(image), {count, as<CUjit_option*>(names), values}); });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* names,
                                    void** values, unsigned count, cudaLibraryOption*, void**, unsigned) {
  return runtime::unlocked_call(
      [&] { return load(library, own_image_in_file(path), {count, as<CUjit_option*>(names), values}); });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) { return unload(library, true); }

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return runtime::call([&] { deref(kernel) = handle_of(&image_of(library).kernel(name)); });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return runtime::call([&] { deref(count) = image_of(library).kernels().size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* list, unsigned room, cudaLibrary_t library) {
  return runtime::call([&] {
    const auto& kernels = image_of(library).kernels();
    std::transform(kernels.begin(), kernels.begin() + std::min<std::ptrdiff_t>(room, std::ssize(kernels)),
                   &deref(list), handle_of);
  });
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return runtime::call([&] { describe(image_of(library).variable(name), pointer, size); });
}

cudaError_t cudaLibraryGetManaged(void** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return runtime::call([&] {
    const abi::Variable& variable = image_of(library).variable(name);
    require(variable.kind == abi::VariableKind::managed, cudaErrorSymbolNotFound, "`{}` is not __managed__",
            name);
    describe(variable, pointer, size);
  });
}

// Modules.

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return forward([&] { return load(module, own_image_in_file(path)); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return forward([&] { return load(module, own_image(image)); });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return forward([&] { return load(module, own_image(image)); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* names,
                            void** values) {
  return forward([&] { return load(module, own_image(image), {count, names, values}); });
}

CUresult cuModuleUnload(CUmodule module) {
  return forward<Needs::init>([&] { return unload(module, false); });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driver::call([&] { deref(mode) = CU_MODULE_EAGER_LOADING; });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driver::call<Needs::context>([&] {
    image_of(library);
    deref(module) = as<CUmodule>(library);
  });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return driver::call([&] { deref(module) = static_cast<CUmodule>(owner_of(function)); });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return driver::call([&] { deref(library) = static_cast<CUlibrary>(owner_of(kernel)); });
}

// Linking puts the images in a row. Their symbols meet when the result is built.

CUresult cuLinkCreate_v2(unsigned count, CUjit_option* names, void** values, CUlinkState* state) {
  return driver::call<Needs::context>([&] {
    CUlinkState& result = deref(state);
    result = images().links.add(std::make_shared<Link>(Link{{count, names, values}}));
  });
}

CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType, void* image, size_t size, const char*, unsigned,
                          CUjit_option*, void**) {
  return forward<Needs::init>([&] { link_of(state)->image += own_image(image, size); });
}

CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char* path, unsigned, CUjit_option*,
                          void**) {
  return forward<Needs::init>([&] {
    const std::shared_ptr<Link> link = link_of(state);
    // Launches from kernels are part of our runtime.
    if (type == CU_JIT_INPUT_LIBRARY && path && std::string_view(path).ends_with("libcudadevrt.a")) return;
    link->image += own_image_in_file(path);
  });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size) {
  return forward<Needs::init>([&] {
    const std::shared_ptr<Link> link = link_of(state);
    require(!link->image.empty(), "nothing has been added to the link");
    build_library(link->image, link->options);
    deref(image) = link->image.data();
    if (size) *size = link->image.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return driver::call([&] { images().links.remove(state); });
}

// clang-format off
WARPSAN_TWIN(init, 8, cuLibraryLoadData, cudaLibraryLoadData)
WARPSAN_TWIN(init, 8, cuLibraryLoadFromFile, cudaLibraryLoadFromFile)
WARPSAN_TWIN(init, 1, cuLibraryUnload, cudaLibraryUnload)
WARPSAN_TWIN(init, 3, cuLibraryGetKernel, cudaLibraryGetKernel)
WARPSAN_TWIN(init, 2, cuLibraryGetKernelCount, cudaLibraryGetKernelCount)
WARPSAN_TWIN(init, 3, cuLibraryEnumerateKernels, cudaLibraryEnumerateKernels)
WARPSAN_TWIN(init, 4, cuLibraryGetGlobal, cudaLibraryGetGlobal)
WARPSAN_TWIN(init, 4, cuLibraryGetManaged, cudaLibraryGetManaged)
WARPSAN_TWIN(init, 3, cuModuleGetFunction, cudaLibraryGetKernel)
WARPSAN_TWIN(init, 2, cuModuleGetFunctionCount, cudaLibraryGetKernelCount)
WARPSAN_TWIN(init, 3, cuModuleEnumerateFunctions, cudaLibraryEnumerateKernels)
WARPSAN_TWIN(init, 4, cuModuleGetGlobal_v2, cudaLibraryGetGlobal)
// clang-format on
