// Bulk and tensor copies, asynchronous stores, tensor maps, and the fences between proxies.
#include "abi/tensor_map.h"
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using abi::BulkCopy;
using abi::ProxyFence;
using abi::Route;
using abi::TensorMap;
using ptx::u32;
using ptx::u64;

using Words = std::vector<std::pair<std::size_t, Value>>;

constexpr std::string_view on_mbarrier = "mbarrier::complete_tx::bytes";

void add_array(Words& words, std::size_t offset, const Values& elements) {
  for (std::size_t n = 0; n < elements.size(); ++n) words.emplace_back(offset + 8 * n, elements[n]);
}

void take_reduction(Operation& op, abi::CopyForm& form) {
  form.operation = static_cast<std::uint8_t>(op.require(take_atomic_op(op), "an operation"));
  op.take("noftz");
  if (form.dimensions == 0) form.element = element_of(op.take_type());
}

void take_tensor_modifiers(Operation& op, abi::CopyForm& form) {
  form.dimensions =
      op.require(op.choose<std::uint8_t>({{"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}}),
                 "a number of dimensions");
  form.is_im2col = op.take_any({"tile", "im2col", "im2col_no_offs"}).value_or("tile") != "tile";
  if (form.is_im2col && form.dimensions < 3) op.malformed("needs at least three dimensions");
}

void replace_field(Operation& op) {
  struct Field {
    std::size_t offset;
    unsigned bytes;
    unsigned count = 0;  // Of an array.
  };
  op.take("tile");
  op.take("b1024");
  const Value map = op.address(0, op.take_space());
  const ptx::Type type = op.take_integer_type();
  const auto field = op.choose<Field>({{"global_address", {offsetof(TensorMap, address), 8}},
                                       {"rank", {offsetof(TensorMap, last_dimension), 1}},
                                       {"box_dim", {offsetof(TensorMap, box), 4, 5}},
                                       {"global_dim", {offsetof(TensorMap, sizes), 4, 5}},
                                       {"global_stride", {offsetof(TensorMap, strides), 8, 4}},
                                       {"element_stride", {offsetof(TensorMap, steps), 1, 5}},
                                       {"elemtype", {offsetof(TensorMap, element), 1}},
                                       {"interleave_layout", {offsetof(TensorMap, interleave), 1}},
                                       {"swizzle_mode", {offsetof(TensorMap, swizzle), 1}},
                                       {"fill_mode", {offsetof(TensorMap, fills_with_nan), 1}}});
  if (!field) throw UnsupportedPtx{};
  const std::int64_t index = field->count > 0 ? op.immediate(1) : 0;
  if (index < 0 || index >= std::max(field->count, 1U))
    op.malformed("names a dimension that this field lacks");
  op.emit().store(map + (field->offset + index * field->bytes),
                  {op.read(field->count > 0 ? 2 : 1, type).as(ptx::untyped(8 * field->bytes))});
}

// A whole warp calls it, and each lane copies one word.
void publish_tensor_map(Operation& op) {
  Emitter& emit = op.emit();
  for (const char* modifier : {"global", "shared::cta", "tensormap::generic", "release", "sync", "aligned"})
    op.take(modifier);
  const Scope scope = op.require(take_scope(op), "a scope");
  op.read(2, u32);
  const Value offset = emit.special(Special::lane) * 4;
  emit.warp(WarpOp::sync, -1, 0);
  emit.store(op.address(0, Space::global) + offset, emit.load(op.address(1, Space::shared) + offset, u32, 1));
  emit.warp(WarpOp::sync, -1, 0);
  emit.proxy_fence(ProxyFence::release_tensor_map);
  emit.fence({Order::release, scope});
}

}  // namespace

abi::Element element_of(ptx::Type type) {
  using abi::Element;
  using ptx::Kind;
  static const std::map<std::pair<Kind, unsigned>, Element> elements{
      {{Kind::untyped, 1}, Element::b1},
      {{Kind::untyped, 32}, Element::u32},
      {{Kind::untyped, 64}, Element::u64},
      {{Kind::unsigned_integer, 4}, Element::u4},
      {{Kind::unsigned_integer, 8}, Element::u8},
      {{Kind::unsigned_integer, 32}, Element::u32},
      {{Kind::unsigned_integer, 64}, Element::u64},
      {{Kind::signed_integer, 4}, Element::s4},
      {{Kind::signed_integer, 8}, Element::s8},
      {{Kind::signed_integer, 32}, Element::s32},
      {{Kind::signed_integer, 64}, Element::s64},
      {{Kind::ieee_float, 16}, Element::f16},
      {{Kind::ieee_float, 32}, Element::f32},
      {{Kind::ieee_float, 64}, Element::f64},
      {{Kind::brain_float, 16}, Element::bf16},
      {{Kind::tensor_float, 32}, Element::tf32},
      {{Kind::e4m3, 8}, Element::e4m3},
      {{Kind::e5m2, 8}, Element::e5m2}};
  const auto found = elements.find({type.kind, type.bits});
  if (found == elements.end()) throw UnsupportedPtx{};
  return found->second;
}

void copy_in_bulk(Operation& op, bool reduces) {
  Emitter& emit = op.emit();
  if (op.take("commit_group")) return emit.order_bulk_copies(abi::GroupOp::commit);
  if (op.take("wait_group"))
    return emit.order_bulk_copies(op.take("read") ? abi::GroupOp::wait_for_reads : abi::GroupOp::wait,
                                  op.read(0, u32));

  abi::CopyForm form{Route::shared_to_global};
  if (op.take("tensor")) take_tensor_modifiers(op, form);
  const bool has_global = op.take("global");
  op.take_cache_hints();
  if (op.take("prefetch") && op.take("L2")) return op.ignore_operands();
  if (reduces) take_reduction(op, form);
  op.take_space();
  if (op.take(on_mbarrier)) {
    form.route = has_global ? Route::global_to_shared : Route::shared_to_cluster;
    if (!has_global) op.take_space();
  } else if (!op.take("bulk_group") || !has_global) {
    op.malformed("needs an mbarrier or `.bulk_group`");
  }
  form.multicasts = op.take("multicast::cluster");

  Words words;
  Values coordinates;
  std::size_t next = 0;
  for (const std::size_t member : {offsetof(BulkCopy, target), offsetof(BulkCopy, source)}) {
    const bool is_global = form.route == (next == 0 ? Route::shared_to_global : Route::global_to_shared);
    words.emplace_back(member, is_global && form.dimensions > 0
                                   ? op.tensor_address(next, form.dimensions, coordinates)
                                   : op.address(next, is_global ? Space::global : Space::shared));
    ++next;
  }
  add_array(words, offsetof(BulkCopy, coordinates), coordinates);
  if (form.dimensions == 0) words.emplace_back(offsetof(BulkCopy, size), op.read(next++, u32));
  if (form.route != Route::shared_to_global) {
    words.emplace_back(offsetof(BulkCopy, mbarrier), op.address(next++, Space::shared));
    if (form.is_im2col)
      add_array(words, offsetof(BulkCopy, offsets),
                op.read_vector(next++, ptx::untyped(16), form.dimensions - 2));
  }
  if (form.multicasts) words.emplace_back(offsetof(BulkCopy, blocks), op.read(next, ptx::untyped(16)));
  emit.bulk_copy(form, words);
}

// st.async and red.async.
void store_asynchronously(Operation& op) {
  if (!op.take(on_mbarrier)) throw UnsupportedPtx{};
  op.take_any({"weak", "relaxed"});
  op.take("cluster");
  const auto space = op.take_space();
  const unsigned count = op.take_vector_size();
  const ptx::Type type = op.take_type();
  if (count * type.width() > 128) throw UnsupportedPtx{};
  abi::CopyForm form{.route = Route::registers_to_cluster, .element = element_of(type)};
  if (op.opcode() == "red")
    form.operation = static_cast<std::uint8_t>(op.require(take_atomic_op(op), "an operation"));
  const Value bits = pack(op.read_vector(1, ptx::untyped(type.width()), count)).as(ptx::untyped(128));
  Words words{{offsetof(BulkCopy, target), op.address(0, space)},
              {offsetof(BulkCopy, size), count * type.width() / 8},
              {offsetof(BulkCopy, mbarrier), op.address(2, space)}};
  add_array(words, offsetof(BulkCopy, registers), {bits.field(0, u64), bits.field(1, u64)});
  op.emit().bulk_copy(form, words);
}

void change_tensor_map(Operation& op) {
  op.require(op.take_any({"replace", "cp_fenceproxy"}), "an operation") == "replace" ? replace_field(op)
                                                                                     : publish_tensor_map(op);
}

void fence_between_proxies(Operation& op) {
  Emitter& emit = op.emit();
  if (op.take("alias"))
    return emit.note_unchecked(
        "two addresses of one mapping are taken for different memory, so a missing fence.proxy.alias is not "
        "found");
  if (op.take("tensormap::generic")) {
    const Order order = op.require(take_order(op), "`.release` or `.acquire`");
    const Scope scope = op.require(take_scope(op), "a scope");
    op.ignore_operands();
    if (order == Order::acquire) emit.fence({order, scope});
    emit.proxy_fence(order == Order::acquire ? ProxyFence::acquire_tensor_map
                                             : ProxyFence::release_tensor_map);
    if (order != Order::acquire) emit.fence({order, scope});
    return;
  }
  if (op.take("async::generic")) {
    op.take_starting_with("sync_restrict::");
    const Order order = op.require(take_order(op), "`.release` or `.acquire`");
    emit.proxy_fence(ProxyFence::shared);
    return emit.fence({order, op.require(take_scope(op), "a scope")});
  }
  op.require(op.take_any({"async"}), "a kind of proxy");
  const auto space = op.take_space();
  emit.proxy_fence(!space                   ? ProxyFence::all
                   : space == Space::shared ? ProxyFence::shared
                                            : ProxyFence::global);
}

}  // namespace warpsan::compiler::from_ptx
