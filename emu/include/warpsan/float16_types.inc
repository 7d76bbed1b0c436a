// Part of float16.inc: the scalar and the pair. Both are trivial, so they can live in shared memory and
// unions.

struct WARPSAN_OTHER_SCALAR;

struct __align__(2) WARPSAN_SCALAR {
  WARPSAN_SCALAR() = default;
  WARPSAN_HOST_DEVICE constexpr WARPSAN_SCALAR(const WARPSAN_SCALAR_RAW& raw) : __x(raw.x) {}
  __host__ __device__ explicit inline WARPSAN_SCALAR(const WARPSAN_OTHER_SCALAR& other);

  WARPSAN_HOST_DEVICE operator WARPSAN_SCALAR_RAW() const { return WARPSAN_SCALAR_RAW{__x}; }
  WARPSAN_HOST_DEVICE operator WARPSAN_SCALAR_RAW() const volatile { return WARPSAN_SCALAR_RAW{__x}; }

  // The templates lose to the copy assignment wherever both fit, as in `value = {}`.
  template <class = void>
  WARPSAN_HOST_DEVICE WARPSAN_SCALAR& operator=(const WARPSAN_SCALAR_RAW& raw) {
    __x = raw.x;
    return *this;
  }
  template <class = void>
  WARPSAN_HOST_DEVICE void operator=(const WARPSAN_SCALAR_RAW& raw) volatile {
    __x = raw.x;
  }

#if defined(WARPSAN_WITH_CONVERSIONS)
#define WARPSAN_TO_INTEGER(Integer)                                           \
  WARPSAN_HOST_DEVICE operator Integer() const {                              \
    return warpsan::to_integer<Integer>(float(*this), warpsan::Rounding::rz); \
  }
#define WARPSAN_TO_AND_FROM(Integer)                                                \
  WARPSAN_HOST_DEVICE WARPSAN_SCALAR(Integer value)                                 \
      : __x(warpsan::from_integer<WARPSAN_FORMAT>(value, warpsan::Rounding::rn)) {} \
  WARPSAN_TO_INTEGER(Integer)
  WARPSAN_HOST_DEVICE WARPSAN_SCALAR(float value) : WARPSAN_SCALAR(double(value)) {}
  WARPSAN_HOST_DEVICE WARPSAN_SCALAR(double value)
      : __x(warpsan::narrow<WARPSAN_FORMAT>(value, warpsan::Rounding::rn)) {}
  WARPSAN_HOST_DEVICE operator float() const { return warpsan::widen(WARPSAN_FORMAT(), __x); }
  WARPSAN_HOST_DEVICE constexpr operator bool() const { return (__x & ~WARPSAN_FORMAT::sign) != 0; }
  WARPSAN_TO_INTEGER(char)
  WARPSAN_TO_INTEGER(signed char)
  WARPSAN_TO_INTEGER(unsigned char)
  WARPSAN_TO_AND_FROM(short)
  WARPSAN_TO_AND_FROM(unsigned short)
  WARPSAN_TO_AND_FROM(int)
  WARPSAN_TO_AND_FROM(unsigned)
  WARPSAN_TO_AND_FROM(long)
  WARPSAN_TO_AND_FROM(unsigned long)
  WARPSAN_TO_AND_FROM(long long)
  WARPSAN_TO_AND_FROM(unsigned long long)
#undef WARPSAN_TO_AND_FROM
#undef WARPSAN_TO_INTEGER
#endif

 protected:
  unsigned short __x;  // CCCL reaches it by this name.
};

struct __align__(4) WARPSAN_PAIR {
  WARPSAN_SCALAR x, y;

  WARPSAN_PAIR() = default;
  WARPSAN_HOST_DEVICE constexpr WARPSAN_PAIR(const WARPSAN_SCALAR& low, const WARPSAN_SCALAR& high)
      : x(low), y(high) {}
  WARPSAN_HOST_DEVICE constexpr WARPSAN_PAIR(const WARPSAN_PAIR_RAW& raw)
      : x(WARPSAN_SCALAR_RAW{raw.x}), y(WARPSAN_SCALAR_RAW{raw.y}) {}

  WARPSAN_HOST_DEVICE operator WARPSAN_PAIR_RAW() const {
    return WARPSAN_PAIR_RAW{warpsan::to_bits(x), warpsan::to_bits(y)};
  }
};
