#include "compiler/instrument/spin_watch.h"

namespace warpsan::compiler {
namespace {

// Mixes the value into the hash in `slot`. Returns false if it cannot.
bool mix_into(IRBuilderBase& builder, Value* slot, Value* value) {
  Value* bits = bits_of(builder, value);
  if (const unsigned width = value->getType()->getPrimitiveSizeInBits(); bits == nullptr && width == 128) {
    Value* halves = builder.CreateBitCast(value, FixedVectorType::get(builder.getInt64Ty(), 2));
    return mix_into(builder, slot, builder.CreateExtractElement(halves, std::uint64_t{0})) &&
           mix_into(builder, slot, builder.CreateExtractElement(halves, 1));
  }
  if (bits == nullptr) return false;
  Value* hash = builder.CreateXor(builder.CreateLoad(builder.getInt64Ty(), slot), builder.CreateFreeze(bits));
  hash = builder.CreateMul(hash, builder.getInt64(0x9e3779b97f4a7c15));
  builder.CreateStore(builder.CreateXor(hash, builder.CreateLShr(hash, 29)), slot);
  return true;
}

}  // namespace

void watch_loop(const SpinLoop& spin, FunctionContext& context) {
  const Loop& loop = *spin.loop;
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  Type* word = builder.getInt64Ty();
  Value* watch = add_local(context.function(), ArrayType::get(word, sizeof(abi::LoopWatch) / 8));
  Value* hash = add_local(context.function(), word);
  Value* passes = builder.CreatePtrAdd(watch, builder.getInt64(offsetof(abi::LoopWatch, passes)));
  Value* start = builder.getInt64(1);
  builder.CreateStore(builder.getInt64(0), passes);
  builder.CreateStore(start, hash);

  // The engine is called at the end of an iteration, so a loop that runs once costs nothing.
  bool provable = spin.provable;
  for (Instruction* value : spin.state) {
    builder.SetInsertPoint(*value->getInsertionPointAfterDef());
    provable &= mix_into(builder, hash, value);
  }
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  Value* state = builder.CreateLoad(word, provable ? hash : passes);
  builder.CreateStore(start, hash);
  context.set_site(create(builder, op::PassLoop{watch, state}), context.describe(*spin.poll));

  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock* exit : exits) {
    builder.SetInsertPoint(exit->getFirstInsertionPt());
    create(builder, op::LeaveLoop{watch});
  }
}

}  // namespace warpsan::compiler
