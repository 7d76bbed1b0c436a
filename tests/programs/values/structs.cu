// Padding, unused parts of a union and unset bit-fields may reach the host. A whole member may not.
// expect: clean
// seeds: 1
#include "verdicts.h"

struct Padded {
  char tag;
  double value;
};

struct Variant {
  int kind;
  union {
    int whole;
    double real;
  };
};

struct Flags {
  unsigned low : 3, high : 7;
};

template <class T>
T* array_of(size_t count) {
  return reinterpret_cast<T*>(fresh<char>(count * sizeof(T)));
}

__global__ void make(Padded* out, bool has_value) {
  Padded made;
  made.tag = 'a';
  if (has_value) made.value = 1;
  out[threadIdx.x] = made;
}

__global__ void make(Variant* out) {
  Variant made;
  made.kind = 0;
  made.whole = 1;
  out[threadIdx.x] = made;
}

template <class T>
__global__ void copy(const T* in, T* out) {
  __shared__ T tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void set_low(Flags* flags) { flags[threadIdx.x].low = 5; }
__global__ void get(const Flags* flags, bool high, unsigned* out) { *out = high ? flags->high : flags->low; }

int main() {
  Padded *padded = array_of<Padded>(32), *second = array_of<Padded>(32);
  EXPECT_NO_USE(make<<<1, 32>>>(padded, true); copy<<<1, 32>>>(padded, second); fetch(padded, 32); fetch(second, 32));
  EXPECT_USE("`made`", make<<<1, 32>>>(padded, false); copy<<<1, 32>>>(padded, second); fetch(second, 32));

  Variant *variants = array_of<Variant>(32), *others = array_of<Variant>(32);
  EXPECT_NO_USE(make<<<1, 32>>>(variants); copy<<<1, 32>>>(variants, others); fetch(variants, 32); fetch(others, 32));

  Flags* flags = array_of<Flags>(32);
  unsigned* out = fresh<unsigned>(1);
  EXPECT_NO_USE(set_low<<<1, 32>>>(flags); get<<<1, 1>>>(flags, false, out); fetch(flags, 32); fetch(out, 1));
  EXPECT_USE("`flags`", get<<<1, 1>>>(flags, true, out); fetch(out, 1));
  return finish();
}
