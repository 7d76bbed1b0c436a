#include "compiler/device.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include <deque>

#include "compiler/analysis/flag_order.h"
#include "compiler/analysis/own_reads.h"
#include "compiler/analysis/spin_loops.h"
#include "compiler/compile_error.h"
#include "compiler/debug/debug_build.h"
#include "compiler/frontend/deferral.h"
#include "compiler/frontend/flatten.h"
#include "compiler/frontend/markers.h"
#include "compiler/frontend/plugin/marks.h"
#include "compiler/frontend/ptx/lowering.h"
#include "compiler/frontend/restricted.h"
#include "compiler/frontend/retarget.h"
#include "compiler/frontend/unset_locals.h"
#include "compiler/instrument/absent_lanes.h"
#include "compiler/instrument/accesses.h"
#include "compiler/instrument/accumulators.h"
#include "compiler/instrument/convergence.h"
#include "compiler/instrument/primitives.h"
#include "compiler/instrument/profile_points.h"
#include "compiler/instrument/spin_watch.h"
#include "compiler/instrument/values/undefined_values.h"
#include "compiler/limits.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

std::vector<Function*> definitions_of(Module& module) {
  std::vector<Function*> functions;
  for (Function& function : module)
    if (!function.isDeclaration()) functions.push_back(&function);
  return functions;
}

std::vector<Function*> functions_of(const std::vector<Kernel>& kernels) {
  std::vector<Function*> functions;
  for (const Kernel& kernel : kernels) functions.push_back(kernel.function);
  return functions;
}

void lower_ptx(Module& device, SourceMap& sources) {
  for (Function& function : device)
    if (function.getCallingConv() == CallingConv::PTX_Kernel && !function.isDeclaration())
      mark_returns(function);
  for (Function* function : definitions_of(device)) promote_scalars(*function);

  const auto has_relaxed_cg = [&](const Instruction& at) {
    return is_exempt(check::Exemption::uncached_access_is_relaxed, sources.author_of(at.getDebugLoc()));
  };
  std::string errors;
  for (const auto& [statement, message] : from_ptx::lower_inline_ptx(device, has_relaxed_cg)) {
    const DILocation* at = statement->getDebugLoc();
    if (at != nullptr)
      errors += (at->getFilename() + ":" + Twine(at->getLine()) + ":" + Twine(at->getColumn()) + ": ").str();
    errors += "error: " + message + "\n";
  }
  if (!errors.empty()) throw CompileError(errors);
  from_ptx::lower_nvvm_intrinsics(device);
}

// A vtable may name it, though no correct program calls it.
void define_pure_virtual(Module& device) {
  Function* pure = device.getFunction("__cxa_pure_virtual");
  if (pure == nullptr) return;
  pure->setName(pure->getName() + device_suffix);
  pure->setLinkage(GlobalValue::InternalLinkage);
  new UnreachableInst(device.getContext(), BasicBlock::Create(device.getContext(), "", pure));
}

// nvcc lets a __host__ __device__ template name a host function, as long as no thread calls it.
void define_host_functions(Module& device) {
  for (Function& function : device) {
    if (!function.isDeclaration() || function.getSection() != dialect::host_function_section) continue;
    function.setSection("");
    function.setLinkage(GlobalValue::InternalLinkage);
    function.setSubprogram(nullptr);
    IRBuilder<> builder(BasicBlock::Create(device.getContext(), "", &function));
    create(builder, op::Unsupported{builder.CreateGlobalString("a call to the host function `" +
                                                               demangle(function.getName()) + "`")});
    builder.CreateUnreachable();
  }
}

// One function, analysed and about to be instrumented.
struct Unit {
  Unit(Function& function, bool is_kernel, const Settings& settings, SiteList& sites, SourceMap& sources)
      : context(function, is_kernel, sites, sources), dominators(function), loops(dominators) {
    for (Loop* loop : std::vector(loops.getTopLevelLoops()))
      simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
    for (Loop* loop : loops.getLoopsInPreorder())
      if (loop->getLoopLatch()->getTerminator()->getNumSuccessors() > 1)
        SplitEdge(loop->getLoopLatch(), loop->getHeader(), &dominators, &loops);
    effects.emplace(function, is_kernel, settings, sources);
    find_writes_beside_own_reads(*effects);
    if (is_kernel) find_accesses_outside_flags(*effects);
    spins = find_spin_loops(*effects, loops, dominators);
    for (const SpinLoop& spin : spins)
      if (const SourcePlace place = sources.place_of(spin.poll->getDebugLoc());
          place.in_cccl && place.frames.empty())
        effects->traits.add(abi::trait::waits_in_library);
  }

  FunctionContext context;
  DominatorTree dominators;
  LoopInfo loops;
  std::optional<Effects> effects;
  std::vector<SpinLoop> spins;
};

// A call through a pointer may reach any function whose address is taken; one into another file may do
// anything.
void include_callees(std::deque<Unit>& units, const Settings& settings) {
  for (bool grew = true; grew;) {
    grew = false;
    for (Unit& unit : units)
      for (const CallInst* each : unit.effects->device_calls) {
        const Function* callee = each->getCalledFunction();
        if (callee != nullptr ? callee->isDeclaration() : settings.relocatable)
          grew |= unit.effects->traits.include(Traits::of_unknown_code());
        for (const Unit& other : units)
          if (callee != nullptr ? callee == &other.effects->function
                                : other.effects->function.hasAddressTaken())
            grew |= unit.effects->traits.include(other.effects->traits);
      }
  }
}

