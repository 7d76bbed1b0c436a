/* NVTX annotates a program for a profiler. These behave as NVTX does when no profiler is attached. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* Defines a function that only returns `result`. */
#define WARPSAN_NVTX(Result, name, result, ...) \
  static __inline__ Result name(__VA_ARGS__) { return result; }
#define WARPSAN_IGNORED(Type, name) Type name __attribute__((unused))
#define WARPSAN_NVTX_DOMAIN WARPSAN_IGNORED(nvtxDomainHandle_t, domain)
#define WARPSAN_NVTX_EVENT WARPSAN_IGNORED(const nvtxEventAttributes_t*, event)
#define WARPSAN_NVTX_TEXT(Character) WARPSAN_IGNORED(const Character*, text)

/* Names an object, with narrow and with wide text. */
#define WARPSAN_NVTX_NAME(name, Object)                                                   \
  WARPSAN_NVTX(void, name##A, , WARPSAN_IGNORED(Object, object), WARPSAN_NVTX_TEXT(char)) \
  WARPSAN_NVTX(void, name##W, , WARPSAN_IGNORED(Object, object), WARPSAN_NVTX_TEXT(wchar_t))

#define WARPSAN_NVTX_WITH_TEXT(suffix, Character)                                                   \
  WARPSAN_NVTX(void, nvtxMark##suffix, , WARPSAN_NVTX_TEXT(Character))                              \
  WARPSAN_NVTX(nvtxRangeId_t, nvtxRangeStart##suffix, 0, WARPSAN_NVTX_TEXT(Character))              \
  WARPSAN_NVTX(int, nvtxRangePush##suffix, NVTX_NO_PUSH_POP_TRACKING, WARPSAN_NVTX_TEXT(Character)) \
  WARPSAN_NVTX(nvtxDomainHandle_t, nvtxDomainCreate##suffix, NULL, WARPSAN_NVTX_TEXT(Character))    \
  WARPSAN_NVTX(nvtxStringHandle_t, nvtxDomainRegisterString##suffix, NULL, WARPSAN_NVTX_DOMAIN,     \
               WARPSAN_NVTX_TEXT(Character))                                                        \
  WARPSAN_NVTX(void, nvtxDomainNameCategory##suffix, , WARPSAN_NVTX_DOMAIN,                         \
               WARPSAN_IGNORED(uint32_t, category), WARPSAN_NVTX_TEXT(Character))

WARPSAN_NVTX_WITH_TEXT(A, char)
WARPSAN_NVTX_WITH_TEXT(W, wchar_t)
WARPSAN_NVTX_NAME(nvtxNameCategory, uint32_t)
WARPSAN_NVTX_NAME(nvtxNameOsThread, uint32_t)
WARPSAN_NVTX(void, nvtxInitialize, , WARPSAN_IGNORED(const void*, reserved))
WARPSAN_NVTX(void, nvtxMarkEx, , WARPSAN_NVTX_EVENT)
WARPSAN_NVTX(nvtxRangeId_t, nvtxRangeStartEx, 0, WARPSAN_NVTX_EVENT)
WARPSAN_NVTX(void, nvtxRangeEnd, , WARPSAN_IGNORED(nvtxRangeId_t, range))
WARPSAN_NVTX(int, nvtxRangePushEx, NVTX_NO_PUSH_POP_TRACKING, WARPSAN_NVTX_EVENT)
WARPSAN_NVTX(int, nvtxRangePop, NVTX_NO_PUSH_POP_TRACKING, void)
WARPSAN_NVTX(void, nvtxDomainMarkEx, , WARPSAN_NVTX_DOMAIN, WARPSAN_NVTX_EVENT)
WARPSAN_NVTX(nvtxRangeId_t, nvtxDomainRangeStartEx, 0, WARPSAN_NVTX_DOMAIN, WARPSAN_NVTX_EVENT)
WARPSAN_NVTX(void, nvtxDomainRangeEnd, , WARPSAN_NVTX_DOMAIN, WARPSAN_IGNORED(nvtxRangeId_t, range))
WARPSAN_NVTX(int, nvtxDomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING, WARPSAN_NVTX_DOMAIN, WARPSAN_NVTX_EVENT)
WARPSAN_NVTX(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, WARPSAN_NVTX_DOMAIN)
WARPSAN_NVTX(void, nvtxDomainDestroy, , WARPSAN_NVTX_DOMAIN)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
