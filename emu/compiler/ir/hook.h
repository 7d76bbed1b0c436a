// A hook is a function of the runtime that compiled code calls. The compiler takes its name and its type from
// its C++ declaration, so the two sides cannot drift apart.
#pragma once

#include <type_traits>

#include "abi/hooks.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

// The IR type of a hook's parameter or result.
template <class T>
Type* ir_type_of(LLVMContext& context) {
  if constexpr (std::is_void_v<T>)
    return Type::getVoidTy(context);
  else if constexpr (std::is_pointer_v<T>)
    return PointerType::getUnqual(context);
  else if constexpr (std::is_same_v<T, abi::WarpResult>)
    return StructType::get(Type::getInt64Ty(context), Type::getInt64Ty(context));
  else
    return Type::getIntNTy(context, 8 * sizeof(T));
}

struct Hook {
  template <class Result, class... Parameters>
  static constexpr Hook of(const char* name, Result (* /*function*/)(Parameters...)) {
    return {name, [](LLVMContext& context) {
              return FunctionType::get(ir_type_of<Result>(context), {ir_type_of<Parameters>(context)...},
                                       false);
            }};
  }

  const char* name = nullptr;
  FunctionType* (*type)(LLVMContext&) = nullptr;
};

// The compiler does not link the runtime, so this uses only the function's type.
#define WARPSAN_HOOK(function) Hook::of(#function, static_cast<decltype(&function)>(nullptr))

inline CallInst* call(IRBuilderBase& builder, const Hook& hook, ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(hook.name, hook.type(builder.getContext())),
                            arguments);
}

}  // namespace warpsan::compiler