// Whether its launch can be undone, and repeated with a version that follows loads. See abi/values.h.
bool can_start_over(const Kernel& kernel, const Traits& traits) {
  return kernel.can_be_lowered_again && !traits.has(abi::trait::uses_heap | abi::trait::launches);
}

std::uint64_t local_bytes_of(Function& function) {
  std::uint64_t bytes = 0;
  for (const AllocaInst* local : instructions_of<AllocaInst>(function))
    bytes += std::min(size_of_object(*local).value_or(0), largest_local);
  return bytes;
}

}  // namespace

DeviceCode instrument_device(Module& device, const Module& host, const Settings& settings,
                             SourceMap& sources) {
  upgrade_kernels(device);
  define_host_functions(device);
  std::optional<DebugBuild> debug;
  if (settings.debug) debug.emplace(device, sources);
  if (settings.checked)
    for (Function* function : definitions_of(device)) mark_unset_locals(*function, sources);
  lower_ptx(device, sources);
  std::vector<Kernel> kernels = retarget(device, host, settings);
  define_pure_virtual(device);
  remove_unused_functions(device, functions_of(kernels));
  Deferred deferred = defer_kernels(device, kernels, settings);
  const std::vector<Function*> kernels_as_written = functions_of(kernels);
  remove_unused_functions(device, kernels_as_written);
  for (Function* function : definitions_of(device)) {
    promote_scalars(*function);
    define_behaviour(*function, settings);
    mark_accesses(*function);
    if (!is_contained(kernels_as_written, function)) mark_restricted_accesses(*function);
  }
  for (Kernel& kernel : kernels) give_entry(kernel);
  const std::vector<Function*> entries = functions_of(kernels);
  flatten(device, entries, debug ? &debug->copies() : nullptr);
  if (debug) debug->after_flattening();

  DeviceCode code{{}, VariableHomes(device, entries), SiteList(device)};
  code.deferred = std::move(deferred);
  std::deque<Unit> units;
  std::uint64_t largest_callee_frame = 0;
  for (Function* function : definitions_of(device)) {
    const bool is_kernel = is_contained(entries, function);
    if (!is_kernel) code.other_functions.push_back(function);
    code.uses_device_runtime |= !find_all<op::CallRuntime>(*function).empty();
    if (!is_kernel) largest_callee_frame = std::max(largest_callee_frame, local_bytes_of(*function));

    settle_values(*function, settings);
    if (settings.checked) watch_accumulators(*function);
    units.emplace_back(*function, is_kernel, settings, code.sites, sources);
  }
  include_callees(units, settings);

  const auto kernel_of = [&](const Unit& unit) -> const Kernel& {
    return *find_if(kernels,
                    [&](const Kernel& kernel) { return kernel.function == &unit.effects->function; });
  };
  const auto must_follow_loads = [&](const Unit& unit) {
    return unit.context.is_kernel() &&
           (settings.follows_loads || !can_start_over(kernel_of(unit), unit.effects->traits));
  };
  const bool callees_follow_loads = settings.relocatable || any_of(units, must_follow_loads);

  for (Unit& unit : units) {
    const Effects& effects = *unit.effects;
    const std::uint64_t own_frame = local_bytes_of(effects.function);
    if (!unit.context.is_kernel() &&
        (effects.function.hasAddressTaken() || !effects.function.hasLocalLinkage()))
      code.functions_with_address.emplace_back(&effects.function, effects.traits.of_kernel());
    for (const SpinLoop& spin : unit.spins) watch_loop(spin, unit.context);
    if (settings.profile)
      place_profile_points(effects, unit.loops, unit.spins, settings.lockstep(), unit.context);
    else
      place_convergence_points(effects, unit.loops, unit.spins, settings.lockstep());
    lower_warp_operations(effects.function, settings.checked);
    if (debug) DebugBuild::watch_accesses(effects, unit.context);
    const CheckOptions options{settings.checked,
                               !unit.context.is_kernel() || effects.traits.has(abi::trait::spins)};
    const std::vector<std::uint64_t> offsets = add_access_checks(effects, unit.loops, options, unit.context);
    const bool follows_loads = unit.context.is_kernel() ? must_follow_loads(unit) : callees_follow_loads;
    const std::uint64_t value_traits =
        settings.checked ? follow_undefined_values(unit.context, follows_loads) : 0;
    instrument_primitives(effects, unit.context);
    KernelLayout layout = code.variables.move_uses(unit.context);
    if (!unit.context.is_kernel()) continue;

    std::vector<abi::PointerParameter> pointers;
    for (const std::uint64_t offset : offsets)
      pointers.push_back({offset, effects.parameter_uses.lookup(offset)});
    const std::uint64_t traits =
        effects.traits.of_kernel() | value_traits | (layout.uses_common ? abi::trait::common_shared : 0);
    code.kernels.push_back({kernel_of(unit), sources.line_of(effects.function.getSubprogram()),
                            std::move(layout), pointers,
                            own_frame + (effects.device_calls.empty() ? 0 : largest_callee_frame), traits});
  }
  check_limits(code, settings, sources);
  if (debug) debug->finish(code, host);

  return code;
}

}  // namespace warpsan::compiler
