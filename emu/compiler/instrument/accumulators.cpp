#include "compiler/instrument/accumulators.h"

#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

// Whether it only moves bits around, as the compiler's own splitting and joining of variables does.
bool passes_on(const Instruction& user) {
  return isa<PHINode, SelectInst, BitCastInst, ZExtInst, TruncInst, FreezeInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst, InsertValueInst, ExtractValueInst>(user) ||
         user.isShift() || user.isBitwiseLogicOp();
}

class Accumulators {
 public:
  explicit Accumulators(Function& function) : function_(function), builder_(function.getContext()) {
    for (Instruction& each : instructions(function)) {
      if (Value* pointer = getLoadStorePointerOperand(&each)) accesses_[local_at(pointer)].push_back(&each);
      if (auto* fill = dyn_cast<MemIntrinsic>(&each))
        accesses_[local_at(fill->getRawDest())].push_back(&each);
      if (auto* copy = dyn_cast<MemTransferInst>(&each))
        accesses_[local_at(copy->getRawSource())].push_back(&each);
    }
  }

  void run(const std::vector<Call<op::WarpgroupProduct>>& products) {
    for (const auto& product : products) {
      products_[local_at(product.registers)] = product.instruction;
      add_loads_of(local_at(product.registers));
    }
    // NOLINTNEXTLINE(modernize-loop-convert): `follow` adds carriers.
    for (std::size_t n = 0; n < carriers_.size(); ++n) follow(*carriers_[n]);
    give_tickets();
    for (const auto& [local, shadow] : shadows_) update_shadow(*local);
    for (Call<op::WarpgroupProduct> product : products) {
      product.ticket = ticket_of_inputs(product);
      product.update();
    }
    for (Instruction* carrier : carriers_) check_uses(*carrier);
  }

