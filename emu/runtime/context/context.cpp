#include "runtime/context/context.h"

#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "abi/deferred.h"
#include "runtime/launch/launch.h"
#include "runtime/session/session.h"
#include "streams/host_function.h"

namespace warpsan::runtime {

Context::Context()
    : race_checker(options().enabled(Kind::stream_race)
                       ? std::make_unique<StreamRaceChecker>(arena, findings())
                       : nullptr),
      scheduler(options().seed, race_checker.get()) {
  for (int ordinal = 0; std::cmp_less(ordinal, options().devices); ++ordinal) {
    Device& device = devices.emplace_back();
    device.legacy_stream = std::make_shared<StreamState>(
        StreamState{Stream({StreamName::Type::legacy, 0, ordinal}, device.queues)});
  }
}

void Context::unload(abi::Module& tables) {
  const Module* module = modules.find(tables);
  if (module == nullptr || module->library().is_permanent()) return;
  const Modules::Unloading unloading(modules);
  // The destructors that are still to come may launch its kernels, so the module stays. But one of the exit
  // handlers may be closing the library, so the queued work cannot be left for later.
  if (is_process_exiting()) {
    if (getpid() != process_) return;  // A forked child leaves the work to its parent.
    if (const auto lock = lock_at_exit()) scheduler.finish();
    return;
  }

  const std::lock_guard lock(scheduler.mutex());
  // The program has not waited for that work, so this orders nothing. A host function would wait for itself.
  if (!is_in_host_function()) scheduler.wait(scheduler.all_submitted(), {});
  std::erase_if(texture_bindings, [&](const auto& entry) {
    const auto& [reference, binding] = entry;
    if (!module->library().contains(reference)) return false;
    if (!binding.object.is_freed()) release(*binding.object.get(), nullptr);
    return true;
  });
  modules.unload(tables);
}

void Context::finish() {
  const auto lock = lock_at_exit();
  if (!lock || !has_been_called) return;
  // Another thread waits for a kernel that may never end, and exit() does not wait for that on a GPU.
  if (const std::string launch = describe_running_launch(0);
      scheduler.has_waiting_threads() && !launch.empty()) {
    interrupt_launches();
    note("the program exited during a launch, whose rest was not checked: " + launch);
    return;
  }
  scheduler.finish();
  report_leaks(std::nullopt);
  launch_resources.kernel_filter.note_unchecked_kernels();
}

// It may fail: the program may be exiting from inside a runtime call, through a signal handler.
std::unique_lock<std::mutex> Context::lock_at_exit() {
  std::unique_lock lock(scheduler.mutex(), std::defer_lock);
  for (int tries = 0; !lock.try_lock() && tries < 1000; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return lock;
}

Context& context() {
  static Context* const current = [] {
    try {
      auto* fresh = new Context;
      before_summary([fresh] { fresh->finish(); });
      return fresh;
    } catch (const std::system_error& error) {
      refuse_to_run(error.what());
    }
  }();
  return *current;
}

std::uintptr_t new_handle() { return context().last_handle += 16; }

}  // namespace warpsan::runtime

namespace warpsan {

Arena& arena() { return runtime::context().arena; }

Modules& modules() { return runtime::context().modules; }

LaunchResources& launch_resources() { return runtime::context().launch_resources; }

}  // namespace warpsan

void __warpsan_register(warpsan::abi::Module* module) { warpsan::modules().load(*module); }

void __warpsan_register_notes(const warpsan::abi::Module* module,
                              const warpsan::abi::Table<const warpsan::abi::SiteNote>* notes) {
  warpsan::modules().add_notes(*module, *notes);
}

void __warpsan_register_deferred(const warpsan::abi::Module* module, const warpsan::abi::DeferredCode* code) {
  warpsan::modules().add_deferred(*module, *code);
}

void __warpsan_unregister(warpsan::abi::Module* module) { warpsan::runtime::context().unload(*module); }
