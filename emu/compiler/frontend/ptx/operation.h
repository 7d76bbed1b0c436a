// One PTX instruction while it is translated, and the table of instructions.
//
// A rule takes the modifiers that it understands, then reads and writes operands. A modifier that is left
// over makes the instruction unsupported, and an operand that is left over makes it malformed. So a rule
// cannot ignore anything by accident.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "compiler/frontend/ptx/registers.h"

namespace warpsan::compiler::from_ptx {

// A name that is not a register, a special register or a variable.
struct Undeclared : ptx::Malformed {
  explicit Undeclared(const std::string& undeclared)
      : ptx::Malformed('`' + undeclared + "` is not declared"), name(undeclared) {}
  std::string name;
};

class Operation {
 public:
  Operation(const ptx::Instruction& instruction, Emitter& emit, Registers& registers);

  [[nodiscard]] Emitter& emit() const { return emit_; }
  [[nodiscard]] Variable carry() const { return registers_.carry(); }
  [[nodiscard]] const std::string& opcode() const { return instruction_.opcode; }

  bool take(std::string_view modifier);
  // Takes the first of `choices` that is present.
  std::optional<std::string_view> take_any(std::initializer_list<std::string_view> choices);
  template <class Meaning>
  std::optional<Meaning> choose(std::initializer_list<std::pair<std::string_view, Meaning>> choices) {
    for (const auto& [modifier, meaning] : choices) {
      if (take(modifier)) return meaning;
    }
    return std::nullopt;
  }
  // For a modifier that the instruction cannot do without.
  template <class Meaning>
  Meaning require(const std::optional<Meaning>& choice, const char* what) const {
    if (!choice) malformed(std::string("needs ") + what);
    return *choice;
  }
  // The leftmost type that is not taken yet.
  ptx::Type take_type();
  // The same, if it is one integer of 8 to 64 bits.
  ptx::Type take_integer_type();
  // The first modifier that starts like this, such as the shape `m64n8k16`.
  std::optional<std::string_view> take_starting_with(std::string_view start);
  // The state space, or nothing for a generic address.
  std::optional<Space> take_space();
  // 1 without `.v2`, `.v4` or `.v8`.
  unsigned take_vector_size();
  // Takes the hints that only steer caches, and the operand that `.L2::cache_hint` adds.
  void take_cache_hints();
  [[nodiscard]] bool has_float_type() const;
  [[nodiscard]] bool has_modifiers_left() const { return !modifiers_.empty(); }

  [[nodiscard]] std::size_t operand_count() const { return used_.size(); }
  const ptx::Operand& operand(std::size_t index);
  // The size of `{a, b}` or of a vector register; 1 for anything else.
  std::size_t vector_size(std::size_t index);
  bool is_predicate(std::size_t index);
  void ignore_operands() { used_.assign(used_.size(), true); }
  void check_all_operands_used() const;

  Value read(std::size_t index, ptx::Type type) { return read(operand(index), type); }
  Value read(const ptx::Operand& source, ptx::Type type);
  Values read_vector(std::size_t index, ptx::Type type, std::size_t size);
  // The generic address that `[a+4]` means in `space`.
  Value address(std::size_t index, std::optional<Space> space);
  // The same for the first part of `[map, {x, y}]`. The second is `coordinates`.
  Value tensor_address(std::size_t index, std::size_t dimensions, Values& coordinates);
  // An operand that must be a constant: a number, or an asm operand with the constraint "n".
  std::int64_t immediate(std::size_t index);

  // A register that is wider than the value gets it extended, as its type says.
  void write(std::size_t index, const Value& value) { write(operand(index), value); }
  void write(const ptx::Operand& target, const Value& value);
  void write_vector(std::size_t index, const Values& values);
  // Writes `d`, or both halves of `d|p`.
  void write_pair(std::size_t index, const Value& first, const Value& second);

  [[noreturn]] void malformed(const std::string& problem) const;

 private:
  std::vector<ptx::Operand> elements(std::size_t index, std::size_t size);
  Value address_in(const ptx::Operand& inside, std::optional<Space> space);
  Value read_name(const ptx::Operand& source, ptx::Type type);
  Value read_float_literal(const ptx::Operand& source, ptx::Type type);
  [[nodiscard]] Variable component(const Register& whole, const ptx::Operand& name) const;
  void check_fits(const ptx::Operand& name, ptx::Type held, ptx::Type wanted) const;

  const ptx::Instruction& instruction_;
  Emitter& emit_;
  Registers& registers_;
  std::vector<std::string_view> modifiers_;  // Those not taken yet.
  std::vector<bool> used_;                   // For each operand.
};

// How to translate each opcode.
using Rules = std::map<std::string_view, void (*)(Operation&)>;

const Rules& integer_rules();     // Those of the instruction's types that are not floating-point.
const Rules& float_rules();       // The same opcodes, and more, for those that are.
const Rules& data_rules();        // Moves, comparisons and conversions.
const Rules& video_rules();       // Arithmetic on the bytes and halves of a word.
const Rules& memory_rules();      // Accesses, atomics, fences and asynchronous copies.
const Rules& collective_rules();  // Barriers, warp operations and the control of a thread.
const Rules& matrix_rules();      // The tensor cores.

// These are parts of the rules above.
void translate_mbarrier(Operation& op);
void translate_cluster_barrier(Operation& op);
void map_to_block(Operation& op);
void rank_of_address(Operation& op);
void copy_in_bulk(Operation& op, bool reduces);
void store_asynchronously(Operation& op);
void change_tensor_map(Operation& op);
void fence_between_proxies(Operation& op);

std::optional<Order> take_order(Operation& op);
std::optional<Scope> take_scope(Operation& op);
// The operation of an atomic or a reduction.
std::optional<AtomicOp> take_atomic_op(Operation& op);
abi::Element element_of(ptx::Type type);

// `value`, limited to the range of the integer type `range`. Its own type must be wider and signed.
Value saturate(const Value& value, ptx::Type range);

}  // namespace warpsan::compiler::from_ptx
