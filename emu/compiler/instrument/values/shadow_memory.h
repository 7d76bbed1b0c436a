// Emits the code that loads and stores shadows, in each of their homes.
//
// The runtime is asked only behind a test that seldom holds, and neighbouring accesses share one such test.
#pragma once

#include "compiler/instrument/values/homes.h"
#include "compiler/instrument/values/shadow_rules.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

// Bytes at `offset` from a pointer.
struct Bytes {
  Value* pointer;
  Home home;
  std::uint64_t offset = 0;
};

class ShadowMemory {
 public:
  // Code goes where `builder` stands, which must be before an instruction.
  ShadowMemory(IRBuilder<>& builder, FunctionContext& context) : builder_(builder), context_(context) {}

  // Call before a load's check, and with each check, that of an atomic too.
  void count_undefined_loads();
  void note_check(CallInst& check);
  void start_block();

  Shadow load(Bytes place, IntegerType* type);
  // Asks the runtime without a test.
  Shadow load_now(Value* pointer, IntegerType* type, std::optional<std::uint32_t> site);
  // The shadow may be null.
  void store(Bytes place, Shadow shadow, std::uint64_t size);
  // `byte` is the shadow of a memset's value.
  void fill(Bytes place, Shadow byte, Value* size);
  // Both are twins, or neither is.
  void copy(Bytes target, Bytes source, Value* size);

  // Call before anything else may depend on what has been stored, and before the builder moves on.
  void flush();
  // Runs `emit` in a block that is entered if the condition holds.
  void rarely(Value* condition, function_ref<void()> emit);
  // Turns what can be into registers.
  void finish();

  // A variable that starts at 0.
  AllocaInst* add_word();

 private:
  struct Twin {
    AllocaInst* bits;
    AllocaInst* origin;  // That of the last undefined value to be stored.
  };
  struct PendingStore {
    Value* address;
    Value* size;
    Shadow shadow;
    bool is_on_stack;
    DebugLoc place;
  };

  const Twin& twin_of(Value* pointer);
  Value* in_twin(Value* pointer);
  void note_origin(Value* pointer, Shadow shadow);
  Value* address_of(Bytes place);
  Value* may_be_undefined(Home home);
  Value* stack_has_undefined();
  void emit(const PendingStore& store);
  void set_site_of_write(CallInst* operation);

  IRBuilder<>& builder_;
  FunctionContext& context_;
  DenseMap<AllocaInst*, Twin> twins_;
  std::vector<AllocaInst*> words_;
  Value* loads_before_ = nullptr;
  CallInst* read_check_ = nullptr;  // The latest in this block.
  CallInst* write_check_ = nullptr;
  std::vector<PendingStore> stores_;
  Instruction* open_loads_ = nullptr;  // The end of the rare block that more loads may join,
  Home open_home_ = Home::none;        // if they have this home.
};

}  // namespace warpsan::compiler
