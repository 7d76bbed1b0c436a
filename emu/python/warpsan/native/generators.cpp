// A device's random numbers come from a generator of the CPU's, so they differ from a GPU's.
#include <ATen/CPUGeneratorImpl.h>

#include <map>

#include "device.h"

namespace warpsan::pytorch {
namespace {

class DeviceGenerator final : public c10::GeneratorImpl {
 public:
  DeviceGenerator(c10::DeviceIndex device, at::Generator numbers)
      : GeneratorImpl({c10::kCUDA, device}, c10::DispatchKeySet(c10::DispatchKey::CUDA)),
        numbers_(std::move(numbers)) {}

  void set_current_seed(std::uint64_t seed) override { numbers_.set_current_seed(seed); }
  std::uint64_t current_seed() const override { return numbers_.current_seed(); }
  std::uint64_t seed() override { return numbers_.seed(); }
  void set_offset(std::uint64_t) override { has_no_offset(); }
  std::uint64_t get_offset() const override { has_no_offset(); }
  void set_state(const c10::TensorImpl& state) override {
    numbers_.unsafeGetGeneratorImpl()->set_state(state);
  }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override {
    return numbers_.unsafeGetGeneratorImpl()->get_state();
  }

 private:
  [[noreturn]] static void has_no_offset() {
    TORCH_CHECK_NOT_IMPLEMENTED(false, "warpsan's generators have no Philox offset");
  }
  GeneratorImpl* clone_impl() const override {
    return new DeviceGenerator(device().index(), numbers_.clone());
  }

  at::Generator numbers_;
};

// They belong to Python objects, which are gone by the time that static objects are destroyed.
auto& default_generators = *new std::map<c10::DeviceIndex, at::Generator>;

}  // namespace

const at::Generator& default_generator(c10::DeviceIndex device) { return default_generators.at(device); }

at::Generator new_generator(c10::DeviceIndex device) {
  return at::make_generator<DeviceGenerator>(device, at::detail::createCPUGenerator());
}

}  // namespace warpsan::pytorch

// Makes it the default of its device.
extern "C" void warpsan_torch_adopt_generator(c10::GeneratorImpl* generator) {
  warpsan::pytorch::default_generators[generator->device().index()] =
      at::Generator(c10::intrusive_ptr<c10::GeneratorImpl>::reclaim_copy(generator));
}
