// mbarriers, the barrier of a cluster, and addresses in the other blocks of a cluster.
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using abi::MbarrierOp;
using ptx::u32;
using ptx::u64;

// What a `shared::cluster` or generic operand of `type` must be lowered by to lie in the shared space.
Value window_of(Operation& op) {
  return op.take("shared::cluster") ? op.emit().constant(u64, 0) : op.emit().special(Special::shared_window);
}

}  // namespace

void translate_mbarrier(Operation& op) {
  Emitter& emit = op.emit();
  const auto space = op.take_space();
  const bool is_relaxed = take_order(op) == Order::relaxed;
  const Emitter::Ordering ordering{is_relaxed ? Order::relaxed : Order::acq_rel,
                                   take_scope(op).value_or(Scope::block)};
  op.take_integer_type();
  if (op.take("init")) {
    // The store lets the ordinary checks see that these bytes change their use.
    const Value address = op.address(0, space);
    emit.store(address, {emit.constant(u64, 0)});
    emit.mbarrier(MbarrierOp::init, address, op.read(1, u32), 0, ordering);
  } else if (op.take("inval")) {
    emit.mbarrier(MbarrierOp::invalidate, op.address(0, space), 0, 0, ordering);
  } else if (const auto arrival = op.choose<MbarrierOp>(
                 {{"arrive", MbarrierOp::arrive}, {"arrive_drop", MbarrierOp::arrive_and_drop}})) {
    const bool expects_bytes = op.take("expect_tx");
    op.take("noComplete");
    const Value count = op.operand_count() > 2 && !expects_bytes ? op.read(2, u32) : Value(1);
    op.write(0, emit.mbarrier(*arrival, op.address(1, space), count,
                              expects_bytes ? op.read(2, u32) : Value(0), ordering));
  } else if (op.take_any({"test_wait", "try_wait"})) {
    const bool by_parity = op.take("parity");
    if (op.operand_count() > 3)
      op.read(3, u32);  // A limit on how long to suspend, which may be no time at all.
    op.write(0, emit.mbarrier(by_parity ? MbarrierOp::test_parity : MbarrierOp::test_state,
                              op.address(1, space), op.read(2, by_parity ? u32 : u64), 0, ordering) != 0);
  } else if (const auto change = op.choose<MbarrierOp>(
                 {{"expect_tx", MbarrierOp::expect_bytes}, {"complete_tx", MbarrierOp::complete_bytes}})) {
    emit.mbarrier(*change, op.address(0, space), 0, op.read(1, u32), ordering);
  } else if (op.take("pending_count")) {
    op.write(0, op.read(1, u64).as(u32));
  } else {
    op.malformed("needs an operation");
  }
}

void translate_cluster_barrier(Operation& op) {
  Emitter& emit = op.emit();
  op.take("aligned");
  const Order order = take_order(op).value_or(Order::acq_rel);
  if (op.require(op.take_any({"arrive", "wait"}), "`.arrive` or `.wait`") == "arrive") {
    emit.cluster_barrier(abi::ClusterOp::arrive, order);
  } else {
    emit.loop_while([&] { return emit.cluster_barrier(abi::ClusterOp::test, order) == 0; }, [] {});
  }
}

void map_to_block(Operation& op) {
  const Value window = window_of(op);
  const ptx::Type type = op.take_integer_type();
  const Value own = (op.read(1, type).to(u64) - window).as(u32);
  op.write(0, (window + op.emit().map_to_block(own, op.read(2, u32))).as(type));
}

void rank_of_address(Operation& op) {
  const Value window = window_of(op);
  op.write(0, (op.read(1, op.take_integer_type()).to(u64) - window).as(u32) >> abi::cluster_rank_shift);
}

}  // namespace warpsan::compiler::from_ptx
