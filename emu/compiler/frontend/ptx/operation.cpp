#include "compiler/frontend/ptx/operation.h"

#include <algorithm>

namespace warpsan::compiler::from_ptx {
namespace {

using Form = ptx::Operand::Form;

constexpr std::string_view component_names = "xyzwrgba";

}  // namespace

Operation::Operation(const ptx::Instruction& instruction, Emitter& emit, Registers& registers)
    : instruction_(instruction),
      emit_(emit),
      registers_(registers),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()),
      used_(instruction.operands.size()) {}

void Operation::malformed(const std::string& problem) const {
  throw ptx::Malformed('`' + instruction_.mnemonic() + "` " + problem);
}

bool Operation::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<std::string_view> Operation::take_any(std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (take(choice)) return choice;
  }
  return std::nullopt;
}

std::optional<std::string_view> Operation::take_starting_with(std::string_view start) {
  for (const std::string_view modifier : modifiers_) {
    if (modifier.starts_with(start)) return take_any({modifier});
  }
  return std::nullopt;
}

ptx::Type Operation::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::find_type(modifier)) {
      take(modifier);
      return *type;
    }
  }
  malformed("needs a type");
}

ptx::Type Operation::take_integer_type() {
  const ptx::Type type = take_type();
  if (!type.is_integer() || type.lanes != 1 || type.bits < 8 || type.bits > 64) throw UnsupportedPtx{};
  return type;
}

std::optional<Space> Operation::take_space() {
  return choose<Space>({{"global", Space::global},
                        {"shared", Space::shared},
                        {"shared::cta", Space::shared},
                        {"shared::cluster", Space::shared},
                        {"const", Space::constant},
                        {"local", Space::local}});
}

unsigned Operation::take_vector_size() {
  return choose<unsigned>({{"v2", 2}, {"v4", 4}, {"v8", 8}}).value_or(1);
}

void Operation::take_cache_hints() {
  if (take("L2::cache_hint") && !used_.empty()) used_.pop_back();
  take_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  std::erase_if(modifiers_, [](std::string_view modifier) {
    return modifier.starts_with("L1::") || modifier.starts_with("L2::");
  });
}

bool Operation::has_float_type() const {
  return std::ranges::any_of(instruction_.modifiers, [](const std::string& modifier) {
    const auto type = ptx::find_type(modifier);
    return type && type->is_float();
  });
}

const ptx::Operand& Operation::operand(std::size_t index) {
  if (index >= operand_count()) malformed("needs more than " + std::to_string(operand_count()) + " operands");
  used_[index] = true;
  return instruction_.operands[index];
}

void Operation::check_all_operands_used() const {
  const auto used = std::ranges::count(used_, true);
  if (std::cmp_less(used, operand_count())) {
    malformed("takes " + std::to_string(used) + " operands, not " + std::to_string(operand_count()));
  }
}

std::size_t Operation::vector_size(std::size_t index) {
  const ptx::Operand& whole = operand(index);
  if (whole.form == Form::vector) return whole.elements.size();
  const Register* found = registers_.find(whole.name);
  return found != nullptr && whole.selector.empty() ? found->components.size() : 1;
}

bool Operation::is_predicate(std::size_t index) {
  const Register* found = registers_.find(operand(index).name);
  return found != nullptr && found->components.front().type == ptx::pred;
}

std::vector<ptx::Operand> Operation::elements(std::size_t index, std::size_t size) {
  if (vector_size(index) != size) {
    malformed("needs " + std::to_string(size) + " elements in operand " + std::to_string(index + 1));
  }
  const ptx::Operand& whole = operand(index);
  if (whole.form == Form::vector) return whole.elements;
  std::vector<ptx::Operand> result(size, whole);
  for (std::size_t i = 0; size > 1 && i < size; ++i) result[i].selector = component_names[i];
  return result;
}

Variable Operation::component(const Register& whole, const ptx::Operand& name) const {
  const std::size_t size = whole.components.size();
  if (size == 1 && name.selector.empty()) return whole.components.front();
  const std::size_t position =
      name.selector.size() == 1 ? component_names.find(name.selector) : std::string::npos;
  if (size == 1 || position == std::string::npos || position % 4 >= size) {
    malformed("cannot use `" + name.name + (name.selector.empty() ? "" : '.' + name.selector) + "` here");
  }
  return whole.components[position % 4];
}

void Operation::check_fits(const ptx::Operand& name, ptx::Type held, ptx::Type wanted) const {
  const auto describe = [](ptx::Type type) {
    return type == ptx::pred ? "a predicate" : "a register of " + std::to_string(type.width()) + " bits";
  };
  if ((held == ptx::pred) != (wanted == ptx::pred) || held.width() < wanted.width()) {
    malformed("needs " + describe(wanted) + ", but `" + name.name + "` is " + describe(held));
  }
}

Value Operation::read_name(const ptx::Operand& source, ptx::Type type) {
  if (const Register* found = registers_.find(source.name)) {
    const Value value = emit_.get(component(*found, source));
    if (found->origin != Origin::immediate) check_fits(source, value.type(), type);
    return value.as(type);
  }
  if (const auto value = registers_.special(source)) return value->as(type);
  const auto global = emit_.find_global(source.name);
  if (!global) throw Undeclared(source.name);
  if (global->is_shared) return (global->generic - emit_.special(Special::shared_window)).as(type);
  return global->generic.as(type);
}

