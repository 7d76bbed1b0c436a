// nvcc reads a static member through `this` in a constant, and needs no `template` or `typename` to know a name.
// expect: clean
#include <cstdio>

template <int Size>
struct Base {
  static constexpr bool is_wide = Size > 4;
  int offset = 100;
};

struct Scale {
  using Value = int;
  template <class Other = Value>
  using Same = Other;
  static __device__ int twice(int value) { return 2 * value; }
  template <int Factor>
  __device__ int times(int value) const { return Factor * value; }

  template <int Factor>
  __device__ int operator()(int value) const {
    return Factor * value;
  }
};

template <class Function, int Size>
struct Derived : Base<Size> {
  Function function;

  __device__ int apply(int value) const {
    static_assert(this->is_wide == (Size > sizeof(this->offset)));
    return [&] {
      if constexpr (this->is_wide)
        return this->function.operator()<3>(value) + this->offset;
      else
        return (&this->function)->operator()<2>(value);
    }();
  }
};

template <class T>
__device__ int convert(float value) {
  const typename T::Same<> first = T::Value(value), second = T::twice(T::Value(value));
  return T().times<1>(first) + second;
}

__global__ void check() {
  if (Derived<Scale, 8>().apply(5) == 115 && Derived<Scale, 2>().apply(5) == 10 && convert<Scale>(1.5f) == 3) printf("ok\n");
}

int main() {
  check<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
