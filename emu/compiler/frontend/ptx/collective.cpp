// Block barriers, warp operations, and the instructions that stop or delay a thread.
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::pred;
using ptx::u32;

constexpr std::uint64_t barriers_per_block = 16;
constexpr std::uint64_t warp_size = 32;

void check_barrier_constants(Operation& op, std::size_t number, bool has_count) {
  const auto constant = [&](std::size_t index) {
    return op.operand(index).form == ptx::Operand::Form::integer ? op.operand(index).bits : 0;
  };
  if (constant(number) >= barriers_per_block) op.malformed("needs a barrier number from 0 to 15");
  if (has_count && constant(number + 1) % warp_size != 0) op.malformed("needs a multiple of 32 threads");
}

void barrier(Operation& op) {
  if (op.take("cluster")) return translate_cluster_barrier(op);
  if (op.take("warp")) {
    op.require(op.take_any({"sync"}), "`.sync`");
    op.emit().warp(WarpOp::sync, op.read(0, u32), 0);
    return;
  }
  op.take("cta");
  const Alignment alignment =
      op.take("aligned") || op.opcode() == "bar" ? Alignment::aligned : Alignment::unaligned;
  const bool reduces = op.take("red");
  const BarrierOp kind =
      op.require(reduces ? op.choose<BarrierOp>(
                               {{"popc", BarrierOp::count}, {"and", BarrierOp::all}, {"or", BarrierOp::any}})
                         : op.choose<BarrierOp>({{"sync", BarrierOp::sync}, {"arrive", BarrierOp::arrive}}),
                 "an operation");
  if (reduces) op.take_type();

  const std::size_t number = reduces ? 1 : 0;
  const bool has_count = kind == BarrierOp::arrive || op.operand_count() > (reduces ? 3 : 1);
  check_barrier_constants(op, number, has_count);
  const Value threads = has_count ? op.read(number + 1, u32) : Value(0);
  const Value vote = reduces ? op.read(has_count ? 3 : 2, pred) : Value(0);
  const Value result = op.emit().barrier(kind, alignment, op.read(number, u32), threads, vote);
  if (reduces) op.write(0, kind == BarrierOp::count ? result : result != 0);
}

// Operand `index` of the `.sync` form; the older form involves whichever lanes are active.
Value take_mask(Operation& op, std::size_t index) {
  return op.take("sync") ? op.read(index, u32) : op.emit().active_mask();
}

void shuffle(Operation& op) {
  op.take_integer_type();
  const auto mode = op.choose<WarpOp>({{"idx", WarpOp::shuffle_index},
                                       {"up", WarpOp::shuffle_up},
                                       {"down", WarpOp::shuffle_down},
                                       {"bfly", WarpOp::shuffle_xor}});
  const Value mask = take_mask(op, 4);
  const Value result =
      op.emit().warp(op.require(mode, "a mode"), mask, op.read(1, u32), op.read(2, u32), op.read(3, u32));
  op.write_pair(0, result.as(u32), result.field(32, pred));
}

void vote(Operation& op) {
  op.take_type();
  const auto mode = op.choose<WarpOp>(
      {{"ballot", WarpOp::ballot}, {"all", WarpOp::all}, {"any", WarpOp::any}, {"uni", WarpOp::uniform}});
  const Value mask = take_mask(op, 2);
  const Value result = op.emit().warp(op.require(mode, "a mode"), mask, op.read(1, pred));
  op.write(0, mode == WarpOp::ballot ? result.as(u32) : result != 0);
}

void match(Operation& op) {
  const ptx::Type type = op.take_integer_type();
  const auto mode = op.choose<WarpOp>({{"any", WarpOp::match_any}, {"all", WarpOp::match_all}});
  const Value mask = take_mask(op, 2);
  const Value lanes = op.emit().warp(op.require(mode, "a mode"), mask, op.read(1, type)).as(u32);
  op.write_pair(0, lanes, lanes != 0);
}

void reduce(Operation& op) {
  const bool is_signed = op.take_integer_type().is_signed();
  const auto kind =
      op.choose<WarpOp>({{"add", WarpOp::reduce_add},
                         {"min", is_signed ? WarpOp::reduce_min_signed : WarpOp::reduce_min_unsigned},
                         {"max", is_signed ? WarpOp::reduce_max_signed : WarpOp::reduce_max_unsigned},
                         {"and", WarpOp::reduce_and},
                         {"or", WarpOp::reduce_or},
                         {"xor", WarpOp::reduce_xor}});
  const Value mask = take_mask(op, 2);
  op.write(0, op.emit().warp(op.require(kind, "an operation"), mask, op.read(1, u32)).as(u32));
}

void elect(Operation& op) {
  const Value present = op.emit().warp(WarpOp::ballot, take_mask(op, 1), 1).as(u32);
  const Value leader = intrinsic("cttz", {present});
  op.write_pair(0, leader, leader == op.emit().special(Special::lane));
}

void active_mask(Operation& op) {
  op.take_integer_type();
  op.write(0, op.emit().active_mask());
}

void dependent_launch(Operation& op) {
  op.emit().control_dependency(op.require(op.take_any({"wait", "launch_dependents"}), "an action") == "wait");
}

// Registers are not modelled, so no warp has to wait for them.
void set_register_limit(Operation& op) {
  op.require(op.take_any({"inc", "dec"}), "`.inc` or `.dec`");
  if (!op.take("sync") || !op.take("aligned")) op.malformed("needs `.sync.aligned`");
  op.take_integer_type();
  if (const std::int64_t count = op.immediate(0); count < 24 || count > 256 || count % 8 != 0)
    op.malformed("needs a multiple of 8 from 24 to 256");
}

// Signals a profiler, which a program cannot observe.
void profiler_event(Operation& op) {
  op.take("mask");
  op.read(0, u32);
}

}  // namespace

const Rules& collective_rules() {
  static const Rules rules = {
      {"bar", barrier},
      {"barrier", barrier},
      {"shfl", shuffle},
      {"vote", vote},
      {"match", match},
      {"redux", reduce},
      {"elect", elect},
      {"activemask", active_mask},
      {"nanosleep", [](Operation& op) { op.emit().sleep(op.read(0, op.take_integer_type())); }},
      {"exit", [](Operation& op) { op.emit().exit(); }},
      {"trap", [](Operation& op) { op.emit().trap(); }},
      {"brkpt", [](Operation& op) { op.emit().trap(); }},
      {"griddepcontrol", dependent_launch},
      {"setmaxnreg", set_register_limit},
      {"pmevent", profiler_event},
  };
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
