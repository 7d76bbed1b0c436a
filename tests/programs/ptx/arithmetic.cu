// Integer, bit, video, floating-point and conversion instructions at their edges.
// expect: clean
// flags: -arch=sm_90
#include "check.h"

__global__ void integers() {
  CHECK(R("sub.sat.s32 %0, %1, %2;", 0x80000000, 1), 0x80000000);
  CHECK(R("add.s16x2 %0, %1, %2;", 0x0001ffff, 0x00010001), 0x00020000);
  CHECK(R("min.relu.s32 %0, %1, %2;", -3, 5), 0);
  CHECK(R("max.u16x2 %0, %1, %2;", 0x80000001, 0x00010002), 0x80000002);
  CHECK(L("mul.hi.u64 %0, %1, %2;", ~0ull, ~0ull), ~1ull);
  CHECK(L("mul.hi.s64 %0, %1, %2;", -1, 2), ~0ull);
  CHECK(L_OF_R("mad.wide.s32 %0, %1, %2, 10;", -3, 4), -2ll);
  CHECK(R("mul24.lo.s32 %0, %1, %2;", 0x00ffffff, 3), -3u);
  CHECK(R("mul24.hi.u32 %0, %1, %2;", 0xff800000, 0x800000), 0x40000000);
  CHECK(R("div.s32 %0, %1, %2;", -7, 2), -3u);
  CHECK(R("div.s32 %0, %1, %2;", 0x80000000, -1), 0x80000000);
  CHECK(R("rem.s32 %0, %1, %2;", -7, 2), -1u);
  CHECK(R("sad.s32 %0, %1, %2, %3;", -2, 5, 10), 17);
  CHECK(H("abs.s16 %0, %1;", 0xfffe), 2);
  CHECK(R("dp4a.s32.u32 %0, %1, %2, %3;", 0x01ff02fe, 0x01ff0203, 1000), 1000 + 1 - 255 + 4 - 6);
  CHECK(R("dp2a.hi.u32.s32 %0, %1, %2, %3;", 0x00020003, 0xff050000, 1), 1 + 15 - 2);
  // A subtraction that does not borrow sets the carry.
  CHECK(R("sub.cc.u32 %0, %1, %2; addc.u32 %0, 0, 0;", 5, 3), 1);
}

__global__ void bits() {
  CHECK(R_OF_L("popc.b64 %0, %1;", ~1ull), 63);
  CHECK(R("clz.b32 %0, %1;", 0), 32);
  CHECK(L("brev.b64 %0, %1;", 6), 0x6000000000000000);
  CHECK(R("cnot.b32 %0, %1;", 7), 0);
  CHECK(L("bfe.s64 %0, %1, 36, 4;", 0x9000000000), -7ll);
  CHECK(R("bmsk.clamp.b32 %0, %1, %2;", 28, 40), 0xf0000000);
  CHECK(R("bmsk.wrap.b32 %0, %1, %2;", 36, 34), 0x30);
  CHECK(R("szext.clamp.s32 %0, %1, %2;", 0x1234, 5), -12u);
  CHECK(R("szext.wrap.u32 %0, %1, %2;", 0x1234, 32), 0);
  CHECK(R("fns.b32 %0, %1, %2, %3;", 0xaaaaaaaa, 3, 1), 3);
  CHECK(R("fns.b32 %0, %1, %2, %3;", 0xaaaaaaaa, 2, 15), 31);
  CHECK(R("fns.b32 %0, %1, %2, %3;", 0xaaaaaaaa, 2, -1), 1);
  CHECK(R("fns.b32 %0, %1, %2, %3;", 0xaaaaaaaa, 2, -2), -1u);
  CHECK(R("fns.b32 %0, %1, %2, %3;", 0xaaaaaaaa, 2, 0), -1u);
  CHECK(R("prmt.b32.b4e %0, %1, %2, %3;", 0x03020100, 0x07060504, 1), 0x06070001);
  CHECK(R("prmt.b32.ecl %0, %1, %2, %3;", 0x03020100, 0x07060504, 2), 0x03020202);
  CHECK(R("prmt.b32.ecr %0, %1, %2, %3;", 0x03020100, 0x07060504, 1), 0x01010100);
  CHECK(R("prmt.b32.rc16 %0, %1, %2, %3;", 0x03020100, 0x07060504, 3), 0x03020302);
  CHECK(R("set.lo.u32.u32 %0, %1, %2;", 1, -1), -1u);
  CHECK(R("set.gt.f32.s32 %0, %1, %2;", 1, -1), 0x3f800000);
  CHECK(R("slct.u32.s32 %0, %1, %2, %3;", 1, 2, -1), 2);
}

