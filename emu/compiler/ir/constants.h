// Builds the constants of abi/module.h. Each struct there is a row of eight-byte fields.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "compiler/ir/hook.h"
#include "compiler/ir/source_map.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

class Constants {
 public:
  explicit Constants(Module& module) : module_(module), context_(module.getContext()) {}

  [[nodiscard]] Constant* null() const { return ConstantPointerNull::get(PointerType::getUnqual(context_)); }
  [[nodiscard]] Constant* word(std::uint64_t value) const {
    return ConstantInt::get(Type::getInt64Ty(context_), value);
  }
  [[nodiscard]] Constant* halves(std::uint32_t first, std::uint32_t second) const {
    return ConstantDataArray::get(context_, ArrayRef({first, second}));
  }
  [[nodiscard]] Constant* address(Constant* object) const {
    return object != nullptr ? ConstantExpr::getPointerBitCastOrAddrSpaceCast(object, null()->getType())
                             : null();
  }

  // The fields of a `Struct`, in their order.
  template <class Struct>
  [[nodiscard]] Constant* row(ArrayRef<Constant*> fields) const {
    Constant* made = ConstantStruct::getAnon(context_, fields);
    if (module_.getDataLayout().getTypeAllocSize(made->getType()) != sizeof(Struct))
      report_fatal_error("a table differs from abi/module.h");
    return made;
  }

  Constant* pointer_to(Constant* value) {
    Constant*& global = globals_[value];
    if (global == nullptr)
      global = new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value);
    return global;
  }

  // Null for the empty string.
  Constant* text(StringRef value) {
    return value.empty() ? null() : pointer_to(ConstantDataArray::getString(context_, value));
  }

  Constant* table(ArrayRef<Constant*> rows) {
    Constant* first =
        rows.empty()
            ? null()
            : pointer_to(ConstantArray::get(ArrayType::get(rows.front()->getType(), rows.size()), rows));
    return row<abi::Table<int>>({first, word(rows.size())});
  }

  template <class Range, class Make>
  Constant* table(const Range& items, Make make) {
    std::vector<Constant*> rows;
    for (const auto& item : items) rows.push_back(make(item));
    return table(rows);
  }

  Constant* location(const SourceLine& line) {
    return row<abi::SourceLocation>({text(line.file), halves(line.line, line.column)});
  }

  // A function without parameters that makes this call, for the lists of constructors and destructors.
  Function* caller_of(const Hook& hook, ArrayRef<Value*> arguments) {
    Function* function =
        Function::Create(FunctionType::get(Type::getVoidTy(context_), false), GlobalValue::InternalLinkage,
                         hook.name + Twine(".caller"), module_);
    IRBuilder<> builder(BasicBlock::Create(context_, "", function));
    call(builder, hook, arguments);
    builder.CreateRetVoid();
    return function;
  }

 private:
  Module& module_;
  LLVMContext& context_;
  DenseMap<Constant*, Constant*> globals_;
};

}  // namespace warpsan::compiler