Value Operation::read_float_literal(const ptx::Operand& source, ptx::Type type) {
  const Value bits = emit_.constant(ptx::u64, static_cast<std::int64_t>(source.bits));
  const Value number = bits.as(source.form == Form::single ? ptx::f32 : ptx::f64);
  if (type.width() == 32) return number.to(ptx::f32).as(type);
  if (type.width() == 64) return number.to(ptx::f64).as(type);
  malformed("cannot take a floating-point constant");
}

Value Operation::read(const ptx::Operand& source, ptx::Type type) {
  switch (source.form) {
    case Form::name: {
      const Value value = read_name(source, type);
      if (!source.negated) return value;
      return type == ptx::pred ? ~value : -value;
    }
    case Form::integer:
      if (type == ptx::pred) return emit_.constant(type, source.bits != 0 ? 1 : 0);
      return emit_.constant(type, static_cast<std::int64_t>(source.bits));
    case Form::single:
    case Form::real:
      return read_float_literal(source, type);
    case Form::sum: {
      Value total = read(source.elements.front(), type);
      for (const ptx::Operand& term : std::span(source.elements).subspan(1)) total = total + read(term, type);
      return total;
    }
    default:
      malformed("needs a register or a constant as its source");
  }
}

Values Operation::read_vector(std::size_t index, ptx::Type type, std::size_t size) {
  Values values;
  for (const ptx::Operand& element : elements(index, size)) values.push_back(read(element, type));
  return values;
}

Value Operation::address(std::size_t index, std::optional<Space> space) {
  const ptx::Operand& brackets = operand(index);
  if (brackets.form != Form::address || brackets.elements.size() != 1) {
    malformed("needs an address in brackets as operand " + std::to_string(index + 1));
  }
  return address_in(brackets.elements.front(), space);
}

Value Operation::tensor_address(std::size_t index, std::size_t dimensions, Values& coordinates) {
  const ptx::Operand& brackets = operand(index);
  if (brackets.form != Form::address || brackets.elements.size() != 2 ||
      brackets.elements[1].elements.size() != dimensions) {
    malformed("needs a tensor map and " + std::to_string(dimensions) + " coordinates as operand " +
              std::to_string(index + 1));
  }
  for (const ptx::Operand& each : brackets.elements[1].elements)
    coordinates.push_back(read(each, ptx::s32).to(ptx::s64));
  return address_in(brackets.elements.front(), std::nullopt);
}

std::int64_t Operation::immediate(std::size_t index) {
  const ptx::Operand& source = operand(index);
  if (source.form == Form::integer) return static_cast<std::int64_t>(source.bits);
  const Register* found = registers_.find(source.name);
  if (found != nullptr && found->origin == Origin::immediate && !found->constant) throw UnsupportedPtx{};
  if (found == nullptr || !found->constant)
    malformed("needs a constant as operand " + std::to_string(index + 1));
  return source.negated ? -*found->constant : *found->constant;
}

Value Operation::address_in(const ptx::Operand& inside, std::optional<Space> space) {
  const std::string& base_name = (inside.form == Form::sum ? inside.elements.front() : inside).name;
  const Register* base = registers_.find(base_name);
  const auto global = base == nullptr ? emit_.find_global(base_name) : std::nullopt;
  const bool is_offset = global ? global->is_shared : space == Space::shared;
  if (!is_offset || (base != nullptr && base->origin == Origin::pointer)) return read(inside, ptx::u64);

  const Value window = emit_.special(Special::shared_window);
  if (base == nullptr || base->components.front().type.width() <= 32) return window + read(inside, ptx::u32);
  // A GPU ignores the high half, so a generic address of shared memory works there as well.
  const Value wide = read(inside, ptx::u64);
  return select((wide >> 32) == 0, window + wide, wide);
}

void Operation::write(const ptx::Operand& target, const Value& value) {
  if (target.form == Form::sink) return;
  if (target.form != Form::name || target.negated) malformed("needs a register as its destination");
  const Register* found = registers_.find(target.name);
  if (found == nullptr) throw Undeclared(target.name);
  const Variable variable = component(*found, target);
  check_fits(target, variable.type, value.type());
  emit_.set(variable, value.type().is_signed() ? value.to(variable.type) : value);
}

void Operation::write_vector(std::size_t index, const Values& values) {
  if (operand(index).form == Form::sink) return;
  const std::vector<ptx::Operand> targets = elements(index, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) write(targets[i], values[i]);
}

void Operation::write_pair(std::size_t index, const Value& first, const Value& second) {
  const ptx::Operand& target = operand(index);
  if (target.form == Form::pair) {
    write(target.elements[0], first);
    write(target.elements[1], second);
  } else {
    write(target, first);
  }
}

Value saturate(const Value& value, ptx::Type range) {
  const Value limit = typed(value.builder(), 1, value.type())
                      << (range.is_signed() ? range.bits - 1 : range.bits);
  return max(min(value, limit - 1), range.is_signed() ? -limit : Value(0));
}

}  // namespace warpsan::compiler::from_ptx
