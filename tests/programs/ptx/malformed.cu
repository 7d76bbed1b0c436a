// Each kernel has one mistake that NVIDIA's assembler rejects too.
// compile-error: malformed PTX: expected `,` or `;` after `%0`, found `%1`

__global__ void missing_comma(unsigned* p) {
  asm("mov.u32 %0 %1;" : "=r"(p[0]) : "r"(p[1]));  // <- here
}

__global__ void missing_operand(unsigned* p) {
  asm("add.u32 %0, %1;" : "=r"(p[0]) : "r"(p[1]));  // <- here
}

__global__ void extra_operand(unsigned* p) {
  asm("not.b32 %0, %1, 1;" : "=r"(p[0]) : "r"(p[1]));  // <- here
}

__global__ void narrow_register(unsigned* p) {
  asm("add.u64 %0, %1, 1;" : "=r"(p[0]) : "r"(p[1]));  // <- here
}

__global__ void out_of_scope(unsigned* p) {
  asm("{ .reg .u32 t; } mov.u32 %0, t;" : "=r"(p[0]));  // <- here
}

__global__ void undefined_label() {
  asm volatile("bra NOWHERE;");  // <- here
}

__global__ void open_brace() {
  asm volatile("{ exit;");  // <- here
}

__global__ void no_such_barrier() {
  asm volatile("bar.sync 16;");  // <- here
}

int main() {}
