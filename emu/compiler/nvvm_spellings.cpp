#include "compiler/nvvm_spellings.h"

#include <vector>

namespace warpsan::compiler {

std::span<const NvvmSpelling> nvvm_spellings() {
  static const std::vector<NvvmSpelling> spellings = {
      // Special registers.
      {"read.ptx.sreg.warpsize", "mov.u32 d, WARP_SZ;"},
      {"read.ptx.sreg.(clock64|globaltimer)", R"(mov.u64 d, %\1;)"},
      {"read.ptx.sreg.(lanemask|globaltimer|cluster)[.](.*)", R"(mov.u32 d, %\1_\2;)"},
      {"read.ptx.sreg.(.*)", R"(mov.u32 d, %\1;)"},

      // Barriers, fences and the control of a thread.
      {"(barrier.cta.sync.*).all", R"(\1 %0;)"},
      {"(barrier.cta.(sync|arrive).*).count", R"(\1 %0, %1;)"},
      {"(barrier.cta.red.popc.*).all", R"(\1.u32 d, %0, %1;)"},
      {"(barrier.cta.red.popc.*).count", R"(\1.u32 d, %0, %1, %2;)"},
      {"(barrier.cta.red.*).all", R"(\1.pred d, %0, %1;)"},
      {"(barrier.cta.red.*).count", R"(\1.pred d, %0, %1, %2;)"},
      {"(membar.(cta|gl|sys)|fence.sc.cluster|exit|griddepcontrol.wait)", R"(\1;)"},
      {"griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents;"},
      {"fence.proxy.(alias|async).*", R"(fence.proxy.\1;)"},
      {"nanosleep", "nanosleep.u32 %0;"},

      // The copy of a texture or surface reference.
      {"texsurf.handle.internal.*", "ld.global.u64 d, [%0];"},

      // Warps.
      {"bar.warp.sync", "bar.warp.sync %0;"},
      {"activemask", "activemask.b32 d;"},
      {"(shfl.sync.[a-z]+).[if]32", R"(\1.b32 d, %1, %2, %3, %0;)"},
      {"(shfl.sync.[a-z]+).[if]32p", R"(\1.b32 d|p, %1, %2, %3, %0;)"},
      {"(shfl.[a-z]+).[if]32", R"(\1.b32 d, %0, %1, %2;)"},
      {"(shfl.[a-z]+).[if]32p", R"(\1.b32 d|p, %0, %1, %2;)"},
      {"vote.ballot", "vote.ballot.b32 d, %0;"},
      {"vote.ballot.sync", "vote.sync.ballot.b32 d, %1, %0;"},
      {"vote.(all|any|uni)", R"(vote.\1.pred d, %0;)"},
      {"vote.(all|any|uni).sync", R"(vote.sync.\1.pred d, %1, %0;)"},
      {"match.any.sync.i(32|64)", R"(match.any.sync.b\1 d, %1, %0;)"},
      {"match.all.sync.i(32|64)p", R"(match.all.sync.b\1 d|p, %1, %0;)"},
      {"redux.sync.u(min|max)", R"(redux.sync.\1.u32 d, %0, %1;)"},
      {"redux.sync.(add|min|max)", R"(redux.sync.\1.s32 d, %0, %1;)"},
      {"redux.sync.(and|or|xor)", R"(redux.sync.\1.b32 d, %0, %1;)"},
      {"elect.sync", "elect.sync d|p, %0;"},

      // Memory. The scoped minimum and maximum do not say whether they are signed; LLVM takes them to be.
      {"atomic.cas.gen.i.(cta|sys).i([0-9]+).*", R"(atom.\1.cas.b\2 d, [%0], %1, %2;)"},
      {"atomic.(min|max).gen.i.(cta|sys).i([0-9]+).*", R"(atom.\2.\1.s\3 d, [%0], %1;)"},
      {"atomic.([a-z]+).gen.i.(cta|sys).i([0-9]+).*", R"(atom.\2.\1.u\3 d, [%0], %1;)"},
      {"atomic.add.gen.f.(cta|sys).(f[0-9]+).*", R"(atom.\1.add.\2 d, [%0], %1;)"},
      {"ldu.global.[if].[if]([0-9]+).*", R"(ld.b\1 d, [%0];)"},
      {"isspacep.(global|shared|const|local).*", R"(isspacep.\1 d, %0;)"},
      {"prefetchu?[.].*", "prefetch.L2 [%0];"},
      {"(cp.async.c[ag].shared.global).([0-9]+)", R"(\1 [%0], [%1], \2;)"},
      {"(cp.async.c[ag].shared.global).([0-9]+).s", R"(\1 [%0], [%1], \2, %2;)"},
      {"cp.async.commit.group", "cp.async.commit_group;"},
      {"cp.async.wait.group", "cp.async.wait_group %0;"},
      {"cp.async.wait.all", "cp.async.wait_all;"},
      {"(cp.async.mbarrier.arrive.*)", R"(\1.b64 [%0];)"},
      {"mbarrier.init(.shared)?", "mbarrier.init.b64 [%0], %1;"},
      {"mbarrier.inval(.shared)?", "mbarrier.inval.b64 [%0];"},
      {"mbarrier.arrive(.shared)?", "mbarrier.arrive.b64 d, [%0];"},
      {"mbarrier.arrive.drop(.shared)?", "mbarrier.arrive_drop.b64 d, [%0];"},
      {"mbarrier.arrive.noComplete(.shared)?", "mbarrier.arrive.noComplete.b64 d, [%0], %1;"},
      {"mbarrier.arrive.drop.noComplete(.shared)?", "mbarrier.arrive_drop.noComplete.b64 d, [%0], %1;"},
      {"mbarrier.test.wait(.shared)?", "mbarrier.test_wait.b64 d, [%0], %1;"},
      {"mbarrier.pending.count", "mbarrier.pending_count.b64 d, %0;"},

      // Integers.
      {"prmt(.rc8|.rc16|.ecl|.ecr)", R"(prmt.b32\1 d, %0, 0, %1;)"},
      {"prmt(.*)", R"(prmt.b32\1 d, %0, %1, %2;)"},
      {"fns", "fns.b32 d, %0, %1, %2;"},
      {"bmsk.(clamp|wrap)", R"(bmsk.\1.b32 d, %0, %1;)"},
      {"sext.(clamp|wrap)", R"(szext.\1.s32 d, %0, %1;)"},
      {"zext.(clamp|wrap)", R"(szext.\1.u32 d, %0, %1;)"},
      {"mulhi.i", "mul.hi.s32 d, %0, %1;"},
      {"mulhi.ui", "mul.hi.u32 d, %0, %1;"},
      {"mulhi.ll", "mul.hi.s64 d, %0, %1;"},
      {"mulhi.ull", "mul.hi.u64 d, %0, %1;"},
      {"mul24.i", "mul24.lo.s32 d, %0, %1;"},
      {"mul24.ui", "mul24.lo.u32 d, %0, %1;"},
      {"sad.i", "sad.s32 d, %0, %1, %2;"},
      {"sad.ui", "sad.u32 d, %0, %1, %2;"},

      // Floating point.
      {"((add|mul|div)[.].*)[.]f", R"(\1.f32 d, %0, %1;)"},
      {"((add|mul|div)[.].*)[.]d", R"(\1.f64 d, %0, %1;)"},
      {"(div.full.*)", R"(\1.f32 d, %0, %1;)"},
      {"(fma[.].*)[.]f", R"(\1.f32 d, %0, %1, %2;)"},
      {"(fma[.].*)[.]d", R"(\1.f64 d, %0, %1, %2;)"},
      {"(fma[.].*f16(x2)?)", R"(\1 d, %0, %1, %2;)"},
      {"f(min|max)(.*).nan(.*)[.]f", R"(\1\2.NaN\3.f32 d, %0, %1;)"},
      {"f(min|max)(.*).nan(.*)", R"(\1\2.NaN\3 d, %0, %1;)"},
      {"f(min|max)(.*)[.]f", R"(\1\2.f32 d, %0, %1;)"},
      {"f(min|max).d", R"(\1.f64 d, %0, %1;)"},
      {"f(min|max)(.*)", R"(\1\2 d, %0, %1;)"},
      {"(neg.bf16.*)", R"(\1 d, %0;)"},
      {"sqrt.f", "sqrt.rn.f32 d, %0;"},
      {"((rcp|sqrt|rsqrt|sin|cos|lg2)[.].*)[.]f", R"(\1.f32 d, %0;)"},
      {"((rcp|sqrt|rsqrt)[.].*)[.]d", R"(\1.f64 d, %0;)"},
      {"(ex2.approx(.ftz)?.f(16|32))", R"(\1 d, %0;)"},
      {"fabs((.ftz)?.f(16|32|64))", R"(abs\1 d, %0;)"},
      {"floor(.ftz)?.f", R"(cvt.rmi\1.f32.f32 d, %0;)"},
      {"ceil(.ftz)?.f", R"(cvt.rpi\1.f32.f32 d, %0;)"},
      {"trunc(.ftz)?.f", R"(cvt.rzi\1.f32.f32 d, %0;)"},
      {"round(.ftz)?.f", R"(cvt.rni\1.f32.f32 d, %0;)"},
      {"saturate(.ftz)?.f", R"(cvt.sat\1.f32.f32 d, %0;)"},
      {"floor.d", "cvt.rmi.f64.f64 d, %0;"},
      {"ceil.d", "cvt.rpi.f64.f64 d, %0;"},
      {"trunc.d", "cvt.rzi.f64.f64 d, %0;"},
      {"round.d", "cvt.rni.f64.f64 d, %0;"},
      {"saturate.d", "cvt.sat.f64.f64 d, %0;"},

      // Conversions.
      {"d2i.lo", "mov.b64 {d, _}, %0;"},
      {"d2i.hi", "mov.b64 {_, d}, %0;"},
      {"lohi.i2d", "mov.b64 d, {%0, %1};"},
      {"d2f(.*)", R"(cvt\1.f32.f64 d, %0;)"},
      {"f2i(.r.)(.ftz)?", R"(cvt\1i\2.s32.f32 d, %0;)"},
      {"f2ui(.r.)(.ftz)?", R"(cvt\1i\2.u32.f32 d, %0;)"},
      {"f2ll(.r.)(.ftz)?", R"(cvt\1i\2.s64.f32 d, %0;)"},
      {"f2ull(.r.)(.ftz)?", R"(cvt\1i\2.u64.f32 d, %0;)"},
      {"d2i(.r.)", R"(cvt\1i.s32.f64 d, %0;)"},
      {"d2ui(.r.)", R"(cvt\1i.u32.f64 d, %0;)"},
      {"d2ll(.r.)", R"(cvt\1i.s64.f64 d, %0;)"},
      {"d2ull(.r.)", R"(cvt\1i.u64.f64 d, %0;)"},
      {"i2f(.r.)", R"(cvt\1.f32.s32 d, %0;)"},
      {"ui2f(.r.)", R"(cvt\1.f32.u32 d, %0;)"},
      {"ll2f(.r.)", R"(cvt\1.f32.s64 d, %0;)"},
      {"ull2f(.r.)", R"(cvt\1.f32.u64 d, %0;)"},
      {"i2d(.r.)", R"(cvt\1.f64.s32 d, %0;)"},
      {"ui2d(.r.)", R"(cvt\1.f64.u32 d, %0;)"},
      {"ll2d(.r.)", R"(cvt\1.f64.s64 d, %0;)"},
      {"ull2d(.r.)", R"(cvt\1.f64.u64 d, %0;)"},
      {"f2h(.*)", R"(cvt\1.f16.f32 d, %0;)"},
      {"f2(b?f16|tf32)([.].*)", R"(cvt\2.\1.f32 d, %0;)"},
      {"ff2(b?f16x2)([.]r[nz].*)", R"(cvt\2.\1.f32 d, %0, %1;)"},
  };
  return spellings;
}

}  // namespace warpsan::compiler
