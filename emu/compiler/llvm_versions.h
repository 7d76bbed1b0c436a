// All that differs between the versions of LLVM that warpsan builds with. The rest is written for the newest.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

namespace warpsan::compiler {

#if LLVM_VERSION_MAJOR >= 22

inline void add_newer_promises(llvm::AttributeMask& promises) {
  promises.addAttribute(llvm::Attribute::DeadOnReturn);
}
inline void replace_initializer(llvm::GlobalVariable& variable, llvm::Constant* value) {
  variable.replaceInitializer(value);
}
inline void upgrade_kernels(llvm::Module&) {}

inline void set_triple(llvm::Module& module, const std::string& name) {
  module.setTargetTriple(llvm::Triple(name));
}
inline llvm::Intrinsic::ID intrinsic_named(llvm::StringRef name) {
  return llvm::Intrinsic::lookupIntrinsicID(name);
}

#else

inline void add_newer_promises(llvm::AttributeMask&) {}

inline void set_triple(llvm::Module& module, const std::string& name) { module.setTargetTriple(name); }
inline llvm::Intrinsic::ID intrinsic_named(llvm::StringRef name) {
  return llvm::Function::lookupIntrinsicID(name);
}

inline void replace_initializer(llvm::GlobalVariable& variable, llvm::Constant* value) {
  struct Retyped : llvm::GlobalValue {
    static constexpr auto member() { return &Retyped::ValueType; }
  };
  variable.*Retyped::member() = value->getType();
  variable.setInitializer(value);
}

// Kernels and their launch bounds are listed in metadata.
inline void upgrade_kernels(llvm::Module& module) {
  const llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
  if (annotations == nullptr) return;
  for (const llvm::MDNode* entry : annotations->operands()) {
    auto* function = llvm::mdconst::dyn_extract_or_null<llvm::Function>(entry->getOperand(0));
    if (function == nullptr) continue;
    const llvm::StringRef key = llvm::cast<llvm::MDString>(entry->getOperand(1))->getString();
    if (key == "kernel") function->setCallingConv(llvm::CallingConv::PTX_Kernel);
    if (key == "maxntidx")
      function->addFnAttr(
          "nvvm.maxntid",
          std::to_string(llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(2))->getZExtValue()));
  }
}

inline void findDbgUsers(llvm::Value* value, llvm::SmallVectorImpl<llvm::DbgVariableRecord*>& records) {
  llvm::SmallVector<llvm::DbgVariableIntrinsic*> intrinsics;
  llvm::findDbgUsers(intrinsics, value, &records);
}

#endif

}  // namespace warpsan::compiler