__global__ void video() {
  CHECK(R("vadd.u32.u32.u32.add %0, %1, %2, %3;", 1, 2, 3), 6);
  CHECK(R("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;", 256, 4, 1), 17);
  CHECK(R("vshl.u32.u32.u32.wrap %0, %1, %2;", 1, 35), 8);
  CHECK(R("vsub.s32.s32.u32.sat %0.b1, %1.h1, %2.b0, %3;", 0xffff0000, 200, 0x11223344), 0x11228044);
  CHECK(R("vset.s32.s32.lt.max %0, %1, %2, %3;", -1, 0, 0), 1);
  CHECK(R("vadd4.u32.u32.u32.sat %0, %1, %2, %3;", 0xff800102, 0x01800304), 0xffff0406);
  CHECK(R("vabsdiff4.s32.s32.s32.add %0, %1, %2, %3;", 0x80010203, 0x7f030201, 100), 100 + 255 + 2 + 2);
  CHECK(R("vavrg2.s32.s32.s32 %0, %1, %2, %3;", 0xffff0001, 0xfffe0002), 0xfffe0002);
  CHECK(R("vset2.u32.u32.gt %0, %1, %2, %3;", 0x00020001, 0x00010001), 0x00010000);
  CHECK(R("vmax4.u32.u32.u32 %0.b20, %1.b0123, %2.b4444, %3;", 0x01020304, 2, 0xaabbccdd), 0xaa03cc02);
}

constexpr u32 one = 0x3f800000, two = 0x40000000, three = 0x40400000, tiny = 0x30000000;
constexpr u32 minus = 0x80000000, quiet_nan = 0x7fc00000, infinity = 0x7f800000;

__global__ void floats() {
  CHECK(R("add.rp.f32 %0, %1, %2;", one, tiny), one + 1);
  CHECK(R("sub.rz.f32 %0, %1, %2;", one, tiny), one - 1);
  CHECK(R("add.sat.f32 %0, %1, %2;", one, two), one);
  CHECK(R("mul.ftz.f32 %0, %1, %2;", minus | 1, two), minus);
  CHECK(R("div.rm.f32 %0, %1, %2;", one, three), 0x3eaaaaaa);
  CHECK(R("rcp.rn.f32 %0, %1;", three), 0x3eaaaaab);
  CHECK(L("sqrt.rz.f64 %0, %1;", 0x4000000000000000), 0x3ff6a09e667f3bcc);
  CHECK(R("ex2.approx.f32 %0, %1;", three), 0x41000000);
  CHECK(R("min.f32 %0, %1, %2;", quiet_nan, two), two);
  CHECK(R("min.f32 %0, %1, %2;", 0, minus), minus);
  CHECK(R("max.NaN.f32 %0, %1, %2;", quiet_nan, two), 0x7fffffff);
  CHECK(R("max.xorsign.abs.f32 %0, %1, %2;", minus | one, two), minus | two);
  CHECK(R("copysign.f32 %0, %1, %2;", minus, two), minus | two);
  CHECK(R("mul.f32 %0, %1, 1.5;", two), three);
  CHECK(P("setp.ne.f32 p, %1, %2;", quiet_nan, one), 0);
  CHECK(P("setp.ltu.f32 p, %1, %2;", quiet_nan, one), 1);
  CHECK(P("setp.eq.ftz.f32 p, %1, %2;", 1, 0), 1);
  CHECK(P("testp.subnormal.f32 p, %1;", 1), 1);
  CHECK(P("testp.finite.f32 p, %1;", infinity), 0);
  // An explicit rounding keeps a product from being fused: (1 + 2^-23)^2 - (1 + 2^-22).
  CHECK(R("mul.rn.f32 %0, %1, %1; sub.rn.f32 %0, %0, 0f3F800002;", one + 1), 0);
}

