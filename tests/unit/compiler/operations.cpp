// The table of operations is all that the code generators need, and the compiler needs no host module.
#include "compiler/ir/operations.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>

#include "catch.h"
#include "compiler/codegen/threads/thread_code.h"
#include "compiler/codegen/warps/warp_code.h"
#include "compiler/compile.h"
#include "kernels.h"

namespace warpsan::compiler {
namespace {

// Directly, or in the function with which a warp loops over its lanes.
bool calls(Function& function, StringRef name) {
  for (Instruction& each : instructions(function))
    for (Value* operand : each.operand_values())
      if (auto* used = dyn_cast<Function>(operand);
          used != nullptr && (used->getName() == name || calls(*used, name)))
        return true;
  return false;
}

bool has_operations(Function& function) {
  return any_of(instructions(function), [](const Instruction& each) { return rules_of(&each) != nullptr; });
}

// A kernel that has this one operation, with zeros for operands.
Function* kernel_with(const Rules& rules, Module& module) {
  LLVMContext& context = module.getContext();
  IRBuilder<> builder(context);
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false);
  Function* kernel = Function::Create(type, GlobalValue::ExternalLinkage, "", module);
  builder.SetInsertPoint(BasicBlock::Create(context, "", kernel));
  SmallVector<Value*> operands;
  const ArrayRef<Type*> parameters = rules.hook.type(context)->params().drop_front();
  for (Type* each : parameters.drop_back(rules.site == SiteGoes::to_hook ? 1 : 0))
    operands.push_back(Constant::getNullValue(each));
  set_site(*create(builder, rules, operands, nullptr), 0);
  builder.CreateRetVoid();
  return kernel;
}

TEST_CASE("both generators call the hook of any operation in the table") {
  LLVMContext context;
  unsigned on_warps = 0;
  for (const Rules* rules : all_operations()) {
    // One that is pure would be removed as unused.
    if (rules->hook.name == nullptr || rules->is_pure) continue;
    INFO(rules->name.str());
    const std::unique_ptr<Module> module = empty_native_module(context);
    const SiteList sites(*module);
    Function* kernel = kernel_with(*rules, *module);

    // A warp has its own ways to wait, loop and end, and looks at a taint only if it is set.
    if (!rules->waits &&
        !is_contained({&op::CheckTaint::rules, &op::LeaveLoop::rules, &op::Exit::rules}, rules)) {
      const WarpCode code = compile_for_warps(*kernel, 0, sites);
      CHECK(code.obstacle == (rules->needs_threads != nullptr ? rules->needs_threads : ""));
      if (code.entry != nullptr) {
        CHECK(calls(*code.entry, rules->hook.name));
        ++on_warps;
      }
    }
    compile_for_thread(*kernel, kernel->getArg(0), sites);
    CHECK(calls(*kernel, rules->hook.name));
    CHECK_FALSE(verifyFunction(*kernel, &errs()));
  }
  CHECK(on_warps > 0);
}

TEST_CASE("no operation outlives code generation") {
  Kernels kernels;
  CHECK(any_of(*kernels.module, has_operations));
  generate_code(*kernels.module, kernels.code, kernels.settings);
  CHECK(none_of(*kernels.module, has_operations));
}

TEST_CASE("device code compiles without a host module") {
  SmallString<64> path;
  REQUIRE_FALSE(sys::fs::createTemporaryFile("kernels", "ll", path));
  const FileRemover remover(path);
  LLVMContext context;
  compile({.device = read_bitcode(KERNELS_BITCODE, context)}, test_settings(), path.str().str());

  const auto text = MemoryBuffer::getFile(path);
  REQUIRE(text);
  CHECK((*text)->getBuffer().contains("call void @__warpsan_register("));
  CHECK((*text)->getBuffer().contains("c\"_Z6mirrorPi\\00\""));
}

}  // namespace
}  // namespace warpsan::compiler