 private:
  static AllocaInst* local_at(Value* pointer) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    auto* local = objects.size() == 1 ? dyn_cast<AllocaInst>(const_cast<Value*>(objects.front())) : nullptr;
    return local != nullptr && size_of_object(*local) ? local : nullptr;
  }

  void add_loads_of(AllocaInst* local) {
    for (Instruction* access : accesses_.lookup(local)) {
      if (isa<LoadInst>(access)) carriers_.insert(access);
      if (auto* copy = dyn_cast<MemTransferInst>(access)) add_home(local_at(copy->getRawDest()));
    }
  }

  // A local variable that holds accumulators gets a shadow, with a ticket for every four bytes.
  void add_home(AllocaInst* local) {
    if (local == nullptr || products_.contains(local) || shadows_.contains(local)) return;
    const std::uint64_t words = *size_of_object(*local) / 4 + 1;
    AllocaInst* shadow = shadows_[local] = add_local(function_, ArrayType::get(builder_.getInt32Ty(), words));
    IRBuilder<>(shadow->getNextNode()).CreateMemSet(shadow, builder_.getInt8(0), 4 * words, Align(4));
    add_loads_of(local);
  }

  void follow(Instruction& carrier) {
    for (User* user : carrier.users()) {
      auto* instruction = cast<Instruction>(user);
      if (passes_on(*instruction)) carriers_.insert(instruction);
      if (auto* store = dyn_cast<StoreInst>(instruction)) add_home(local_at(store->getPointerOperand()));
    }
  }

  Value* shadow_at(Value* pointer) {
    AllocaInst* local = local_at(pointer);
    if (!shadows_.contains(local)) return nullptr;
    Value* offset = builder_.CreatePtrDiff(builder_.getInt8Ty(), pointer, local);
    return builder_.CreatePtrAdd(shadows_[local], builder_.CreateAnd(offset, ~std::uint64_t{3}));
  }

  Value* ticket_of(Value* value) {
    Value* ticket = tickets_.lookup(value);
    return ticket != nullptr ? ticket : builder_.getInt32(0);
  }

  Value* ticket_at(Value* pointer) {
    if (Value* product = products_.lookup(local_at(pointer))) return product;
    return builder_.CreateLoad(builder_.getInt32Ty(), shadow_at(pointer));
  }

  void give_tickets() {
    std::vector<PHINode*> phis;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      for (Instruction& each : make_early_inc_range(*block)) {
        if (!carriers_.contains(&each)) continue;
        builder_.SetInsertPoint(&each);
        Value* ticket = nullptr;
        if (auto* phi = dyn_cast<PHINode>(&each)) {
          ticket = builder_.CreatePHI(builder_.getInt32Ty(), phi->getNumIncomingValues());
          phis.push_back(phi);
        } else if (auto* load = dyn_cast<LoadInst>(&each)) {
          ticket = ticket_at(load->getPointerOperand());
        } else if (auto* choice = dyn_cast<SelectInst>(&each);
                   choice != nullptr && !choice->getCondition()->getType()->isVectorTy()) {
          ticket = builder_.CreateSelect(choice->getCondition(), ticket_of(choice->getTrueValue()),
                                         ticket_of(choice->getFalseValue()));
        } else {
          for (Value* operand : each.operand_values())
            if (Value* more = tickets_.lookup(operand))
              ticket =
                  ticket != nullptr ? builder_.CreateBinaryIntrinsic(Intrinsic::umax, ticket, more) : more;
        }
        tickets_[&each] = ticket;
      }
    for (PHINode* phi : phis)
      for (const auto& [value, from] : zip(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(tickets_[phi])->addIncoming(ticket_of(value), from);
  }

  // After each write, so that the check of its bounds comes first.
  void update_shadow(AllocaInst& local) {
    for (Instruction* access : accesses_.lookup(&local)) {
      builder_.SetInsertPoint(access->getNextNode());
      if (auto* store = dyn_cast<StoreInst>(access)) {
        Value* shadow = shadow_at(store->getPointerOperand());
        const std::uint64_t bytes =
            local.getDataLayout().getTypeStoreSize(store->getValueOperand()->getType());
        for (std::uint64_t at = 0; at < bytes; at += 4)
          builder_.CreateStore(ticket_of(store->getValueOperand()),
                               builder_.CreatePtrAdd(shadow, builder_.getInt64(at)));
      } else if (auto* fill = dyn_cast<MemIntrinsic>(access);
                 fill != nullptr && local_at(fill->getRawDest()) == &local) {
        auto* copy = dyn_cast<MemTransferInst>(fill);
        Value* target = shadow_at(fill->getRawDest());
        Value* bytes = builder_.CreateAnd(fill->getLength(), ~std::uint64_t{3});
        if (Value* source = copy != nullptr ? shadow_at(copy->getRawSource()) : nullptr)
          builder_.CreateMemMove(target, Align(4), source, Align(4), bytes);
        else
          builder_.CreateMemSet(target, builder_.getInt8(0), bytes, Align(4));
      }
    }
  }

  // The last register that is stored for a product is an accumulator.
  Value* ticket_of_inputs(const op::WarpgroupProduct& product) {
    Value* last = nullptr;
    for (Instruction* access : accesses_.lookup(local_at(product.registers)))
      if (auto* store = dyn_cast<StoreInst>(access)) last = store->getValueOperand();
    return ticket_of(last);
  }

  void check_uses(Instruction& carrier) {
    for (User* user : carrier.users()) {
      auto* store = dyn_cast<StoreInst>(user);
      if (passes_on(*cast<Instruction>(user)) || is<op::Marker>(user) ||
          (store != nullptr && local_at(store->getPointerOperand()) != nullptr))
        continue;
      Instruction* use = cast<Instruction>(user);
      // A Marker must stay directly before its access.
      builder_.SetInsertPoint(is<op::Marker>(use->getPrevNode()) ? use->getPrevNode() : use);
      create(builder_, op::UseAccumulator{ticket_of(&carrier)});
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  DenseMap<AllocaInst*, std::vector<Instruction*>> accesses_;
  DenseMap<AllocaInst*, Value*> products_;  // By their registers.
  MapVector<AllocaInst*, AllocaInst*> shadows_;
  SetVector<Instruction*> carriers_;  // The values that may be accumulators.
  DenseMap<Value*, Value*> tickets_;
};

}  // namespace

void watch_accumulators(Function& function) {
  if (const auto products = find_all<op::WarpgroupProduct>(function); !products.empty())
    Accumulators(function).run(products);
}

}  // namespace warpsan::compiler