__global__ void halves() {
  CHECK(H("add.f16 %0, %1, %2;", 0x3c00, 0x1000), 0x3c00);  // A tie goes to even.
  CHECK(H("add.f16 %0, %1, %2;", 0x3c01, 0x1000), 0x3c02);
  CHECK(H("mul.f16 %0, %1, %2;", 0x7bff, 0x4000), 0x7c00);
  CHECK(H("mul.f16 %0, %1, %2;", 0x0400, 0x3800), 0x0200);
  CHECK(H("mul.ftz.f16 %0, %1, %2;", 0x0400, 0x3800), 0);
  CHECK(H("sub.f16 %0, %1, %2;", 0x7c00, 0x7c00), 0x7fff);
  CHECK(R("fma.rn.relu.f16x2 %0, %1, %2, %3;", 0x4000c000, 0x42004200, 0x3c003c00), 0x47000000);
  CHECK(H("fma.rn.bf16 %0, %1, %2, %3;", 0x3f88, 0x3f88, 0), 0x3f90);  // A tie,
  CHECK(H("fma.rn.bf16 %0, %1, %2, %3;", 0x3f88, 0x3f88, 0x0080), 0x3f91);  // which any addend breaks.
  CHECK(R("neg.bf16x2 %0, %1;", 0x3f80bf80), 0xbf803f80);
  CHECK(R("set.lt.f16x2.f16x2 %0, %1, %2;", 0x3c004000, 0x40003c00), 0x3c000000);
  CHECK(R("set.lt.u32.f16x2 %0, %1, %2;", 0x3c004000, 0x40003c00), 0xffff0000);
  CHECK(P("setp.lt.f16x2 _|p, %1, %2;", 0x3c004000, 0x40003c00), 1);
}

__global__ void conversions() {
  CHECK(R("cvt.rni.s32.f32 %0, %1;", 0x40200000), 2);
  CHECK(R("cvt.rmi.s32.f32 %0, %1;", minus | tiny), -1u);
  CHECK(R("cvt.rzi.u32.f32 %0, %1;", infinity), -1u);
  CHECK(R("cvt.rzi.s32.f32 %0, %1;", quiet_nan), 0);
  CHECK(L_OF_R("cvt.rzi.s64.f32 %0, %1;", quiet_nan), 1ull << 63);
  CHECK(R("cvt.rpi.f32.f32 %0, %1;", one + 1), two);
  CHECK(R("cvt.rz.f32.u32 %0, %1;", -1), 0x4f7fffff);
  CHECK(R_OF_L("cvt.rp.f32.u64 %0, %1;", (1ull << 63) + 1), 0x5f000001);
  CHECK(R_OF_L("cvt.rm.f32.s64 %0, %1;", -(1ll << 62) - 1), 0xde800001);
  CHECK(L("cvt.rz.f64.u64 %0, %1;", ~0ull), 0x43efffffffffffff);
  CHECK(R_OF_L("cvt.rz.f32.f64 %0, %1;", 0x7fe0000000000000), infinity - 1);
  CHECK(R_OF_L("cvt.rp.f32.f64 %0, %1;", 1), 1);
  CHECK(R("cvt.sat.u8.s32 %0, %1;", -5), 0);
  CHECK(R("cvt.s32.s8 %0, %1;", 0x1280), -128u);
  CHECK(R("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;", 300, 7, 0x1234), 0x1234ff07);
  CHECK(H_OF_R("cvt.rn.f16.f32 %0, %1;", 0x477ff000), 0x7c00);
  CHECK(H_OF_R("cvt.rm.f16.f32 %0, %1;", 0x477ff000), 0x7bff);
  CHECK(H_OF_R("cvt.rn.f16.s32 %0, %1;", -2049), 0xe800);
  CHECK(R("cvt.rn.bf16x2.f32 %0, %1, %2;", one, two + 0x18000), 0x3f804002);
  CHECK(R("cvt.rna.tf32.f32 %0, %1;", one + 0x1000), one + 0x2000);
  CHECK(H_OF_R("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;", infinity, minus | three), 0x7ec4);
  CHECK(R_OF_H("cvt.rn.f16x2.e4m3x2 %0, %1;", 0x7e01), 0x5f001800);
  CHECK(R_OF_H("cvt.rn.f16x2.e5m2x2 %0, %1;", 0x7cc2), 0x7c00c200);
}

// Every half that is a number survives the trip through float, in order.
__global__ void all_halves() {
  for (u32 bits = threadIdx.x; bits < 0x7c00; bits += blockDim.x) {
    const u32 wide = R_OF_H("cvt.f32.f16 %0, %1;", bits);
    CHECK(H_OF_R("cvt.rn.f16.f32 %0, %1;", wide | minus), bits | 0x8000);
    CHECK(H_OF_R("cvt.rp.f16.f32 %0, %1;", wide + 1), bits + 1);
    CHECK(H_OF_R("cvt.rz.f16.f32 %0, %1;", R_OF_H("cvt.f32.f16 %0, %1;", bits + 1) - 1), bits);
  }
}

int main() {
  integers<<<1, 1>>>();
  bits<<<1, 1>>>();
  video<<<1, 1>>>();
  floats<<<1, 1>>>();
  halves<<<1, 1>>>();
  conversions<<<1, 1>>>();
  all_halves<<<1, 32>>>();
  return report();
}
