#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

constexpr StringRef site_attribute = "warpsan.site";
// An operation whose types vary is one function for each type, whose name has this and a number at its end.
constexpr char type_separator = '#';

struct Row {
  const Rules* rules;
  std::size_t operands;
  MemoryOperands (*memory)(const Value*);
};

template <class Op>
Row row_for() {
  return {&Op::rules, std::tuple_size_v<OperandsOf<Op>>, []([[maybe_unused]] const Value* value) {
            if constexpr (requires { &Op::memory; })
              return match<Op>(value)->memory();
            else
              return MemoryOperands{};
          }};
}

template <class... Ops>
StringMap<Row> rows_for(op::List<Ops...> /*operations*/) {
  return {{Ops::rules.name, row_for<Ops>()}...};
}

const StringMap<Row>& table() {
  static const StringMap<Row> rows = rows_for(op::All{});
  return rows;
}

const Row* row_of(const Value* value) {
  if (!isa_and_present<CallInst>(value)) return nullptr;
  const auto found = table().find(callee_name(value).split(type_separator).first);
  return found != table().end() && cast<CallInst>(value)->arg_size() >= found->second.operands
             ? &found->second
             : nullptr;
}

}  // namespace

const Rules* rules_of(const Value* value) {
  const Row* row = row_of(value);
  return row != nullptr ? row->rules : nullptr;
}

bool names_operation(StringRef function_name) {
  return table().contains(function_name.split(type_separator).first);
}

MemoryOperands memory_of(const Value* value) {
  const Row* row = row_of(value);
  return row != nullptr ? row->memory(value) : MemoryOperands{};
}

std::vector<const Rules*> all_operations() {
  std::vector<const Rules*> all;
  for (const auto& entry : table()) all.push_back(entry.second.rules);
  return all;
}

void set_site(CallInst& operation, std::uint32_t site) {
  operation.addFnAttr(Attribute::get(operation.getContext(), site_attribute, std::to_string(site)));
}

std::optional<std::uint32_t> site_of(const CallInst& operation) {
  std::uint32_t site = 0;
  const Attribute attribute = operation.getAttributes().getFnAttr(site_attribute);
  return attribute.isValid() && to_integer(attribute.getValueAsString(), site) ? std::optional(site)
                                                                               : std::nullopt;
}

CallInst* create(IRBuilderBase& builder, const Rules& rules, ArrayRef<Value*> operands, Type* result) {
  SmallVector<Type*> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  auto* type =
      FunctionType::get(result != nullptr ? result : rules.result(builder.getContext()), types, false);
  std::string name = rules.name.str();
  if (result != nullptr) name += type_separator + std::to_string(reinterpret_cast<std::uintptr_t>(type));
  CallInst* operation =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), operands);
  operation->setDoesNotThrow();
  if (rules.ends_thread) operation->setDoesNotReturn();
  if (rules.is_pure) {
    operation->setDoesNotAccessMemory();
    operation->addFnAttr(Attribute::WillReturn);
  }
  return operation;
}

std::optional<Call<op::Access>> op::access_of(const Value* value) {
  const auto access = [](const auto& whole) { return Call<Access>{whole->access, whole->instruction}; };
  if (const auto check = match<Check>(value)) return access(check);
  if (const auto atomic = match<CheckedAtomic>(value)) return access(atomic);
  if (const auto fused = match<FusedAccess>(value)) return access(fused);
  return std::nullopt;
}

std::optional<Call<op::Atomic>> op::atomic_of(const Value* value) {
  const std::optional<Call<Atomic>> atomic = match<Atomic>(value);
  return atomic && atomic->is_constant() ? atomic : std::nullopt;
}

}  // namespace warpsan::compiler
