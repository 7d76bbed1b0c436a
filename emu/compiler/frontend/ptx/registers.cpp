#include "compiler/frontend/ptx/registers.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace warpsan::compiler::from_ptx {
namespace {

constexpr int warp_slots = 64;  // No multiprocessor holds more warps.

std::optional<Special> find_special(const std::string& name) {
  static const std::map<std::string, Special> specials = {
      {"%tid.x", Special::thread_x},
      {"%tid.y", Special::thread_y},
      {"%tid.z", Special::thread_z},
      {"%ntid.x", Special::block_dim_x},
      {"%ntid.y", Special::block_dim_y},
      {"%ntid.z", Special::block_dim_z},
      {"%ctaid.x", Special::block_x},
      {"%ctaid.y", Special::block_y},
      {"%ctaid.z", Special::block_z},
      {"%nctaid.x", Special::grid_dim_x},
      {"%nctaid.y", Special::grid_dim_y},
      {"%nctaid.z", Special::grid_dim_z},
      {"%laneid", Special::lane},
      {"%warpid", Special::warp},
      {"%smid", Special::multiprocessor},
      {"%nsmid", Special::multiprocessor_count},
      {"%gridid", Special::grid_id},
      {"%dynamic_smem_size", Special::dynamic_shared_bytes},
      {"%total_smem_size", Special::total_shared_bytes},
      {"%clock", Special::clock},
      {"%clock64", Special::clock},
      {"%globaltimer", Special::global_timer},
      {"%globaltimer_lo", Special::global_timer},
  };
  const auto found = specials.find(name);
  if (found == specials.end()) return std::nullopt;
  return found->second;
}

std::optional<Value> lane_mask(Emitter& emit, std::string_view relation) {
  const Value own = emit.constant(ptx::u32, 1) << emit.special(Special::lane);
  const Value below = own - 1;
  if (relation == "eq") return own;
  if (relation == "lt") return below;
  if (relation == "le") return below | own;
  if (relation == "ge") return ~below;
  if (relation == "gt") return ~(below | own);
  return std::nullopt;
}

std::optional<Value> cluster_register(Emitter& emit, const ptx::Operand& operand) {
  const auto along = [&](Special first, std::size_t axis) {
    return emit.special(static_cast<Special>(static_cast<std::size_t>(first) + axis)).as(ptx::u32);
  };
  const auto extent = [&](std::size_t axis) { return along(Special::cluster_dim_x, axis); };
  const auto inside = [&](std::size_t axis) { return along(Special::block_x, axis) % extent(axis); };
  const std::string& name = operand.name;
  if (name == "%is_explicit_cluster") return emit.special(Special::has_explicit_cluster);
  if (name == "%cluster_nctarank") return extent(0) * extent(1) * extent(2);
  if (name == "%cluster_ctarank") return (inside(2) * extent(1) + inside(1)) * extent(0) + inside(0);
  const std::size_t axis = operand.selector.size() == 1 ? std::string_view("xyz").find(operand.selector) : 3;
  if (axis >= 3) return std::nullopt;
  if (name == "%cluster_nctaid") return extent(axis);
  if (name == "%cluster_ctaid") return inside(axis);
  if (name == "%clusterid") return along(Special::block_x, axis) / extent(axis);
  if (name == "%nclusterid") return along(Special::grid_dim_x, axis) / extent(axis);
  return std::nullopt;
}

bool is_unmodelled_special(std::string_view name) {
  static constexpr std::array prefixes = {"%tid",      "%ntid",          "%ctaid",         "%nctaid",
                                          "%cluster",  "%ncluster",      "%envreg",        "%pm",
                                          "%reserved", "%current_graph", "%aggr_smem_size"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace

void Registers::close_scope() {
  if (open_scopes() == 0) throw ptx::Malformed("`}` closes no scope");
  scopes_.pop_back();
}

const Register* Registers::find(const std::string& name) {
  if (const auto operand = operands_.find(name); operand != operands_.end()) return &operand->second;
  for (auto& scope : std::views::reverse(scopes_)) {
    const auto found = std::find_if(scope.rbegin(), scope.rend(),
                                    [&](const Declared& entry) { return entry.declaration.declares(name); });
    if (found == scope.rend()) continue;
    const ptx::Declaration& declaration = found->declaration;
    const ptx::Type type = declaration.type == ptx::pred ? ptx::pred : ptx::untyped(declaration.type.width());
    Register& result = found->used[name];
    while (result.components.size() < declaration.components)
      result.components.push_back(emit_.declare(type));
    return &result;
  }
  return nullptr;
}

std::optional<Value> Registers::special(const ptx::Operand& operand) {
  constexpr std::string_view mask_prefix = "%lanemask_";
  const std::string name = operand.selector.empty() ? operand.name : operand.name + '.' + operand.selector;
  if (const auto which = find_special(name)) return emit_.special(*which);
  if (name.starts_with(mask_prefix)) return lane_mask(emit_, name.substr(mask_prefix.size()));
  if (name == "%clock_hi") return emit_.special(Special::clock) >> 32;
  if (name == "%globaltimer_hi") return emit_.special(Special::global_timer) >> 32;
  if (name == "%nwarpid") return emit_.constant(ptx::u32, warp_slots);
  if (const auto value = cluster_register(emit_, operand)) return value;
  if (is_unmodelled_special(name)) throw UnsupportedPtx{"PTX special register `" + name + '`'};
  return std::nullopt;
}

Variable Registers::carry() {
  if (!carry_) carry_ = emit_.declare(ptx::pred);
  return *carry_;
}

}  // namespace warpsan::compiler::from_ptx
